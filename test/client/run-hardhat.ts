import path from "node:path";

import { Project, type RunResult } from "../support/project";

/** Runs `hardhat` in another process on this repository's compiled contracts, with more config and no stored vars. */
export async function runHardhat(args: string[], config: object, env: object = {}): Promise<RunResult> {
  const project = new Project();
  Object.assign(project.env, {
    TEST_CONFIG: JSON.stringify(config),
    TS_NODE_PROJECT: path.resolve(__dirname, "../../tsconfig.json"),
    XDG_CONFIG_HOME: project.path("config"),
    THESEUS_ETH_KEY: "",
    THESEUS_SUBSTRATE_KEY: "",
    ...env,
  });
  try {
    return await project.hardhat("--config", path.join(__dirname, "hardhat.config.ts"), ...args);
  } finally {
    project.remove();
  }
}

import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";

import { Project } from "../support/project";

const read = (name: string) => fs.readFileSync(path.join(__dirname, name), "utf8");

// The baseline's process never loads the plugin. It takes the installed solc so as to need no download.
const BASELINE_CONFIG = `
require("@nomicfoundation/hardhat-viem");
subtask("compile:solidity:solc:get-build", async ({ solcVersion: version }) => (
  { version, longVersion: version, compilerPath: require.resolve("solc/soljson.js"), isSolcJs: true }
));
module.exports = { solidity: { version: "0.8.24", settings: { optimizer: { enabled: true }, evmVersion: "cancun" } } };
`;

export interface Contenders<T> {
  theseus: T;
  baseline: T;
}

/** Two compiled projects with the same workloads: one on this plugin, one with mocks on Hardhat Network. */
export async function createProjects(): Promise<Contenders<Project>> {
  const shared = { "contracts/Workloads.sol": read("contracts/Workloads.sol"), "workloads.js": read("workloads.js") };
  const projects = {
    theseus: new Project({ ...shared, "contracts/Oracle.sol": read("contracts/Oracle.sol") }),
    baseline: new Project({
      ...shared,
      "contracts/Oracle.sol": read("contracts/MockedOracle.sol"),
      "hardhat.config.js": BASELINE_CONFIG,
    }),
  };
  for (const project of Object.values(projects)) {
    const { status, output } = await project.hardhat("compile");
    if (status !== 0) throw new Error(output);
  }
  return projects;
}

/** A process that holds a project's chain and times its workloads on request. */
export class Worker {
  private readonly child: ChildProcess;

  constructor(project: Project, env: NodeJS.ProcessEnv = {}) {
    this.child = fork(project.path("workloads.js"), {
      cwd: project.root,
      env: { ...project.env, ...env },
      execArgv: [],
    });
  }

  /** Milliseconds for each of `count` repeats. */
  async time(workload: string, count: number): Promise<number> {
    this.child.send({ workload, count });
    const [{ milliseconds, error }] = await once(this.child, "message");
    if (error !== undefined) throw new Error(error);
    return milliseconds;
  }

  stop(): void {
    this.child.kill();
  }
}

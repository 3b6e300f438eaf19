import { spawn } from "node:child_process";

import { spawnNode } from "../support/node";
import type { Project } from "../support/project";
import type { Row, Sides } from "./rows";

/** Runs each side's `hardhat node`, and gives `bench` the environment that points each project at its own. */
export async function* withNodes(
  projects: Sides<Project>,
  bench: (env: Sides<NodeJS.ProcessEnv>) => AsyncGenerator<Row>,
): AsyncGenerator<Row> {
  const [theseus, baseline] = await Promise.all([spawnNode(), spawnStockNode(projects.baseline)]);
  try {
    yield* bench({
      theseus: { HARDHAT_NETWORK: "served", ETH_URL: theseus.ethUrl, SUBSTRATE_URL: theseus.substrateUrl },
      baseline: { HARDHAT_NETWORK: "served", ETH_URL: baseline.url },
    });
  } finally {
    baseline.child.kill();
    await theseus.close();
  }
}

async function spawnStockNode(project: Project) {
  const args = project.hardhatArgs("node", "--hostname", "127.0.0.1", "--port", "0");
  const child = spawn(process.execPath, args, { cwd: project.root, env: project.env });
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.setEncoding("utf8").on("data", (text) => {
      const [found] = /http:\/\/127\S+/.exec(text) ?? [];
      if (found !== undefined) resolve(found);
    });
    child.once("exit", () => reject(new Error("Hardhat's node ended before it was ready.")));
  });
  return { child, url };
}

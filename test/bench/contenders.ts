import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";

import { Project } from "../support/project";
import type { Sides } from "./rows";

const read = (name: string) => fs.readFileSync(path.join(__dirname, "project", name), "utf8");

const ETHERS = `if (process.env.ETHERS) require("@nomicfoundation/hardhat-ethers");`;

const THESEUS_CONFIG = `
require("hardhat-theseus");
${ETHERS}
const { ETH_URL: url, SUBSTRATE_URL: substrateUrl } = process.env;
const served = url && { networks: { served: { url, chainId: 40999 } }, theseus: { networks: { served: { substrateUrl } } } };
module.exports = { solidity: "0.8.24", ...served };
`;

// The baseline's process never loads the plugin. It takes the installed solc so as to need no download.
const BASELINE_CONFIG = `
require("@nomicfoundation/hardhat-viem");
${ETHERS}
subtask("compile:solidity:solc:get-build", async ({ solcVersion: version }) => (
  { version, longVersion: version, compilerPath: require.resolve("solc/soljson.js"), isSolcJs: true }
));
require("./stock-tasks");
module.exports = {
  solidity: { version: "0.8.24", settings: { optimizer: { enabled: true }, evmVersion: "cancun" } },
  networks: process.env.ETH_URL ? { served: { url: process.env.ETH_URL } } : {},
};
`;

/** Two compiled projects with the same workloads: one on this plugin, one with mocks on Hardhat Network. */
export async function createProjects(): Promise<Sides<Project>> {
  const names = ["contracts/Workloads.sol", "round-trip.js", "stock-tasks.js", "suite.js", "workloads.js"];
  const shared = Object.fromEntries(names.map((name) => [name, read(name)]));
  const create = (oracle: string, config: string) =>
    new Project({ ...shared, "contracts/Oracle.sol": read(`contracts/${oracle}.sol`), "hardhat.config.js": config });
  const projects = { theseus: create("Oracle", THESEUS_CONFIG), baseline: create("MockedOracle", BASELINE_CONFIG) };
  for (const project of Object.values(projects)) await timeCommand(() => project.hardhat("compile"));
  return projects;
}

/** Milliseconds that a command takes to succeed. */
export async function timeCommand(run: () => ReturnType<Project["node"]>): Promise<number> {
  const start = performance.now();
  const { status, output } = await run();
  if (status !== 0) throw new Error(output);
  return performance.now() - start;
}

/** A process that holds a project's chain and times its workloads on request. */
export class Worker {
  private readonly child: ChildProcess;
  /** The most memory that it has held. */
  peakBytes = 0;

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
    const [{ milliseconds, peakBytes, error }] = await once(this.child, "message");
    if (error !== undefined) throw new Error(error);
    this.peakBytes = peakBytes;
    return milliseconds;
  }

  stop(): void {
    this.child.kill();
  }
}

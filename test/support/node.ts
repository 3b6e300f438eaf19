import { spawn } from "node:child_process";
import { once } from "node:events";

import type { NodeOptions, RunningNode } from "../../plugin/chain/rpc/server";
import { Project } from "./project";

export interface TestNode extends RunningNode {
  /** What it has logged so far. */
  lines: string[];
}

export interface ChildNode {
  ethUrl?: string;
  substrateUrl: string;
  /** Its stdout and stderr so far. */
  output(): string;
  /** Resolves with its exit code. */
  close(signal?: NodeJS.Signals): Promise<number | null>;
}

/**
 * A node in this process, on free ports. `port: undefined` closes the Ethereum port, `strict: true` hides what a real
 * node lacks, and `shuffleSeed` renumbers its metadata.
 */
export async function startTestNode(options: Partial<NodeOptions> = {}): Promise<TestNode> {
  const { startNode } = require("../../plugin/chain/rpc/server");
  const lines: string[] = [];
  return { ...(await startNode({ port: 0, substratePort: 0, log: (line) => lines.push(line), ...options })), lines };
}

/** `hardhat node` in another process, on free ports, with the built plugin. It takes the task's other flags. */
export function spawnNode(...flags: string[]): Promise<ChildNode> {
  return spawnNodeIn(new Project(), ...flags);
}

/** As `spawnNode`, in a given project, which is removed when the node ends. */
export async function spawnNodeIn(project: Project, ...flags: string[]): Promise<ChildNode> {
  const args = project.hardhatArgs("node", "--port", "0", "--substrate-port", "0", ...flags);
  const child = spawn(process.execPath, args, { cwd: project.root, env: project.env });
  const exited = once(child, "close").finally(() => project.remove());
  let output = "";
  await new Promise<void>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => /^Ready/m.test((output += text).slice(0, 4096)) && resolve());
    }
    exited.then(() => reject(new Error(`hardhat node ended before it was ready:\n${output}`)), reject);
  });
  return {
    ethUrl: /^Ethereum RPC +(http\S+)/m.exec(output)?.[1],
    substrateUrl: /^Substrate RPC +(\S+)/m.exec(output)?.[1] as string,
    output: () => output,
    async close(signal = "SIGTERM") {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}

/** One JSON-RPC call over HTTP, to either port. It rejects with the error object. */
export async function callNode(url: string, method: string, ...params: unknown[]) {
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
  const { result, error } = await (await fetch(url.replace(/^ws/, "http"), { method: "POST", body })).json();
  if (error !== undefined) throw Object.assign(new Error(), error);
  return result;
}

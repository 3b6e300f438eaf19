import { fork } from "node:child_process";
import { once } from "node:events";
import { getEnvVariablesMap } from "hardhat/internal/core/params/env-variables";
import type { HardhatRuntimeEnvironment } from "hardhat/types";

import type { Assumptions } from "../../protocol/assumptions";
import type { SuiteRun, TestOutcome } from "../../testing/dependence-report";
import type { TestArguments } from ".";

const KEPT_OUTPUT = 4_000;

export interface RunOrder {
  /** All of the test task's arguments, other plugins' included. */
  args: TestArguments;
  assumptions: Partial<Assumptions>;
}

/** Runs the compiled suite in a process of its own, so that no module, fixture or chain carries over between runs. */
export async function runIsolated({ hardhatArguments }: HardhatRuntimeEnvironment, order: RunOrder): Promise<SuiteRun> {
  const env = { ...process.env, ...getEnvVariablesMap(hardhatArguments) };
  const child = fork(require.resolve("./isolated-process"), [JSON.stringify(order)], { env, silent: true });
  let output = "";
  let tests: TestOutcome[] | undefined;
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding("utf8").on("data", (text: string) => (output = (output + text).slice(-KEPT_OUTPUT)));
  }
  child.on("message", (message: { tests?: TestOutcome[] }) => (tests ??= message.tests));
  const [status, signal] = await once(child, "close");
  return tests === undefined ? { crash: `${output}\nIt ended with ${signal ?? `status ${status}`}.` } : { tests };
}

import { startRun, waitForRun } from "../plugin/client/operations/runs";
import { weiToPlanck } from "../plugin/protocol/amounts";
import { resolveAgent } from "./support/agents";
import { reportRun } from "./support/answers";
import { type InputArguments, readInput, readValue, readWait, type WaitArguments } from "./support/arguments";
import type { Command } from "./support/command";
import type { Report } from "./support/report";

interface Arguments extends InputArguments, WaitArguments {
  agent: string;
  value?: string;
}

export async function call(args: Arguments, command: Command): Promise<Report> {
  const [input, wait, value] = [readInput(args), readWait(args), weiToPlanck(readValue(args))];
  const run = await startRun(command, await resolveAgent(command, args.agent), input, value);
  return reportRun(args.noWait ? run : await waitForRun(command, run, run.blockNumber, wait), run.extrinsicHash);
}

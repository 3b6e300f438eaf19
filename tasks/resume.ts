import { resumeRun } from "../plugin/client/operations/agent-calls";
import { waitForRun } from "../plugin/client/operations/runs";
import { resolveAgent } from "./support/agents";
import { reportRun } from "./support/answers";
import { type InputArguments, readId, readInput, readWait, type WaitArguments } from "./support/arguments";
import type { Command } from "./support/command";
import type { Report } from "./support/report";

interface Arguments extends InputArguments, WaitArguments {
  agent: string;
  run: string;
}

export async function resume(args: Arguments, command: Command): Promise<Report> {
  const [seq, input, wait] = [readId("--run", args.run), readInput(args), readWait(args)];
  const run = { agent: (await resolveAgent(command, args.agent)).id, seq };
  const { extrinsicHash, blockNumber } = await resumeRun(command, run, input);
  return reportRun(
    args.noWait ? { ...run, blockNumber } : await waitForRun(command, run, blockNumber, wait),
    extrinsicHash,
  );
}

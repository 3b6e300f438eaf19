import { startRun, waitForRun } from "../plugin/client/operations/runs";
import { sessionOf } from "../plugin/hardhat/environment";
import { weiToPlanck } from "../plugin/protocol/amounts";
import { resolveAgent } from "./support/agents";
import { reportRun } from "./support/answers";
import { type InputArguments, readInput, readValue, readWait, type WaitArguments } from "./support/arguments";
import type { Command } from "./support/command";
import { type ModelArguments, useModels } from "./support/models";
import type { Report } from "./support/report";

interface Arguments extends InputArguments, WaitArguments, ModelArguments {
  agent: string;
  value?: string;
}

export async function call(args: Arguments, command: Command): Promise<Report> {
  const [input, wait, value] = [readInput(args), readWait(args), weiToPlanck(readValue(args))];
  const agent = await resolveAgent(command, args.agent);
  await useModels(command, args, agent, { hasWaiter: false });
  const run = await startRun(command, agent, input, value);
  if (args.noWait) return reportRun(run, run.extrinsicHash);
  const outcome = await waitForRun(command, run, run.blockNumber, wait);
  sessionOf(command.hre).models.observe({ agent: agent.id, prompt: args.prompt, result: outcome });
  return reportRun(outcome, run.extrinsicHash);
}

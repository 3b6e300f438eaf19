import { cancelRun } from "../plugin/client/operations/agent-calls";
import { resolveAgent } from "./support/agents";
import { readId } from "./support/arguments";
import type { Command } from "./support/command";
import type { Report } from "./support/report";

export async function cancel(args: { agent: string; run: string }, command: Command): Promise<Report> {
  const seq = readId("--run", args.run);
  const { id, ss58 } = await resolveAgent(command, args.agent);
  const receipt = await cancelRun(command, { agent: id, seq });
  return {
    data: { agent: ss58, run: seq, ...receipt },
    text: `Cancelled run ${seq} of ${ss58} in block ${receipt.blockNumber}`,
  };
}

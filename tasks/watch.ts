import type { Abi } from "viem";

import { InvalidArgumentError } from "../plugin/client/errors";
import { runtimeLogsOf } from "../plugin/client/live/events";
import { decodeEvents } from "../plugin/client/operations/contracts";
import { runEventsIn } from "../plugin/client/operations/runs";
import type { BlockEvents } from "../plugin/client/substrate/types";
import { accountIdToSs58 } from "../plugin/protocol/account-id";
import { decodeAgentOutput } from "../plugin/protocol/structured-value";
import { printable } from "../plugin/protocol/terminal-text";
import type { AccountId } from "../plugin/protocol/types";
import { resolveAgent, USE_A_NODE } from "./support/agents";
import { eventFields, loadEventAbi } from "./support/answers";
import { assertBlocks } from "./support/arguments";
import type { Command } from "./support/command";
import { type Report, toJson } from "./support/report";
import { print } from "./support/run";

interface Arguments {
  json: boolean;
  agent?: string;
  fromBlock?: number;
  toBlock?: number;
}

/** Prints a line for each event as it is finalized, so it has no report at its end. */
export async function watch(args: Arguments, command: Command): Promise<undefined> {
  if (command.isEmbedded)
    throw new InvalidArgumentError(`Nothing happens on the embedded chain between commands. ${USE_A_NODE}`);
  assertBlocks("--from-block", args.fromBlock);
  const agent = args.agent === undefined ? undefined : (await resolveAgent(command, args.agent)).id;
  const substrate = command.client.getSubstrate();
  const head = await substrate.getHead();
  const { fromBlock = head + 1, toBlock } = args;
  assertBlocks("--to-block", toBlock, fromBlock);
  const eventAbi = await loadEventAbi(command);

  const stop = new AbortController();
  const abort = (): void => stop.abort();
  process.once("SIGINT", abort);
  // A reader such as `head` may close the pipe.
  process.stdout.on("error", abort);
  command.progress(`Watching from block ${fromBlock}`);
  try {
    for await (const block of substrate.followBlocks(fromBlock, stop.signal)) {
      for (const { data, text } of describeBlock(block, eventAbi, agent)) await print(args.json ? toJson(data) : text);
      if (block.number === toBlock) break;
    }
  } finally {
    process.off("SIGINT", abort);
    process.stdout.off("error", abort);
  }
}

/** Nothing ties a callback's events to its run, so under `agent` they are shown only for blocks that end its runs. */
function describeBlock(block: BlockEvents, eventAbi: Abi, agent?: AccountId): Report[] {
  const blockNumber = block.number;
  const runs = runEventsIn(block.events).filter((run) => agent === undefined || run.agent === agent);
  const showsLogs = agent === undefined || runs.some(({ kind }) => kind !== "started");
  const line = (text: string): string => printable(`Block ${blockNumber}: ${text}`);
  return [
    ...runs.map(({ kind, seq, output, ...run }) => {
      const ss58 = accountIdToSs58(run.agent);
      const ending = kind === "started" ? undefined : { output, text: decodeAgentOutput(output) };
      return {
        data: { blockNumber, type: kind, agent: ss58, run: seq, ...ending },
        text: line(`run ${seq} of ${ss58} ${kind}${ending === undefined ? "" : `: ${ending.text}`}`),
      };
    }),
    ...decodeEvents(eventAbi, showsLogs ? runtimeLogsOf(block) : []).map((event) => ({
      data: { blockNumber, type: "event", ...event },
      text: line(`${event.address} emitted ${eventFields([event])[0][1]}`),
    })),
  ];
}

import { encodeFunctionData, stringToBytes } from "viem";

import { agentsAbi } from "../../protocol/abis";
import { AGENTS_ADDRESS, ZERO_ADDRESS } from "../../protocol/addresses";
import type { RunKey } from "../../protocol/lifecycle";
import type { CallbackCost } from "../../protocol/requests";
import { decodeAgentOutput } from "../../protocol/structured-value";
import { quote } from "../../protocol/terminal-text";
import type { AccountId, Address, Hex } from "../../protocol/types";
import { InvalidArgumentError } from "../errors";
import { limitsOf, type WaitOptions } from "../get-requests";
import { readRunEvent, type RunEvent } from "../live/events";
import { UnexpectedChainError } from "../substrate/errors";
import { poll } from "../substrate/poll";
import type { BlockEvents, ChainEvent } from "../substrate/types";
import { sendPayment } from "./accounts";
import type { CallReceipt } from "./agent-calls";
import type { AgentDetails } from "./agent-details";
import { RunTimeoutError } from "./errors";
import type { Transaction } from "./ethereum";
import type { Operator } from "./operator";

/** `AgentConsumer`'s defaults. */
export const CALLBACK_LIMITS: CallbackCost = {
  refTime: 200_000_000_000n,
  proofSize: 2_500_000n,
  storageDeposit: 5n * 10n ** 12n,
};
const DEFAULT_TTL_BLOCKS = 100;

export interface RequestTerms {
  agent: AccountId;
  input: Hex;
  /** Default: no callback. */
  callback?: Address;
  callbackValue?: bigint;
  depositLimit?: bigint;
  ttlBlocks?: number;
}

export interface RunOutcome extends RunKey {
  success: boolean;
  output: Hex;
  text: string;
  /** The block in which the run ended. */
  blockNumber: number;
}

/** A call of the Agents precompile. */
export function requestTransaction(terms: RequestTerms): Required<Omit<Transaction, "value">> {
  const { refTime, proofSize, storageDeposit } = CALLBACK_LIMITS;
  const { agent, input, callback = ZERO_ADDRESS, callbackValue = 0n } = terms;
  const { depositLimit = storageDeposit, ttlBlocks = DEFAULT_TTL_BLOCKS } = terms;
  const args = [agent, input, callback, callbackValue, refTime, proofSize, depositLimit, ttlBlocks] as const;
  return { to: AGENTS_ADDRESS, data: encodeFunctionData({ abi: agentsAbi, functionName: "requestAgent", args }) };
}

/** Starts a run with `call_agent`, which first gives the agent `value` planck. */
export async function startRun(
  operator: Operator,
  agent: AgentDetails,
  input: Hex,
  value: bigint,
): Promise<RunKey & CallReceipt> {
  const { id: signer } = await operator.client.getSubstrate().getSigner();
  const journal = await operator.openJournal(`call ${agent.name}`, ["call", signer, agent.id, input, value]);
  if (!agent.active && !journal.hasSends) {
    throw new InvalidArgumentError(
      `${quote(agent.name)} is inactive. Nothing was sent. Its owner can activate it: ` +
        `\`hardhat theseus update --agent ${agent.ss58} --active true\`.`,
    );
  }
  const args = { agent_id: agent.id, value, input };
  const { hash, blockNumber, events } = await sendPayment(
    operator,
    journal,
    "call",
    ["Agents", "call_agent", args],
    value,
  );
  const started = runEventsIn(events).find((event) => event.agent === agent.id);
  if (started === undefined) {
    throw new UnexpectedChainError(
      `The call ${hash} succeeded with no RunStarted event, so its run cannot be followed.`,
    );
  }
  return { agent: agent.id, seq: started.seq, extrinsicHash: hash, blockNumber };
}

export async function waitForRun(
  operator: Operator,
  { agent, seq }: RunKey,
  fromBlock: number,
  options: WaitOptions,
): Promise<RunOutcome> {
  const { timeout } = limitsOf(operator.client, options);
  operator.progress(`Waiting for run ${seq} to end`);
  for await (const { number, events } of followBlocks(operator, fromBlock, AbortSignal.timeout(timeout))) {
    const end = runEventsIn(events.map(cancellationAsFailure)).find(
      (each) => each.agent === agent && each.seq === seq && each.kind !== "started",
    );
    if (end === undefined) continue;
    const { kind, output } = end;
    return { agent, seq, success: kind === "completed", output, text: decodeAgentOutput(output), blockNumber: number };
  }
  // It throws if the node was simply away.
  await operator.client.getSubstrate().getHead();
  throw new RunTimeoutError(`Run ${seq} had not ended after ${timeout / 1000} s. To wait longer, raise --timeout.`);
}

/** Yields each block from `from` on, and has the next one made where none would come by itself. */
export async function* followBlocks(operator: Operator, from: number, signal: AbortSignal): AsyncIterable<BlockEvents> {
  const substrate = operator.client.getSubstrate();
  // This only saves time, so it must not end a wait that would ride out a lost connection.
  const hurryAfter = async ({ number }: BlockEvents): Promise<void> => {
    if (number === (await substrate.getHead())) await operator.hurry();
  };
  for await (const block of substrate.followBlocks(from, signal)) {
    yield block;
    await poll(() => hurryAfter(block), 0, AbortSignal.abort());
  }
}

/** Only the simulated chain is known to announce a cancellation. */
function cancellationAsFailure(event: ChainEvent): ChainEvent {
  if (event.name !== "RunCancelled") return event;
  return { ...event, name: "RunFailed", fields: [event.fields, stringToBytes("The run was cancelled.")] };
}

export function runEventsIn(events: ChainEvent[]): RunEvent[] {
  return events.flatMap((event) => readRunEvent(event) ?? []);
}

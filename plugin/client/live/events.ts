import { encodeHex } from "../../protocol/hex";
import { type CallbackLog, toCallbackLog } from "../../protocol/requests";
import type { AccountId, Hex } from "../../protocol/types";
import { UnexpectedChainError } from "../substrate/errors";
import type { BlockEvents, ChainEvent, ChainValue } from "../substrate/types";
import { describeValue } from "../substrate/describe-value";

const RUN_EVENTS = { RunStarted: "started", RunCompleted: "completed", RunFailed: "failed" } as const;

export interface RunEvent {
  kind: (typeof RUN_EVENTS)[keyof typeof RUN_EVENTS];
  agent: AccountId;
  seq: bigint;
  /** A completed run's output, or what a failed one gives as its reason. */
  output: Hex;
}

/**
 * Reads RunStarted, RunCompleted or RunFailed. Their fields' names are unpublished, so this goes by what live scripts
 * rely on: a number named `seq`, the agent's account beside it or else the first in the event, and a byte string.
 */
export function readRunEvent({ pallet, name, fields }: ChainEvent): RunEvent | undefined {
  if (pallet !== "Agents" || !Object.hasOwn(RUN_EVENTS, name)) return undefined;
  const kind = RUN_EVENTS[name as keyof typeof RUN_EVENTS];
  const values = descendantsOf(fields);
  const runId = values.find((value) => typeof value?.seq === "bigint" || typeof value?.seq === "number");
  const agent = [...descendantsOf(runId), ...values].find((value) => typeof value === "string" && value.length === 66);
  const bytes = values.find((value) => value instanceof Uint8Array);
  if (runId === undefined || agent === undefined || (kind === "completed" && bytes === undefined)) {
    throw new UnexpectedChainError(
      `On this chain Agents.${name} has ${describeValue(fields)}. The kit needs an account, a seq and, at the end, bytes.`,
    );
  }
  return { kind, agent, seq: BigInt(runId.seq), output: bytes === undefined ? "0x" : encodeHex(bytes) };
}

export function isRunEnd({ pallet, name }: ChainEvent): boolean {
  return pallet === "Agents" && (name === "RunCompleted" || name === "RunFailed");
}

/** The log of a `ContractEmitted` event, or nothing for any other. */
export function logsOf({ pallet, name, fields }: ChainEvent, blockNumber: number): CallbackLog[] {
  if (pallet !== "Revive" || name !== "ContractEmitted") return [];
  const log = { address: fields.contract, topics: fields.topics, data: encodeHex(fields.data) };
  return [toCallbackLog(log, BigInt(blockNumber))];
}

/** Where the runtime makes calls of its own: outside any extrinsic, or in one that ends a run. */
export function runtimePhasesOf(events: ChainEvent[]): Set<ChainEvent["extrinsicIndex"]> {
  return new Set([undefined, ...events.filter(isRunEnd).map((event) => event.extrinsicIndex)]);
}

export function runtimeLogsOf({ number, events }: BlockEvents, fromEvent: number = 0): CallbackLog[] {
  const phases = runtimePhasesOf(events);
  return events.slice(fromEvent).flatMap((event) => (phases.has(event.extrinsicIndex) ? logsOf(event, number) : []));
}

/** The value and all that it holds, depth first. */
function descendantsOf(value: ChainValue): ChainValue[] {
  const isLeaf = typeof value !== "object" || value === null || value instanceof Uint8Array;
  return isLeaf ? [value] : [value, ...Object.values(value).flatMap(descendantsOf)];
}

import {
  type Abi,
  type ContractEventName,
  type GetEventArgs,
  parseEventLogs,
  type ParseEventLogsReturnType,
} from "viem";

import type { CallbackLog } from "../protocol/requests";
import { quote } from "../protocol/terminal-text";
import type { Address } from "../protocol/types";
import { InvalidArgumentError } from "./errors";
import { runtimeLogsOf } from "./live/events";
import { collectRange } from "./substrate/scan";
import type { BlockEvents, Substrate } from "./substrate/types";

export interface CallbackEventFilter<A extends Abi, Name> {
  abi: A;
  /** Default: any contract, and any contract can emit any event. */
  address?: Address | Address[];
  eventName?: Name;
  /** Values that the event's indexed arguments must have. */
  args?: Name extends string ? GetEventArgs<A, Name> : undefined;
}

export interface CallbackEventQuery<A extends Abi, Name> extends CallbackEventFilter<A, Name> {
  fromBlock: bigint;
  /** Default: the last finalized block. */
  toBlock?: bigint;
}

export interface CallbackEventWatch<
  A extends Abi,
  Name extends ContractEventName<A> | undefined,
> extends CallbackEventFilter<A, Name> {
  /** Default: the next block. An indexer passes the block after the last that it stored. */
  fromBlock?: bigint;
  /** The watch waits for a promise that this returns. */
  onLogs(events: CallbackEvent<A, Name>[]): unknown;
  /** Gets the error that ended the watch, which is otherwise an unhandled rejection. A dropped socket is not one. */
  onError?(error: Error): void;
}

/** A decoded event. It belongs to no transaction. */
export type CallbackEvent<A extends Abi, Name extends ContractEventName<A> | undefined> = CallbackLog &
  DecodedPart<ParseEventLogsReturnType<A, Name, true>[number]>;

type DecodedPart<Event> = Event extends { eventName: infer Name; args: infer Args }
  ? { eventName: Name; args: Args }
  : never;

export async function getCallbackEvents<A extends Abi, Name extends ContractEventName<A> | undefined>(
  substrate: Substrate,
  query: CallbackEventQuery<A, Name>,
): Promise<CallbackEvent<A, Name>[]> {
  const select = selectorOf<A, Name>(query);
  const from = readBlockNumber("fromBlock", query.fromBlock);
  const to = query.toBlock === undefined ? Infinity : readBlockNumber("toBlock", query.toBlock);
  const last = Math.min(to, await substrate.getHead());
  return collectRange(from, last, async (number) => select(await substrate.getBlockEvents(number)));
}

export async function watchCallbackEvents<A extends Abi, Name extends ContractEventName<A> | undefined>(
  substrate: Substrate,
  watch: CallbackEventWatch<A, Name>,
): Promise<() => void> {
  const select = selectorOf<A, Name>(watch);
  const head = await substrate.getHead();
  const from = watch.fromBlock === undefined ? head + 1 : readBlockNumber("fromBlock", watch.fromBlock);
  const stop = new AbortController();
  const follow = async (): Promise<void> => {
    for await (const block of substrate.followBlocks(from, stop.signal)) {
      const events = select(block);
      if (events.length > 0) await watch.onLogs(events);
    }
  };
  follow().catch(watch.onError);
  return () => stop.abort();
}

function selectorOf<A extends Abi, Name extends ContractEventName<A> | undefined>({
  abi,
  address,
  eventName,
  args,
}: CallbackEventFilter<A, Name>): (block: BlockEvents) => CallbackEvent<A, Name>[] {
  if (!Array.isArray(abi)) throw new InvalidArgumentError(`abi must be a contract's ABI, not ${quote(abi)}.`);
  const names = abi.flatMap((item) => (item.type === "event" ? item.name : []));
  if (eventName !== undefined && !names.includes(eventName)) {
    throw new InvalidArgumentError(`The ABI has no event ${quote(eventName)}. It has: ${names.join(", ")}.`);
  }
  const addresses = address && [address].flat().map((each) => each.toLowerCase());
  return (block) => {
    const logs = runtimeLogsOf(block).filter((log) => addresses?.includes(log.address) ?? true);
    return parseEventLogs({ abi: abi as Abi, eventName, args, logs } as never) as never;
  };
}

function readBlockNumber(name: string, value: bigint): number {
  if ((typeof value === "bigint" || Number.isInteger(value)) && value >= 0) return Number(value);
  throw new InvalidArgumentError(`${name} must be a block's number, not ${quote(value)}.`);
}

import { numberToHex, parseEventLogs, type ParseEventLogsReturnType } from "viem";

import { agentConsumerAbi } from "../../protocol/abis";
import type { CallbackLog } from "../../protocol/requests";
import type { Address } from "../../protocol/types";

/** `Answered` and `Failed` in `AgentConsumer.AgentRequestStatus`: the two that only a callback sets. */
const CALLED_BACK_STATUSES = [3, 4];

export interface Expectation {
  requestId: bigint;
  contract: Address;
  /** Whether the contract is an `AgentConsumer`, which always says when it is called back. */
  usesKit: boolean;
  /** Whether another run's callback may be among the logs. */
  isShared: boolean;
}

/**
 * Picks a callback's logs from those that the runtime's calls emitted after its run ended. Undefined when they do not
 * show that it ran. Nothing marks where one callback's logs end, so among several it keeps only the certain ones.
 */
export function findCallbackLogs(logs: CallbackLog[], expected: Expectation): CallbackLog[] | undefined {
  const { requestId, contract, usesKit, isShared } = expected;
  if (!usesKit) {
    const own = logs.filter((log) => log.address === contract && (!isShared || startsWithId(log, requestId)));
    if (own.length === 0) return undefined;
    return isShared ? own : logs;
  }

  const start = logs.findIndex((log) => log.address === contract && calledBackFor(log) === requestId);
  if (start === -1) return undefined;
  const next = logs.findIndex((log, at) => at > start && calledBackFor(log) !== undefined);
  const own = logs.slice(start, next === -1 ? undefined : next);
  return isShared ? own.slice(0, own.findLastIndex((log) => log.address === contract) + 1) : own;
}

export function readKitEvent(
  log: CallbackLog,
): ParseEventLogsReturnType<typeof agentConsumerAbi, undefined, true>[number] | undefined {
  return parseEventLogs({ abi: agentConsumerAbi, logs: [log as never] })[0];
}

export function announcesRequest(log: CallbackLog, requestId: bigint): boolean {
  const event = readKitEvent(log);
  return event?.eventName === "AgentRequested" && event.args.requestId === requestId;
}

function calledBackFor(log: CallbackLog): bigint | undefined {
  const event = readKitEvent(log);
  const isCallback = event?.eventName === "AgentRequestSettled" && CALLED_BACK_STATUSES.includes(event.args.status);
  return isCallback ? event.args.requestId : undefined;
}

/** Whether the event's first indexed argument, or with none its first argument, is the id. */
function startsWithId({ topics, data }: CallbackLog, requestId: bigint): boolean {
  return (topics[1] ?? data).startsWith(numberToHex(requestId, { size: 32 }));
}

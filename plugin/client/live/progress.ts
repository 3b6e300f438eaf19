import { type AgentRequest, isSettled, type ObservedAttempt } from "../../protocol/requests";
import { decodeAgentOutput } from "../../protocol/structured-value";
import { printable } from "../../protocol/terminal-text";
import type { BlockEvents, Substrate } from "../substrate/types";
import { isRunEnd, logsOf, readRunEvent, runtimeLogsOf } from "./events";
import { announcesRequest, findCallbackLogs } from "./evidence";
import { type AnsweredRequest, didBlockApply, predictFailure } from "./rehearse";
import { requestsInLogs } from "./requests";

/** A callback is a queued effect, which may come a little after its run's end. This is how long it is looked for. */
export const CALLBACK_GRACE_BLOCKS = 5;

/** What the blocks read so far say of a request. A block that cannot be read leaves it as it was. */
export interface Progress {
  request: AgentRequest;
  /** Its run's number in events. */
  seq: bigint;
  /** The last block that was read. */
  block: number;
  usesKit?: boolean;
  /** The last block in which some other run ended. */
  otherRunEndedAt?: number;
}

export function startProgress(request: AgentRequest, seq: bigint): Progress {
  return { request, seq, block: Number(request.requestedAt) - 1 };
}

export async function readNextBlock(substrate: Substrate, previous: Progress): Promise<Progress> {
  const block = await substrate.getBlockEvents(previous.block + 1);
  const { progress, afterEnd } = applyEvents(previous, block);
  const { request } = progress;
  if (isSettled(request)) return progress;

  // Only where the chain announces starts does their absence mean that the run never started.
  const isOverdue =
    request.status === "queued" &&
    block.number > request.expiresAt &&
    (await substrate.has("event", "Agents", "RunStarted"));
  const endedAt = request.result?.blockNumber ?? (isOverdue ? request.expiresAt : undefined);
  if (endedAt === undefined) return progress;

  const attempt = await findAttempt(substrate, progress, block, afterEnd);
  if (attempt !== undefined) return settle(progress, attempt);
  return block.number < Number(endedAt) + CALLBACK_GRACE_BLOCKS ? progress : conclude(substrate, progress);
}

/** Settles a request that has ended, and whose callback has shown no sign. */
export async function conclude(substrate: Substrate, progress: Progress): Promise<Progress> {
  const { request } = progress;
  if (!isAnswered(request)) return settle(progress);
  const failure = await predictFailure(substrate, request);
  const { blockNumber } = request.result;
  return settle(progress, failure && { blockNumber, failure, logs: [], requestIds: [], evidence: "dry-run" });
}

/** Also gives the index of the block's first event that comes after the run's end. */
function applyEvents(previous: Progress, block: BlockEvents): { progress: Progress; afterEnd: number } {
  let { request, usesKit, otherRunEndedAt } = previous;
  let afterEnd = 0;
  usesKit ??= block.events
    .flatMap((event) => logsOf(event, block.number))
    .some((log) => log.address === request.callback?.contract && announcesRequest(log, request.requestId));

  for (const [index, event] of block.events.entries()) {
    const run = readRunEvent(event);
    if (run?.agent !== request.agent || run.seq !== previous.seq) {
      if (isRunEnd(event)) otherRunEndedAt = block.number;
    } else if (run.kind === "started") request = { ...request, status: "running" };
    else {
      const success = run.kind === "completed";
      request = {
        ...request,
        status: request.callback === undefined ? "completed" : "running",
        reason: success || run.output === "0x" ? undefined : printable(decodeAgentOutput(run.output)),
        result: { success, output: run.output, blockNumber: BigInt(block.number) },
      };
      afterEnd = index + 1;
    }
  }
  return { progress: { ...previous, request, usesKit, otherRunEndedAt, block: block.number }, afterEnd };
}

async function findAttempt(
  substrate: Substrate,
  { request, usesKit = false, otherRunEndedAt = -Infinity }: Progress,
  block: BlockEvents,
  afterEnd: number,
): Promise<ObservedAttempt | undefined> {
  const { requestId, callback } = request;
  if (callback === undefined) return undefined;
  const { contract } = callback;
  const blockNumber = BigInt(block.number);
  // No event marks an expiry, so nothing says that unnamed logs after one are this request's.
  const isShared = request.result === undefined || block.number - otherRunEndedAt <= CALLBACK_GRACE_BLOCKS;
  const logs = findCallbackLogs(runtimeLogsOf(block, afterEnd), { requestId, contract, usesKit, isShared });
  if (logs !== undefined) {
    const requestIds = requestsInLogs(logs, contract).map((made) => made.requestId);
    return { blockNumber, logs, requestIds, evidence: "events" };
  }
  const hasChanged = !usesKit && isAnswered(request) && (await didBlockApply(substrate, request, block.number));
  return hasChanged ? { blockNumber, logs: [], requestIds: [], evidence: "state" } : undefined;
}

function settle(progress: Progress, attempt?: ObservedAttempt): Progress {
  const status = progress.request.result === undefined ? "expired" : "completed";
  return { ...progress, request: { ...progress.request, status, attempt } };
}

function isAnswered(request: AgentRequest): request is AnsweredRequest {
  return request.callback !== undefined && request.result !== undefined;
}

import { agentCallbackAbi } from "../protocol/abis";
import { formatCallStack } from "../protocol/call-stack";
import { withMessage } from "../protocol/errors";
import {
  type AgentRequest,
  type CallbackCost,
  type CallbackFailure,
  type CallbackLog,
  isSettled,
} from "../protocol/requests";
import { describeRevert } from "../protocol/revert";
import { decodeAgentOutput } from "../protocol/structured-value";
import { printable } from "../protocol/terminal-text";
import type { ToolCall } from "../protocol/tool-calls";
import type { Hex } from "../protocol/types";
import type { ClientContext } from "./context";
import {
  CallbackDepositError,
  CallbackOutOfWeightError,
  CallbackRevertedError,
  CallbackTimeoutError,
  CallbackUnconfirmedError,
  type RequestError,
  RequestExpiredError,
} from "./errors";
import { explainReverts } from "./transcript";

/** A finished round trip. */
export interface CallbackResult {
  requestId: bigint;
  runId: bigint;
  /** Whether the run completed, as the callback was told. */
  success: boolean;
  output: Hex;
  /** `output` as text. */
  text: string;
  /** Why the run failed, where it did and the chain says. */
  reason?: string;
  /** The events emitted during the callback, which `eth_getLogs` does not show. */
  logs: CallbackLog[];
  /** The block of the callback. */
  blockNumber: bigint;
  /**
   * An estimate, with the deposit in planck. All zero for a request that names no callback. Absent on a real chain,
   * which does not record it.
   */
  cost?: CallbackCost;
  /** The requests made during the callback. A real chain shows only those of an `AgentConsumer`. */
  nextRequestIds: bigint[];
  /** The tool calls that the agent made. Absent on a real chain. */
  transcript?: ToolCall[];
  /** The request, as it stands now. */
  request: AgentRequest;
}

/** Turns a request that is no longer waited for into its result, or throws why it has none. */
export async function resultOf(context: ClientContext, found: AgentRequest): Promise<CallbackResult> {
  const transcript = found.transcript && (await explainReverts(context, found.transcript));
  const request = transcript === found.transcript ? found : { ...found, transcript };
  const { requestId, runId, result, attempt, reason } = request;
  if (!isSettled(request)) throw new CallbackTimeoutError(request);
  if (attempt?.failure !== undefined) throw await errorOf(context, request, attempt.failure);
  const blockNumber = attempt?.blockNumber ?? result?.blockNumber;
  if (blockNumber === undefined) throw new RequestExpiredError(request);
  if (attempt === undefined && request.callback !== undefined) throw new CallbackUnconfirmedError(request);

  const output = result?.output ?? "0x";
  return {
    requestId,
    runId,
    success: result?.success ?? false,
    output,
    text: decodeAgentOutput(output),
    reason,
    logs: attempt?.logs ?? [],
    blockNumber,
    cost: attempt === undefined ? { refTime: 0n, proofSize: 0n, storageDeposit: 0n } : attempt.cost,
    nextRequestIds: attempt?.requestIds ?? [],
    transcript,
    request,
  };
}

export async function errorOf(
  context: ClientContext,
  request: AgentRequest,
  failure: CallbackFailure,
): Promise<RequestError> {
  const error = await bareErrorOf(context, request, failure);
  if (!failure.frames?.length) return error;
  const known = (await context.getContracts?.()) ?? {
    find: () => undefined,
    abi: [...agentCallbackAbi, ...(await context.getErrorAbi())],
  };
  return withMessage(error, `${error.message}\n${formatCallStack(failure.frames, known)}`);
}

async function bareErrorOf(
  context: ClientContext,
  request: AgentRequest,
  failure: CallbackFailure,
): Promise<RequestError> {
  switch (failure.kind) {
    case "reverted":
      return new CallbackRevertedError(
        request,
        describeRevert(failure.data, await context.getErrorAbi()),
        failure.data,
      );
    case "halted":
      return new CallbackRevertedError(request, {
        errorName: failure.error,
        reason: printable(`${failure.error}: ${failure.detail}`),
      });
    case "out-of-weight":
      return new CallbackOutOfWeightError(request, failure);
    case "deposit":
      return new CallbackDepositError(request, failure);
  }
}

import { formatThe } from "../protocol/amounts";
import { TheseusError } from "../protocol/errors";
import type { AgentRequest, CallbackFailure, RequestStatus } from "../protocol/requests";
import type { Revert } from "../protocol/revert";
import { withTranscript } from "../protocol/tool-calls";
import type { Hex, Weight } from "../protocol/types";

/** An argument is not of the kind that a helper takes. */
export class InvalidArgumentError extends TheseusError {}

/** There is nothing to wait for: the transaction is unknown, failed or asked no agent, or no request has that id. */
export class NoRequestError extends TheseusError {}

/** `waitForCallback` was given a transaction that made several requests. */
export class MultipleRequestsError extends TheseusError {
  constructor(
    readonly hash: Hex,
    readonly requestIds: bigint[],
  ) {
    super(
      `Transaction ${hash} made ${requestIds.length} requests. Use waitForCallbacks, which returns one result each.`,
    );
  }
}

/** The base of the errors about one request. `request` is all that the chain knows of it. */
export class RequestError extends TheseusError {
  readonly requestId: bigint;
  declare readonly request: AgentRequest;

  constructor(request: AgentRequest, message: string) {
    const { attempt } = request;
    const isInferred = attempt !== undefined && "evidence" in attempt && attempt.evidence === "dry-run";
    super(withTranscript(isInferred ? `${message}\n${INFERRED}` : message, request.transcript));
    this.requestId = request.requestId;
    // Hidden, or its input and output would bury the message wherever the error is printed.
    Object.defineProperty(this, "request", { value: request });
  }
}

/** The callback reverted or trapped, and was rolled back. */
export class CallbackRevertedError extends RequestError {
  readonly reason: string;
  /** `Error`, `Panic`, a custom error's name, or the pallet's name for a trap. */
  readonly errorName?: string;
  readonly args?: readonly unknown[];

  constructor(
    request: AgentRequest,
    { reason, errorName, args }: Omit<Revert, "kind">,
    /** The revert data. A trap has none. */
    readonly data?: Hex,
  ) {
    super(
      request,
      `${callbackOf(request)} ${data === undefined ? "trapped" : "reverted"}: ${reason}${hint(errorName, args)}`,
    );
    this.reason = reason;
    this.errorName = errorName;
    this.args = args;
  }
}

/** The callback needs more of one dimension of weight than its request allowed. */
export class CallbackOutOfWeightError extends RequestError {
  readonly dimension: keyof Weight;
  /** What it needs, measured by running it again under the largest limits. */
  readonly used: bigint;
  readonly allowed: bigint;

  constructor(request: AgentRequest, failure: Extract<CallbackFailure, { kind: "out-of-weight" }>) {
    const { dimension, used, allowed, unbounded } = failure;
    const palletName = dimension === "refTime" ? "ref_time" : "proof_size";
    super(
      request,
      `${callbackOf(request)} ran out of ${dimension} (${palletName}): ` +
        (unbounded
          ? `it was allowed ${allowed}, and had not finished after ${used}, the most that any limit gives. Do less in it.`
          : `it needs ${used} and was allowed ${allowed}. Raise the request's ${dimension} limit, or do less in it.`),
    );
    this.dimension = dimension;
    this.used = used;
    this.allowed = allowed;
  }
}

/** The callback needs a larger storage deposit than its request allowed, or than its payer has. In planck. */
export class CallbackDepositError extends RequestError {
  readonly used: bigint;
  readonly allowed: bigint;

  constructor(request: AgentRequest, { used, allowed, payer }: Extract<CallbackFailure, { kind: "deposit" }>) {
    const amount = (planck: bigint): string => `${formatThe(planck)} (${planck} planck)`;
    super(
      request,
      `${callbackOf(request)} needs a storage deposit of ${amount(used)} ` +
        (payer === undefined
          ? `and was allowed ${amount(allowed)}. Raise the request's deposit limit, or store less.`
          : `and the agent, which pays it, can spend ${amount(allowed)}. Fund the agent ${payer}.`),
    );
    this.used = used;
    this.allowed = allowed;
  }
}

/** On a real chain: the run ended, and nothing shows whether its callback ran. `request.result` has the answer. */
export class CallbackUnconfirmedError extends RequestError {
  constructor(request: AgentRequest) {
    super(
      request,
      `${callbackOf(request)} left no trace, though the run ended in block ${request.result?.blockNumber}. It may ` +
        "have run or not, so read the contract. To make this certain, have onAgentCallback emit an event whose first " +
        "argument is the request id, as AgentConsumer does.",
    );
  }
}

/** The request ended with no answer and no callback. */
export class RequestExpiredError extends RequestError {
  readonly reason?: string;

  constructor(request: AgentRequest) {
    const { requestId, status, expiresAt, reason } = request;
    const ending = status === "cancelled" ? "was cancelled" : `expired after block ${expiresAt}`;
    super(request, `Request ${requestId} ${ending}${because(reason)}. No callback comes. ${RECOVERY}`);
    this.reason = reason;
  }
}

/** The wait gave up while the request was still pending. */
export class CallbackTimeoutError extends RequestError {
  readonly status: RequestStatus;
  readonly reason?: string;

  constructor(request: AgentRequest) {
    const { requestId, status, reason } = request;
    super(
      request,
      `Request ${requestId} has had no callback, and is still ${status}${because(reason)}. ` +
        `If an answer is on its way, raise timeout or timeoutBlocks. ${RECOVERY}`,
    );
    this.status = status;
    this.reason = reason;
  }
}

const INFERRED = "The chain shows no sign of the callback. This cause is from a dry run of it, sent as the agent.";
const RECOVERY = "An AgentConsumer recovers through timeOutAgentRequest once its deadline has passed.";

function callbackOf({ requestId, callback }: AgentRequest): string {
  return `The callback of request ${requestId} to ${callback?.contract}`;
}

/** `AgentRequestStatus.Overdue` and `TimedOut`. */
const LATE_STATUSES: unknown[] = [2, 5];

function hint(errorName: string | undefined, args: readonly unknown[] = []): string {
  if (errorName !== "AgentRequestNotPending" || !LATE_STATUSES.includes(args[1])) return "";
  return ". The answer came after the consumer's deadline. To accept it, raise the request's runBlocks.";
}

function because(reason: string | undefined): string {
  return reason === undefined ? "" : `: ${reason}`;
}

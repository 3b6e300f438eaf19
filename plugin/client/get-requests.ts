import type { WaitLimits } from "../protocol/backend";
import type { AgentRequest } from "../protocol/requests";
import { describeRevert } from "../protocol/revert";
import { quote } from "../protocol/terminal-text";
import type { Hex } from "../protocol/types";
import type { ClientContext } from "./context";
import { InvalidArgumentError, MultipleRequestsError, NoRequestError } from "./errors";
import { assertOptions } from "./options";

/** Below mocha's 40 s under Hardhat, so that a stuck test says why. */
const SIMULATED_TIMEOUT = 30_000;
/** Live runs take 60 to 90 s. */
const LIVE_TIMEOUT = 300_000;
const MAX_TIMER = 2 ** 31 - 1;

/** A transaction's hash, or an object that has it, such as a receipt or an ethers response; or a promise of either. */
export type TransactionLike = Awaitable<Hex | { hash: string } | { transactionHash: Hex }>;

type Awaitable<T> = T | PromiseLike<T>;

export interface WaitOptions {
  /** Milliseconds of real time to wait. Default: 30 s on a simulated chain, 5 minutes on a real one. */
  timeout?: number;
  /** Gives up this many blocks after the request. Default: no limit. */
  timeoutBlocks?: number;
}

export function limitsOf(context: ClientContext, options: WaitOptions): WaitLimits {
  assertOptions("A wait", options, ["timeout", "timeoutBlocks"]);
  const usual = context.isSimulated ? SIMULATED_TIMEOUT : LIVE_TIMEOUT;
  const { timeout = context.getDefaultTimeout?.() ?? usual, timeoutBlocks } = options;
  for (const [name, value] of Object.entries({ timeout, timeoutBlocks })) {
    if (value !== undefined && !(Number.isInteger(value) && value >= 0 && value <= MAX_TIMER)) {
      throw new InvalidArgumentError(`${name} must be a whole number from 0 to ${MAX_TIMER}, not ${quote(value)}.`);
    }
  }
  return { timeout, timeoutBlocks };
}

/** The requests that a transaction made, in order. There is at least one. */
export async function getRequests(
  context: ClientContext,
  transaction: TransactionLike,
  options: WaitOptions = {},
): Promise<AgentRequest[]> {
  const hash = hashOf(await transaction);
  const requests = await findRequests(context, hash, options);
  if (requests.length > 0) return requests;
  throw new NoRequestError(
    `Transaction ${hash} made no agent request. Check that it reaches requestAgent, in a call that does not revert.`,
  );
}

/** As `getRequests`, but a transaction that succeeded may have made none. */
export async function findRequests(
  context: ClientContext,
  transaction: TransactionLike,
  options: WaitOptions = {},
): Promise<AgentRequest[]> {
  const hash = hashOf(await transaction);
  const found = await context.backend.getTransactionRequests(hash, limitsOf(context, options));
  if (found === undefined) {
    throw new NoRequestError(
      `This chain has no transaction ${hash}. Was it sent elsewhere, or reverted with a snapshot?`,
    );
  }
  const { requests, failure } = found;
  if (failure !== undefined) {
    const cause =
      "detail" in failure ? failure.detail : describeRevert(failure.data, await context.getErrorAbi()).reason;
    throw new NoRequestError(`Transaction ${hash} failed, so it made no request: ${cause}`);
  }
  return requests;
}

/** A request by its id, or the only request of a transaction. */
export async function getRequest(
  context: ClientContext,
  source: bigint | TransactionLike,
  options: WaitOptions = {},
): Promise<AgentRequest> {
  if (typeof source === "bigint") {
    const request = await context.backend.getRequest(source);
    if (request === undefined) throw new NoRequestError(`This chain has no request ${source}.`);
    return request;
  }
  const requests = await getRequests(context, source, options);
  if (requests.length === 1) return requests[0];
  const requestIds = requests.map(({ requestId }) => requestId);
  throw new MultipleRequestsError(hashOf(await source), requestIds);
}

function hashOf(transaction: Awaited<TransactionLike>): Hex {
  const holder: { hash?: unknown; transactionHash?: unknown } = Object(transaction);
  const hash = holder.transactionHash ?? holder.hash ?? transaction;
  if (typeof hash === "string" && /^0x[0-9a-fA-F]{64}$/.test(hash)) return hash.toLowerCase() as Hex;
  throw new InvalidArgumentError(
    `Expected a transaction hash, not ${quote(hash)}. Pass what contract.write.method(…) returns; a request id is a bigint.`,
  );
}

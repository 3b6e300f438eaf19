import type { AgentRequest } from "../protocol/requests";
import { type CallbackResult, resultOf } from "./callback-result";
import type { ClientContext } from "./context";
import { InvalidArgumentError } from "./errors";
import { getRequest, getRequests, limitsOf, type TransactionLike, type WaitOptions } from "./get-requests";

export interface FollowOptions extends WaitOptions {
  /** Guards against a contract that never stops asking. Default: 100. */
  maxRequests?: number;
}

export async function waitForCallback(
  context: ClientContext,
  source: bigint | TransactionLike,
  options: WaitOptions = {},
): Promise<CallbackResult> {
  return waitFor(context, await getRequest(context, source, options), options);
}

export async function waitForCallbacks(
  context: ClientContext,
  transaction: TransactionLike,
  options: WaitOptions = {},
): Promise<CallbackResult[]> {
  const results: CallbackResult[] = [];
  // One at a time, so that a failure leaves no other wait running. The runs themselves proceed together.
  for (const request of await getRequests(context, transaction, options)) {
    results.push(await waitFor(context, request, options));
  }
  return results;
}

export async function followCallbacks(
  context: ClientContext,
  transaction: TransactionLike,
  { maxRequests = 100, ...options }: FollowOptions = {},
): Promise<CallbackResult[]> {
  const results = await waitForCallbacks(context, transaction, options);
  for (const { nextRequestIds } of results) {
    for (const requestId of nextRequestIds) {
      if (results.length >= maxRequests) {
        throw new InvalidArgumentError(
          `The callbacks were still making requests after ${maxRequests}. If that is intended, raise maxRequests.`,
        );
      }
      results.push(await waitForCallback(context, requestId, options));
    }
  }
  return results;
}

export async function waitFor(
  context: ClientContext,
  request: AgentRequest,
  options: WaitOptions,
): Promise<CallbackResult> {
  const waited = await context.backend.waitForRequest(request, limitsOf(context, options));
  context.onWaited?.(waited);
  return resultOf(context, waited);
}

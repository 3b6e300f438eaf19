import type { CallbackResult } from "../../client/callback-result";
import type { ClientContext } from "../../client/context";
import { RequestError } from "../../client/errors";
import { findRequests, getRequest, type TransactionLike } from "../../client/get-requests";
import { waitFor } from "../../client/wait-for-callback";
import type { AgentRequest } from "../../protocol/requests";

/** How a request's callback went. */
export type Outcome = CallbackResult | RequestError;

/** The requests behind a transaction, a request id, a request, a wait's result or error, or a list or promise of them. */
export async function requestsOf(context: ClientContext, subject: unknown): Promise<AgentRequest[]> {
  const value = await orRequestError(subject);
  if (Array.isArray(value)) return (await Promise.all(value.map((each) => requestsOf(context, each)))).flat();
  if (typeof value === "bigint") return [await getRequest(context, value)];
  const { request = value } = Object(value);
  return "requester" in Object(request) ? [request] : findRequests(context, value as TransactionLike);
}

/** Waits for each in turn. */
export async function outcomesOf(context: ClientContext, requests: AgentRequest[]): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const request of requests) outcomes.push(await orRequestError(waitFor(context, request, {})));
  return outcomes;
}

async function orRequestError<T>(work: T): Promise<Awaited<T> | RequestError> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof RequestError) return error;
    throw error;
  }
}

import type { PeerResponse } from "../../../protocol/peer";
import { TheseusError } from "../../../protocol/errors";
import { INTERNAL_ERROR, INVALID_PARAMS, INVALID_REQUEST, PARSE_ERROR } from "../../../protocol/rpc-codes";
import { RpcError } from "../errors";

export const MAX_REQUEST_BYTES = 24 * 1024 * 1024;
export const MAX_BATCH_LENGTH = 1000;
const MAX_RESPONSE_BYTES = 128 * 1024 * 1024;
/** Parsing takes far more memory for an array or an object than its bracket takes to send. */
const MAX_BRACKETS = 1_000_000;

export interface RpcRequest {
  id?: unknown;
  method: string;
  params: readonly unknown[];
  /** Defers what the client must not see before this request's answer. */
  afterReply(action: () => void): void;
}

/** Sends a message that answers no request. */
export type Push = (message: object) => void;

/** What one WebSocket connection, or one HTTP request, talks to. */
export interface Session {
  request(request: RpcRequest): unknown;
  /** Takes the client's answer to a request that the node made. */
  settle(response: PeerResponse): void;
  close(): void;
}

interface Exchange {
  session: Session;
  /** Given undefined when there is nothing to answer, as for a notification. */
  reply(text: string | undefined): void;
  /** Told of an error that is the node's own fault. */
  onFault(error: unknown): void;
}

/** Answers a JSON-RPC 2.0 request or batch. It never rejects. */
export async function respond(text: string, { session, reply, onFault }: Exchange): Promise<void> {
  const deferred: (() => void)[] = [];
  let room = MAX_RESPONSE_BYTES;

  async function answer(message: unknown): Promise<string | undefined> {
    const { id, method, params } = Object(message);
    const hasValidId = id === undefined || id === null || typeof id === "string" || typeof id === "number";
    if (isResponse(message)) return void session.settle(message);
    if (!hasValidId || typeof method !== "string") {
      const problem = 'A request is an object with a "method" that is text, and an "id" that is a number or text.';
      return errorText(hasValidId ? id : null, new RpcError(INVALID_REQUEST, problem));
    }
    try {
      if (room < 0) throw new RpcError(INVALID_REQUEST, "The batch's answers are too large. Send smaller batches.");
      if (!Array.isArray(params ?? [])) throw new RpcError(INVALID_PARAMS, '"params" must be an array.');
      const afterReply = (action: () => void): void => void deferred.push(action);
      const result = (await session.request({ id, method, params: params ?? [], afterReply })) ?? null;
      const answered = id === undefined ? undefined : JSON.stringify({ jsonrpc: "2.0", id, result });
      room -= answered?.length ?? 0;
      return answered;
    } catch (error) {
      if (!(error instanceof TheseusError)) onFault(error);
      return id === undefined ? undefined : errorText(id, error);
    }
  }

  let parsed: unknown;
  try {
    parsed = parse(text);
  } catch (error) {
    return reply(errorText(null, error));
  }
  if (Array.isArray(parsed)) {
    const answers: string[] = [];
    for (const message of parsed) answers.push(...[(await answer(message)) ?? []].flat());
    reply(answers.length === 0 ? undefined : `[${answers.join(",")}]`);
  } else reply(await answer(parsed));
  for (const action of deferred) action();
}

export function errorText(id: unknown, error: unknown): string {
  const { code, message, data } = Object(error);
  const described = { code: Number.isInteger(code) ? code : INTERNAL_ERROR, message: String(message), data };
  return JSON.stringify({ jsonrpc: "2.0", id: id ?? null, error: described });
}

function parse(text: string): unknown {
  if (text.length > MAX_BRACKETS && countOf(text, "[") + countOf(text, "{") > MAX_BRACKETS) {
    throw new RpcError(INVALID_REQUEST, `The request has more than ${MAX_BRACKETS} arrays and objects.`);
  }
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch {
    throw new RpcError(PARSE_ERROR, "The request is not JSON.");
  }
  if (Array.isArray(parsed) && (parsed.length === 0 || parsed.length > MAX_BATCH_LENGTH)) {
    throw new RpcError(INVALID_REQUEST, `A batch has from 1 to ${MAX_BATCH_LENGTH} requests, not ${parsed.length}.`);
  }
  return parsed;
}

function countOf(text: string, character: string): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0 && count <= MAX_BRACKETS; at = text.indexOf(character, at + 1))
    count++;
  return count;
}

function isResponse(message: unknown): message is PeerResponse {
  const fields = Object(message);
  return !("method" in fields) && ("result" in fields || "error" in fields);
}

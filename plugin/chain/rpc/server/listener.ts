import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

import { type WebSocket, WebSocketServer } from "ws";

import { TheseusError } from "../../../protocol/errors";
import { INVALID_REQUEST } from "../../../protocol/rpc-codes";
import { RpcError } from "../errors";
import type { Access } from "./access";
import { errorText, MAX_REQUEST_BYTES, type Push, respond, type Session } from "./json-rpc";

/** A client that has stopped reading is dropped once this much waits for it. */
const MAX_UNREAD_BYTES = 256 * 1024 * 1024;
const KEEP_ALIVE_MS = 60_000;
/** The close code that tells a client not to come back. */
const GOING_AWAY = 1001;

export interface ListenerOptions {
  hostname: string;
  port: number;
  access: Access;
  /** `push` is absent over HTTP. */
  openSession(push?: Push): Session;
  onRefusal(message: string): void;
  onFault(error: unknown): void;
}

export interface Listener {
  port: number;
  /** Ends every WebSocket as a failing network would. */
  dropSockets(): void;
  close(): Promise<void>;
}

export class ListenError extends TheseusError {}

/** Serves JSON-RPC over HTTP and WebSocket on one port. */
export async function listen(options: ListenerOptions): Promise<Listener> {
  const { hostname, port } = options;
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) =>
    serveHttp(options, request, response),
  );
  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_REQUEST_BYTES,
    verifyClient: ({ req }, accept) => {
      const refusal = refusalOf(options, req);
      accept(refusal === undefined, 403, refusal, { "Content-Type": "text/plain" });
    },
  });
  server.on("upgrade", (request, stream, head) =>
    sockets.handleUpgrade(request, stream, head, (socket) => serveSocket(options, socket)),
  );

  try {
    await once(server.listen(port, hostname), "listening");
  } catch (cause) {
    const isTaken = (cause as NodeJS.ErrnoException).code === "EADDRINUSE";
    const problem = isTaken
      ? "it is in use. Stop what listens there, or choose another port"
      : (cause as Error).message;
    throw new ListenError(`Cannot listen on port ${port}: ${problem}.`, { cause });
  }

  const dropSockets = (): void => sockets.clients.forEach((socket) => socket.terminate());
  return {
    port: (server.address() as AddressInfo).port,
    dropSockets,
    close() {
      const closed = new Promise<void>((resolve) => server.close(() => resolve()));
      sockets.clients.forEach((socket) => socket.close(GOING_AWAY));
      dropSockets();
      server.closeAllConnections();
      return closed;
    },
  };
}

function refusalOf({ access, onRefusal }: ListenerOptions, { headers }: IncomingMessage): string | undefined {
  const refusal = access.refusalOf(headers);
  if (refusal !== undefined) onRefusal(refusal);
  return refusal;
}

function serveSocket({ openSession, onFault }: ListenerOptions, socket: WebSocket): void {
  const reply = (text: string | undefined): void => {
    if (socket.bufferedAmount > MAX_UNREAD_BYTES) socket.terminate();
    else if (text !== undefined) socket.send(text);
  };
  const session = openSession((message) => reply(JSON.stringify(message)));
  socket.on("message", (data) => respond(String(data), { session, reply, onFault }).catch(onFault));
  socket.on("close", () => session.close());
  // After a bad or oversized frame, ws closes the connection itself, with a code that names the cause.
  socket.on("error", () => {});
}

function serveHttp(options: ListenerOptions, request: IncomingMessage, response: ServerResponse): void {
  const finish = (status: number, text?: string): void =>
    void response.writeHead(text === undefined ? 204 : status, { "Content-Type": "application/json" }).end(text);
  const refuse = (status: number, message: string): void =>
    finish(status, errorText(null, new RpcError(INVALID_REQUEST, message)));

  const refusal = refusalOf(options, request);
  if (refusal !== undefined) return refuse(403, refusal);
  if (request.headers.origin !== undefined) {
    response.setHeader("Access-Control-Allow-Origin", request.headers.origin);
    response.setHeader("Access-Control-Allow-Headers", "*");
    response.setHeader("Vary", "Origin");
  }
  if (request.method === "OPTIONS") return finish(204);
  if (request.method !== "POST") return refuse(405, "Send JSON-RPC by POST, or open a WebSocket.");

  const chunks: Buffer[] = [];
  let size = 0;
  request.on("data", (chunk: Buffer) => {
    size += chunk.length;
    if (size <= MAX_REQUEST_BYTES) chunks.push(chunk);
    // The rest is read and thrown away, since a client that is still sending would miss the answer.
    else if (!response.headersSent) refuse(413, `The request is larger than ${MAX_REQUEST_BYTES} bytes.`);
  });
  request.on("end", () => {
    if (response.headersSent) return;
    const { openSession, onFault } = options;
    const session = openSession();
    respond(Buffer.concat(chunks).toString(), { session, reply: (text) => finish(200, text), onFault })
      .catch(onFault)
      .finally(() => session.close());
  });
}

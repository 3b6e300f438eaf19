import { ConnectionError, RpcError } from "./errors";
import type { RpcRequest } from "./types";

/** A connection that is silent for this long is taken for dead, since a broken route closes no socket. */
const REPLY_TIMEOUT = 30_000;

/** Opens a WebSocket: the browser's own, or one from `ws`. */
export type OpenSocket = (url: string) => WebSocket;

export interface RpcSocket {
  request: RpcRequest;
  /** Fails the requests in flight. A later request connects again. */
  close(): void;
}

/** JSON-RPC over a WebSocket that connects on demand, and again after a drop. No request is ever sent twice. */
export function createRpcSocket(url: string, open: OpenSocket): RpcSocket {
  let link: Link | undefined;
  return {
    request(method, params) {
      if (link === undefined || link.isClosed) link = new Link(open(url), new URL(url).origin);
      return link.request(method, params);
    },
    close: () => link?.close("the client closed it"),
  };
}

interface Pending {
  method: string;
  message: string;
  timer: ReturnType<typeof setTimeout>;
  resolve(result: unknown): void;
  reject(error: Error): void;
}

class Link {
  isClosed = false;
  private isOpen = false;
  private nextId = 1;
  private readonly pending = new Map<number, Pending>();

  constructor(
    private readonly socket: WebSocket,
    /** The URL's path may hold an API key, so messages show only its origin. */
    private readonly origin: string,
  ) {
    socket.onopen = () => {
      this.isOpen = true;
      for (const { message } of this.pending.values()) socket.send(message);
    };
    socket.onmessage = ({ data }) => this.receive(String(data));
    socket.onerror = (event) => this.close((event as ErrorEvent).message || "the connection failed");
    socket.onclose = () => this.close("the connection dropped");
  }

  request(method: string, params: unknown[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const id = this.nextId++;
      const message = JSON.stringify({ jsonrpc: "2.0", id, method, params });
      const timer = setTimeout(() => this.close(`${method} had no reply in ${REPLY_TIMEOUT / 1000} s`), REPLY_TIMEOUT);
      this.pending.set(id, { method, message, timer, resolve, reject });
      if (this.isOpen) this.socket.send(message);
    });
  }

  close(cause: string): void {
    if (this.isClosed) return;
    this.isClosed = true;
    const message = `No Substrate node answers at ${this.origin}: ${cause}. Check the URL, and that the node is running.`;
    for (const id of this.pending.keys()) this.take(id)?.reject(new ConnectionError(message, this.isOpen));
    this.socket.close();
  }

  private receive(text: string): void {
    let reply;
    try {
      reply = Object(JSON.parse(text));
    } catch {
      return this.close("its reply is not JSON");
    }
    const pending = this.take(reply.id);
    if (reply.error) pending?.reject(new RpcError(pending.method, reply.error));
    else pending?.resolve(reply.result);
  }

  private take(id: number): Pending | undefined {
    const pending = this.pending.get(id);
    this.pending.delete(id);
    clearTimeout(pending?.timer);
    return pending;
  }
}

import { randomUUID } from "node:crypto";

import { WebSocket } from "ws";

import { ATTACH, CONTROL_PREFIX, Peer, type PeerFailure, RETURN_GRACE_MS } from "../protocol/peer";
import { TheseusError } from "../protocol/errors";
import type { Simulation } from "../protocol/simulation";
import { printable } from "../protocol/terminal-text";

const HANDSHAKE_TIMEOUT = 10_000;
const REDIAL_PAUSE_MS = 25;
/** The close code of a socket that ended with no goodbye. */
const DROPPED = 1006;

interface Call {
  id?: number;
  method: string;
  params: unknown[];
}

/** The connection to `hardhat node` could not be made, or ended while a call was open. */
export class NodeConnectionError extends TheseusError {
  constructor(url: string, cause: string) {
    super(`No connection to the node at ${printable(new URL(url).host)}: ${cause}. Is \`hardhat node\` running there?`);
  }
}

/**
 * The controls of a chain that `hardhat node` serves, on either of its ports. Responders stay in this process and the
 * node calls them. It connects on first use. Calls and responders outlive a dropped socket, and none runs twice. While
 * no call is open, it does not keep the process alive.
 */
export function connectSimulation(wsUrl: string): Simulation {
  let line: Line | undefined;
  const methodOf =
    (name: string) =>
    async (...args: unknown[]) => {
      if (line === undefined || line.isClosed) line = new Line(wsUrl);
      return line.peer.call(CONTROL_PREFIX + name, args);
    };
  return new Proxy({} as Simulation, {
    // Without the exception for `then`, awaiting the simulation itself would call the node.
    get: (plain, name) =>
      typeof name === "symbol" || name === "then" || name in plain ? Reflect.get(plain, name) : methodOf(name),
  });
}

/** A peer, and the sockets that carry it one after another. */
class Line {
  readonly peer = new Peer({
    // What a dropped socket could not take is sent by `resend`.
    send: (message) => this.attached?.send(JSON.stringify(message)),
    onBusy: (isBusy) => (isBusy ? this.keepAlive.ref() : this.keepAlive.unref()),
  });
  isClosed = false;
  private readonly name = randomUUID();
  private readonly keepAlive = setInterval(() => {}, 2 ** 30).unref();
  private attached?: WebSocket;
  /** Absent until a socket that was attached drops. */
  private returnBy?: number;

  constructor(private readonly url: string) {
    this.dial();
  }

  private dial(): void {
    const socket = new WebSocket(this.url, { perMessageDeflate: false, handshakeTimeout: HANDSHAKE_TIMEOUT });
    const send = (message: object): void => socket.send(JSON.stringify({ jsonrpc: "2.0", ...message }));
    let cause = "it closed the connection";

    socket.on("upgrade", (response) => response.socket.unref());
    socket.on("open", () => send({ id: ATTACH, method: ATTACH, params: [this.name, this.returnBy !== undefined] }));
    socket.on("error", (error) => (cause = error.message));
    socket.on("close", (code) => {
      if (this.attached === socket) this.returnBy = Date.now() + RETURN_GRACE_MS;
      this.attached = undefined;
      const mayReturn = code === DROPPED && Date.now() < (this.returnBy ?? 0);
      if (mayReturn) setTimeout(() => this.dial(), REDIAL_PAUSE_MS).unref();
      else this.close(cause);
    });
    socket.on("message", (data) => {
      const message = JSON.parse(String(data));
      if (message.method !== undefined) this.serve(message, send);
      else if (message.id !== ATTACH) this.peer.settle(message);
      else if (message.error === undefined) {
        this.attached = socket;
        this.peer.resend();
      } else {
        cause = printable(String(message.error.message));
        socket.close();
      }
    });
  }

  private serve({ id, method, params }: Call, send: (message: object) => void): void {
    const handle = this.peer.builtIn(method);
    if (handle === undefined) return;
    const reply = (outcome: object): unknown => id !== undefined && send({ id, ...outcome });
    this.peer.serveOnce(id, handle, params).then(
      (result) => reply({ result }),
      ({ code, message, data }: PeerFailure) => reply({ error: { code, message, data } }),
    );
  }

  private close(cause: string): void {
    this.isClosed = true;
    clearInterval(this.keepAlive);
    this.peer.close(new NodeConnectionError(this.url, cause));
  }
}

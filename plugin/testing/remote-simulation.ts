import type { Socket } from "node:net";

import { WebSocket } from "ws";

import { Peer, CONTROL_PREFIX, type PeerFailure } from "../protocol/peer";
import { TheseusError } from "../protocol/errors";
import type { Simulation } from "../protocol/simulation";
import { printable } from "../protocol/terminal-text";

const HANDSHAKE_TIMEOUT = 10_000;

/** The connection to `hardhat node` could not be made, or ended while a call was open. */
export class NodeConnectionError extends TheseusError {
  constructor(url: string, cause: string) {
    super(`No connection to the node at ${printable(new URL(url).host)}: ${cause}. Is \`hardhat node\` running there?`);
  }
}

/**
 * The controls of a chain that `hardhat node` serves, on either of its ports. Responders stay in this process and the
 * node calls them. It connects on first use, and again after a loss; no call is repeated. While no call is open, it
 * does not keep the process alive.
 */
export function connectSimulation(wsUrl: string): Simulation {
  let peer: Peer | undefined;
  const methodOf =
    (name: string) =>
    async (...args: unknown[]) =>
      (peer ??= dial(wsUrl, () => (peer = undefined))).call(CONTROL_PREFIX + name, args);
  return new Proxy({} as Simulation, {
    // Without the exception for `then`, awaiting the simulation itself would call the node.
    get: (plain, name) =>
      typeof name === "symbol" || name === "then" || name in plain ? Reflect.get(plain, name) : methodOf(name),
  });
}

function dial(url: string, onClose: () => void): Peer {
  const socket = new WebSocket(url, { perMessageDeflate: false, handshakeTimeout: HANDSHAKE_TIMEOUT });
  const unsent: string[] = [];
  let tcp: Socket | undefined;
  let cause = "it closed the connection";

  const send = (message: object): void => {
    if (socket.readyState === WebSocket.CONNECTING) unsent.push(JSON.stringify(message));
    else socket.send(JSON.stringify(message));
  };
  const peer = new Peer({ send, onBusy: (isBusy) => (isBusy ? tcp?.ref() : tcp?.unref()) });

  socket.on("upgrade", (response) => (tcp = response.socket));
  socket.on("open", () => unsent.splice(0).forEach((text) => socket.send(text)));
  socket.on("error", (error) => (cause = error.message));
  socket.on("close", () => {
    onClose();
    peer.close(new NodeConnectionError(url, cause));
  });
  socket.on("message", (data) => {
    const message = JSON.parse(String(data));
    const { id, method, params } = message;
    if (method === undefined) return peer.settle(message);
    const handle = peer.builtIn(method);
    if (handle === undefined) return;
    const reply = (outcome: object): unknown => id !== undefined && send({ jsonrpc: "2.0", id, ...outcome });
    peer.serve(handle, params).then(
      (result) => reply({ result }),
      ({ code, message, data }: PeerFailure) => reply({ error: { code, message, data } }),
    );
  });
  return peer;
}

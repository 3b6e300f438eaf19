import type { OpenSocket } from "./socket";

/** The socket itself never keeps the process alive: the timer of a request in flight does. */
export const openNodeSocket: OpenSocket = (url) => {
  const { WebSocket } = require("ws") as typeof import("ws");
  const socket = new WebSocket(url, { closeTimeout: 0 } as object);
  socket.on("upgrade", (response) => response.socket.unref());
  return socket as unknown as globalThis.WebSocket;
};

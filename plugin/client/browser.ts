import { createClient, type TheseusClient, type TheseusClientOptions } from "./create-client";

export * from "./portable";

/** Makes a client for a web page, over the browser's own WebSocket. It connects on first use. */
export function createTheseusClient(options: TheseusClientOptions): TheseusClient {
  return createClient(options, (url) => new WebSocket(url));
}

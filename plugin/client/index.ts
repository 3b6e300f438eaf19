import { createClient, type TheseusClient, type TheseusClientOptions } from "./create-client";
import { openNodeSocket } from "./substrate/node-socket";

export { compileAgent, readAgent } from "../agents";
export * from "./portable";

/**
 * Makes a client for a dapp or a server. It connects on first use.
 *
 * @example
 * const theseus = createTheseusClient({ substrateUrl: "ws://127.0.0.1:9944" });
 * const { text } = await theseus.waitForCallback(oracle.write.ask(["Did it rain?"]));
 */
export function createTheseusClient(options: TheseusClientOptions): TheseusClient {
  return createClient(options, openNodeSocket);
}

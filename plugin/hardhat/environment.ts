import type { HardhatRuntimeEnvironment, Network } from "hardhat/types";

import type { TheseusHelpers } from "../testing/helpers";
import { EMBEDDED_NETWORK, isTheseusNetwork } from "./networks";
import { serveProvider } from "./provider-factory";
import type { Session } from "./session";
import { wrapViem } from "./viem";

/** Room for a few transactions and a whole wait of 5 minutes, so that a stuck test fails with the wait's reason. */
export const LIVE_TEST_TIMEOUT = 600_000;

// By network, since each task is given its own proxy of the environment.
const sessions = new WeakMap<Network, Session>();

/** Opens the session on first use. */
export function sessionOf(hre: HardhatRuntimeEnvironment): Session {
  const session = sessions.get(hre.network) ?? (require("./session") as typeof import("./session")).openSession(hre);
  sessions.set(hre.network, session);
  return session;
}

/** Adds `hre.theseus`, and on a Theseus network its provider and `hre.viem`. Nothing heavy loads until one is used. */
export function extendWithTheseus(hre: HardhatRuntimeEnvironment): void {
  const open = (): Session => sessionOf(hre);

  // Hardhat's lazyObject captures a stack trace on every read, which costs a tenth of a round trip.
  hre.theseus = new Proxy({} as TheseusHelpers, {
    get: (_, name) => (typeof name === "string" && name !== "then" ? Reflect.get(open().helpers, name) : undefined),
    // Without these, Object.keys and a spread would find no helpers.
    ownKeys: () => Reflect.ownKeys(open().helpers),
    getOwnPropertyDescriptor: (_, name) => Reflect.getOwnPropertyDescriptor(open().helpers, name),
  });
  if (!isTheseusNetwork(hre.network.config)) return;
  serveProvider(hre, open);
  hre.viem = wrapViem(hre);
  if (hre.network.name !== EMBEDDED_NETWORK)
    hre.config.mocha.timeout = hre.userConfig.mocha?.timeout ?? LIVE_TEST_TIMEOUT;
}

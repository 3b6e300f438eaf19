import { extendProvider } from "hardhat/config";
import type { HardhatRuntimeEnvironment, Network } from "hardhat/types";

import type { TheseusHelpers } from "../testing/helpers";
import { isTheseusNetwork } from "./networks";
import type { Session } from "./session";
import { wrapViem } from "./viem";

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
  });
  if (!isTheseusNetwork(hre.network.config)) return;
  // Registered this late because the mere presence of an extender changes how Hardhat Network prices transactions.
  extendProvider((provider, _config, name) => (name === hre.network.name ? open().serve(provider) : provider));
  hre.viem = wrapViem(hre);
}

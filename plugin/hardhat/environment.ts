import { extendProvider } from "hardhat/config";
import { lazyObject } from "hardhat/plugins";
import type { HardhatRuntimeEnvironment } from "hardhat/types";

import { isTheseusNetwork } from "./networks";
import type { Session } from "./session";
import { wrapViem } from "./viem";

/** Adds `hre.theseus`, and on a Theseus network its provider and `hre.viem`. Nothing heavy loads until one is used. */
export function extendWithTheseus(hre: HardhatRuntimeEnvironment): void {
  let session: Session | undefined;
  const open = (): Session => (session ??= (require("./session") as typeof import("./session")).openSession(hre));

  hre.theseus = lazyObject(() => open().helpers);
  if (!isTheseusNetwork(hre.network.config)) return;
  // Registered this late because the mere presence of an extender changes how Hardhat Network prices transactions.
  extendProvider((provider, _config, name) => (name === hre.network.name ? open().serve(provider) : provider));
  hre.viem = wrapViem(hre);
}

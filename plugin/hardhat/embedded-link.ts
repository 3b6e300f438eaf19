import type { HardhatRuntimeEnvironment } from "hardhat/types";

import { EmbeddedChain, EmbeddedProvider, EmbeddedSimulation } from "../chain";
import { chainOptionsOf } from "./chain-options";
import type { Link } from "./link";
import { once } from "./once";

export function linkEmbedded(hre: HardhatRuntimeEnvironment): Link {
  const chain = new EmbeddedChain(chainOptionsOf(hre));
  const simulation = new EmbeddedSimulation(chain);
  return {
    chain,
    backend: simulation,
    simulation,
    isSimulated: true,
    getSubstrate: once(() =>
      (require("./embedded-substrate") as typeof import("./embedded-substrate")).substrateOf(chain),
    ),
    hasEthereumRpc: () => true,
    serve: () => new EmbeddedProvider(chain),
    uploadCode: (blob) => simulation.uploadCode(blob),
  };
}

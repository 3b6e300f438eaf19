import type { EIP1193Provider, HardhatRuntimeEnvironment } from "hardhat/types";

import { EmbeddedChain, EmbeddedProvider, EmbeddedSimulation } from "../chain";
import { CHAIN_ID } from "../protocol/chain";
import { TheseusError } from "../protocol/errors";
import type { Connection } from "../testing/connection";
import { createHelpers, type TheseusHelpers } from "../testing/helpers";
import { loadCatalog } from "./catalog";
import { ChildCodeUploader } from "./child-code";
import { EMBEDDED_NETWORK } from "./networks";

/** This process's link to the selected Theseus network. */
export interface Session {
  helpers: TheseusHelpers;
  connection: Connection;
  /** Present when the chain runs in this process. */
  chain?: EmbeddedChain;
  /** Gives the provider to use, given the one that Hardhat made for the network's URL. */
  serve(http: EIP1193Provider): EIP1193Provider;
}

export class UnsupportedNetworkError extends TheseusError {}

export function openSession(hre: HardhatRuntimeEnvironment): Session {
  if (hre.network.name !== EMBEDDED_NETWORK) {
    throw new UnsupportedNetworkError(
      `hre.theseus cannot use the network ${hre.network.name}. Select ${EMBEDDED_NETWORK}, whose chain id is ${CHAIN_ID}.`,
    );
  }
  const chain = new EmbeddedChain(hre.config.theseus.embedded);
  const simulation = new EmbeddedSimulation(chain);
  const connection: Connection = {
    backend: simulation,
    simulation,
    isSimulated: true,
    getErrorAbi: async () => (await loadCatalog(hre.artifacts)).errorAbi,
    warn: warnOnce(),
  };
  return {
    helpers: createHelpers(connection, hre.config.paths.root, hre.viem),
    connection,
    chain,
    serve: () => new ChildCodeUploader(new EmbeddedProvider(chain), hre.artifacts, connection.backend),
  };
}

function warnOnce(): (message: string) => void {
  const shown = new Set<string>();
  return (message) => {
    if (!shown.has(message)) console.warn(`Warning: ${message}`);
    shown.add(message);
  };
}

import type { NetworkConfig } from "hardhat/types";

import { CHAIN_ID } from "../protocol/chain";

export const EMBEDDED_NETWORK = "theseus-embedded";
export const DEVNET_NETWORK = "theseus-devnet";
export const TESTNET_NETWORK = "theseus-testnet";

/** A network is a Theseus network when its resolved chain id is 40999, whatever its name. */
export function isTheseusNetwork(network: NetworkConfig): boolean {
  return network.chainId === CHAIN_ID;
}

/** Hardhat wants a URL for every network. This one stands for none, and is never dialled. */
export const NO_URL = "http://no-url.invalid";

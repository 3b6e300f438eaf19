import type { HardhatRuntimeEnvironment, HttpNetworkConfig, Network, NetworkConfig } from "hardhat/types";

import { CHAIN_ID } from "../protocol/chain";
import { isLoopbackUrl } from "../protocol/loopback";

export const EMBEDDED_NETWORK = "theseus-embedded";
export const DEVNET_NETWORK = "theseus-devnet";
export const TESTNET_NETWORK = "theseus-testnet";

/** A network is a Theseus network when its resolved chain id is 40999, whatever its name. */
export function isTheseusNetwork(network: NetworkConfig): boolean {
  return network.chainId === CHAIN_ID;
}

/** While a task's report has stdout to itself, Solidity's `console.log` on these networks goes to stderr. */
export const stdoutIsTaken = new WeakSet<Network>();

/** Hardhat wants a URL for every network. This one stands for none, and is never dialled. */
export const NO_URL = "http://no-url.invalid";

export interface Endpoints {
  ethereumUrl?: string;
  substrateUrl?: string;
}

/** The URLs of the selected Theseus network. The embedded chain has none. */
export function endpointsOf({ network, config }: HardhatRuntimeEnvironment): Endpoints {
  const { url } = network.config as HttpNetworkConfig;
  return {
    ethereumUrl: url === NO_URL ? undefined : url,
    substrateUrl: config.theseus.networks[network.name]?.substrateUrl,
  };
}

/** How to reach a node that has no Ethereum RPC. */
export function substrateOnlyAdvice(substrateUrl: string): string {
  return `Add theseus: { networks: { substrateOnly: { substrateUrl: "${substrateUrl}" } } } to the config, and pass --network substrateOnly.`;
}

/** Only a chain that is wholly on this machine can be simulated, or have development keys by default. */
export function isLocal(endpoints: Endpoints): boolean {
  return Object.values(endpoints).every((url) => url === undefined || isLoopbackUrl(url));
}

import { defaultHttpNetworkParams } from "hardhat/internal/core/config/default-config";
import type { HardhatConfig, HardhatUserConfig, HttpNetworkConfig } from "hardhat/types";

import type { ChainOptions } from "../chain";
import { GAS_PRICE } from "../chain/revive/fees";
import { AUTOMATIC_GAS, CHAIN_ID, DEVNET_ETH_URL } from "../protocol/chain";
import { DEVNET_NETWORK, EMBEDDED_NETWORK, NO_URL, TESTNET_NETWORK } from "./networks";

/** What Hardhat's own settings have no place for. */
export interface TheseusUserConfig {
  /** The embedded chain's options. */
  embedded?: ChainOptions;
  /** Whether `hardhat test` always prints what each consumer's callbacks cost, as under `--cost-report`. */
  costReport?: boolean;
}

export interface TheseusConfig {
  embedded: ChainOptions;
  costReport: boolean;
}

const BUILT_IN_NETWORKS: Record<string, Partial<HttpNetworkConfig>> = {
  [EMBEDDED_NETWORK]: { url: NO_URL, gas: AUTOMATIC_GAS, gasPrice: Number(GAS_PRICE) },
  [DEVNET_NETWORK]: { url: DEVNET_ETH_URL },
  [TESTNET_NETWORK]: { url: NO_URL },
};

export function resolveTheseusConfig(config: HardhatConfig, userConfig: Readonly<HardhatUserConfig>): void {
  if (userConfig.theseus !== undefined) {
    const { validateTheseusConfig } = require("./config-schema") as typeof import("./config-schema");
    validateTheseusConfig(userConfig.theseus);
  }
  config.theseus = {
    embedded: { ...userConfig.theseus?.embedded },
    costReport: userConfig.theseus?.costReport ?? false,
  };
  config.defaultNetwork = userConfig.defaultNetwork ?? EMBEDDED_NETWORK;

  for (const [name, defaults] of Object.entries(BUILT_IN_NETWORKS)) {
    config.networks[name] = {
      ...defaultHttpNetworkParams,
      ...defaults,
      ...(config.networks[name] as HttpNetworkConfig | undefined),
      chainId: CHAIN_ID,
    } as HttpNetworkConfig;
  }
  for (const network of Object.values(config.networks)) adoptIfTheseus(network as ForeignNetworkConfig);
}

/** With the keys that LayerZero's and Parity's plugins add, which is how Theseus's own projects name the chain. */
type ForeignNetworkConfig = HttpNetworkConfig & { eid?: number; polkadot?: unknown };

function adoptIfTheseus(network: ForeignNetworkConfig): void {
  if (network.eid === CHAIN_ID) network.chainId ??= CHAIN_ID;
  // Without this key Parity's plugin leaves the network's compile, test and node tasks alone.
  if (network.chainId === CHAIN_ID) delete network.polkadot;
}

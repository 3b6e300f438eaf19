import { defaultHttpNetworkParams } from "hardhat/internal/core/config/default-config";
import type { HardhatConfig, HardhatUserConfig, HttpNetworkConfig } from "hardhat/types";

import type { ChainOptions } from "../chain";
import { GAS_PRICE } from "../chain/revive/fees";
import {
  AUTOMATIC_GAS,
  CHAIN_ID,
  DEVNET_ETH_URL,
  DEVNET_SUBSTRATE_URL,
  TESTNET_SUBSTRATE_URL,
} from "../protocol/chain";
import { isLoopbackUrl } from "../protocol/loopback";
import type { ModelOptions } from "../testing/models/options";
import { DEVNET_NETWORK, EMBEDDED_NETWORK, NO_URL, TESTNET_NETWORK } from "./networks";

/** What Hardhat's own settings have no place for. */
export interface TheseusUserConfig {
  /** The embedded chain's options. */
  embedded?: Omit<ChainOptions, "host"> & {
    /** Private keys to use, funded, in place of the development accounts. */
    accounts?: string[];
  };
  /** Whether `hardhat test` always prints what each consumer's callbacks cost, as under `--cost-report`. */
  costReport?: boolean;
  /** The defaults of `hre.theseus.model()`, and the settings of `--models`. */
  models?: ModelOptions;
  /** By network name. A name that Hardhat's `networks` lacks makes a Theseus network with no Ethereum URL. */
  networks?: Record<string, SubstrateConfig>;
}

/** A network's Substrate side. */
export interface SubstrateConfig {
  /** `ws://…` or `wss://…`. */
  substrateUrl?: string;
  /**
   * Secret URIs. The first signs the Agents pallet's calls, and with no Ethereum URL each is a wallet of `hre.viem`.
   * Default: `THESEUS_SUBSTRATE_KEY`, or else on loopback the development accounts, `//Alice` to `//Ferdie`.
   */
  accounts?: string[];
}

export interface TheseusConfig {
  embedded: ChainOptions;
  costReport: boolean;
  models: ModelOptions;
  networks: Record<string, SubstrateConfig | undefined>;
}

const BUILT_IN_NETWORKS: Record<string, { url: string; substrateUrl?: string }> = {
  [EMBEDDED_NETWORK]: { url: NO_URL },
  [DEVNET_NETWORK]: { url: DEVNET_ETH_URL, substrateUrl: DEVNET_SUBSTRATE_URL },
  [TESTNET_NETWORK]: { url: NO_URL, substrateUrl: TESTNET_SUBSTRATE_URL },
};

/** Fixed figures stop Hardhat from running each transaction a second time, to price what needs no price. */
export const UNPRICED = { gas: AUTOMATIC_GAS, gasPrice: Number(GAS_PRICE) };

export function resolveTheseusConfig(config: HardhatConfig, userConfig: Readonly<HardhatUserConfig>): void {
  if (userConfig.theseus !== undefined) {
    const { validateTheseusConfig } = require("./config-schema") as typeof import("./config-schema");
    validateTheseusConfig(userConfig);
  }
  const { embedded, costReport = false, models = {}, networks = {} } = userConfig.theseus ?? {};
  const { accounts, ...chainOptions } = embedded ?? {};
  config.theseus = { embedded: chainOptions, costReport, models, networks: {} };
  config.defaultNetwork = userConfig.defaultNetwork ?? EMBEDDED_NETWORK;

  for (const name of Object.keys({ ...BUILT_IN_NETWORKS, ...networks })) {
    const given = config.networks[name] as HttpNetworkConfig | undefined;
    const defaults = BUILT_IN_NETWORKS[name] ?? { url: NO_URL };
    const url = given?.url ?? defaults.url;
    const pricing = url === NO_URL ? UNPRICED : {};
    config.networks[name] = {
      ...defaultHttpNetworkParams,
      ...pricing,
      ...(name === EMBEDDED_NETWORK && accounts && { accounts: accounts.map(normalizeKey) }),
      ...given,
      url,
      chainId: CHAIN_ID,
    } as HttpNetworkConfig;
    // A devnet that was moved to another machine has left this one's Substrate port behind.
    const defaultUrl = name === DEVNET_NETWORK && !isLoopbackUrl(url) ? undefined : defaults.substrateUrl;
    config.theseus.networks[name] = { ...networks[name], substrateUrl: networks[name]?.substrateUrl ?? defaultUrl };
  }
  for (const network of Object.values(config.networks)) adoptIfTheseus(network as ForeignNetworkConfig);
}

function normalizeKey(key: string): string {
  return `0x${key.trim().toLowerCase().replace(/^0x/, "")}`;
}

/** With the keys that LayerZero's and Parity's plugins add, which is how Theseus's own projects name the chain. */
type ForeignNetworkConfig = HttpNetworkConfig & { eid?: number; polkadot?: unknown };

function adoptIfTheseus(network: ForeignNetworkConfig): void {
  if (network.eid === CHAIN_ID) network.chainId ??= CHAIN_ID;
  // Without this key Parity's plugin leaves the network's compile, test and node tasks alone.
  if (network.chainId === CHAIN_ID) delete network.polkadot;
}

import type { HardhatConfig, HardhatUserConfig } from "hardhat/types";

import { CHAIN_ID } from "../protocol/chain";
import { EMBEDDED_NETWORK } from "./networks";

export function resolveTheseusConfig(config: HardhatConfig, userConfig: Readonly<HardhatUserConfig>): void {
  config.networks[EMBEDDED_NETWORK] = { ...config.networks.localhost, chainId: CHAIN_ID };
  config.defaultNetwork = userConfig.defaultNetwork ?? EMBEDDED_NETWORK;
}

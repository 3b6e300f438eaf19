import type { Chain } from "viem";

import { BLOCK_TIME_SECONDS, CHAIN_ID, DEVNET_ETH_URL } from "../protocol/chain";

/** Theseus, for viem. No public Ethereum RPC is known, so its URL is a local devnet's: give your transport its own. */
export const theseus = {
  id: CHAIN_ID,
  name: "Theseus",
  blockTime: BLOCK_TIME_SECONDS * 1000,
  nativeCurrency: { name: "Theseus", symbol: "THE", decimals: 18 },
  rpcUrls: { default: { http: [DEVNET_ETH_URL] } },
  testnet: true,
} as const satisfies Chain;

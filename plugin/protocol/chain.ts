export const CHAIN_ID = 40999;
export const SS58_PREFIX = 42;
export const BLOCK_TIME_SECONDS = 6;
/** Block numbers, and counts of blocks, are 32 bits wide. */
export const MAX_BLOCK_NUMBER = 2 ** 32 - 1;

/** THE has 12 decimals on the Substrate side, where its smallest unit is the planck. */
export const NATIVE_DECIMALS = 12;
export const PLANCK_PER_THE = 10n ** 12n;

/** Ethereum RPC shows THE with 18 decimals. */
export const WEI_PER_PLANCK = 10n ** 6n;

/**
 * As a transaction's gas limit, this asks a simulated chain for whatever the sender can afford. Hardhat estimates gas
 * for any network without a fixed figure, which would run every transaction twice.
 */
export const AUTOMATIC_GAS = Number.MAX_SAFE_INTEGER;

export const DEVNET_ETH_URL = "http://127.0.0.1:8545";
export const DEVNET_SUBSTRATE_URL = "ws://127.0.0.1:9944";
export const TESTNET_SUBSTRATE_URL = "wss://rpc.alpha-testnet.theseus.network";

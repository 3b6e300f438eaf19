export const CHAIN_ID = 40999;
export const SS58_PREFIX = 42;
export const BLOCK_TIME_SECONDS = 6;

/** THE has 12 decimals on the Substrate side, where its smallest unit is the planck. */
export const NATIVE_DECIMALS = 12;
export const PLANCK_PER_THE = 10n ** 12n;

/** Ethereum RPC shows THE with 18 decimals. */
export const WEI_PER_PLANCK = 10n ** 6n;

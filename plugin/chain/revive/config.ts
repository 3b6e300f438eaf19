import type { Weight } from "../../protocol/types";

// Theseus's own runtime configuration is not public. These are Polkadot Asset Hub's figures, with every amount scaled
// from 10 decimals to 12. Amounts are in planck. NativeToEthRatio is `WEI_PER_PLANCK`, AutoMap and AllowEVMBytecode
// are off, fees are burned, and transaction extensions weigh nothing.

export const REVIVE_PALLET_INDEX = 90;

export const EXISTENTIAL_DEPOSIT = 1_000_000_000n;

export const DEPOSIT_PER_ITEM = 200_000_000_000n;
export const DEPOSIT_PER_CHILD_TRIE_ITEM = 20_000_000_000n;
export const DEPOSIT_PER_BYTE = 10_000_000n;
/** The share of its code's deposit that each instance locks up again. */
export const CODE_HASH_LOCKUP_PERCENT = 30n;

export const MAX_BLOCK_WEIGHT: Weight = { refTime: 2_000_000_000_000n, proofSize: 10_485_760n };
export const NORMAL_DISPATCH_PERCENT = 75n;
export const AVERAGE_ON_INITIALIZE_PERCENT = 5n;
export const BASE_EXTRINSIC_WEIGHT: Weight = { refTime: 108_157_000n, proofSize: 0n };
/** The share of the largest extrinsic that an Ethereum transaction may weigh. */
export const MAX_ETH_EXTRINSIC_PERCENT = 50n;

/** RocksDB's: the ref_time of one read and of one write. */
export const DB_READ_REF_TIME = 25_000_000;
export const DB_WRITE_REF_TIME = 100_000_000;

/** `BlockRatioFee<P, Q>`: the fee for a picosecond is P / Q, which makes the base extrinsic a 200th of a cent. */
export const REF_TIME_FEE = { numerator: 10_000_000_000n, denominator: 200n * BASE_EXTRINSIC_WEIGHT.refTime };
export const FEE_PER_BYTE = 5_000_000n;
/** The fee multiplier is constant, at one over this: the floor of Asset Hub's adjusting one. */
export const FEE_MULTIPLIER_RECIPROCAL = 10n;
/** Units of fee, before the multiplier, in one unit of Ethereum gas. */
export const GAS_SCALE = 8_000_000n;

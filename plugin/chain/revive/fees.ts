import { WEI_PER_PLANCK } from "../../protocol/chain";
import type { Weight } from "../../protocol/types";
import * as config from "./config";
import { FEE_MULTIPLIER_RECIPROCAL, GAS_SCALE, MAX_BLOCK_WEIGHT } from "./config";
import type { Cost } from "./weights";
import { toCost } from "./weights";

// Fees are reckoned in "units": planck before the fee multiplier. A gas is `GAS_SCALE` units.

export const U64_MAX = 2n ** 64n - 1n;

export const PLANCK_PER_GAS = GAS_SCALE / FEE_MULTIPLIER_RECIPROCAL;
/** In wei. There are no tips, so every transaction pays this. */
export const GAS_PRICE = PLANCK_PER_GAS * WEI_PER_PLANCK;

/** Substrate's fixed-point numbers have 18 decimals. Where they round decides the last planck of fees and refunds. */
export const FIXED_ONE = 10n ** 18n;

/** To the nearest, and down on a tie. */
export function fixedRatio(numerator: bigint, denominator: bigint): bigint {
  return (numerator * FIXED_ONE + (denominator - 1n) / 2n) / denominator;
}

export function fixedTimes(fixed: bigint, amount: bigint): bigint {
  return (fixed * amount) / FIXED_ONE;
}

export function divideUp(dividend: bigint, divisor: bigint): bigint {
  return (dividend + divisor - 1n) / divisor;
}

export function min(a: bigint, b: bigint): bigint {
  return a < b ? a : b;
}

export function max(a: bigint, b: bigint): bigint {
  return a > b ? a : b;
}

const REF_TIME_RATE = fixedRatio(config.REF_TIME_FEE.numerator, config.REF_TIME_FEE.denominator);
// A block full of proof costs as much as a block full of computation.
const PROOF_SIZE_RATE = fixedTimes(REF_TIME_RATE, fixedRatio(MAX_BLOCK_WEIGHT.refTime, MAX_BLOCK_WEIGHT.proofSize));

/** Only the dearer dimension is paid for. */
export function weightToUnits({ refTime, proofSize }: Cost): bigint {
  return max(REF_TIME_RATE * BigInt(refTime), PROOF_SIZE_RATE * BigInt(proofSize)) / FIXED_ONE;
}

export function weightToAverageUnits({ refTime, proofSize }: Cost): bigint {
  return fixedTimes(REF_TIME_RATE, BigInt(refTime)) / 2n + fixedTimes(PROOF_SIZE_RATE, BigInt(proofSize)) / 2n;
}

/** The most weight that `units` pay for. */
export function unitsToWeight(units: bigint): Cost {
  const ceiling = (units + 1n) * FIXED_ONE - 1n;
  return toCost({ refTime: ceiling / REF_TIME_RATE, proofSize: ceiling / PROOF_SIZE_RATE });
}

export function planckToUnits(planck: bigint): bigint {
  return planck * FEE_MULTIPLIER_RECIPROCAL;
}

export function unitsToPlanck(units: bigint): bigint {
  return units / FEE_MULTIPLIER_RECIPROCAL;
}

export function unitsToGas(units: bigint): bigint {
  return divideUp(units, GAS_SCALE);
}

const BASE_FEE = weightToUnits(toCost(config.BASE_EXTRINSIC_WEIGHT));

/** The part of an extrinsic's fee, in planck, that does not depend on its weight. */
export function fixedFee(extrinsicLength: number): bigint {
  return BASE_FEE + config.FEE_PER_BYTE * BigInt(extrinsicLength);
}

/** In planck. */
export function extrinsicFee(extrinsicLength: number, weight: Cost): bigint {
  return fixedFee(extrinsicLength) + unitsToPlanck(weightToUnits(weight));
}

function eachDimension(compute: (dimension: keyof Weight) => bigint): Weight {
  return { refTime: compute("refTime"), proofSize: compute("proofSize") };
}

export const MAX_EXTRINSIC_WEIGHT = eachDimension(
  (dimension) =>
    (MAX_BLOCK_WEIGHT[dimension] * (config.NORMAL_DISPATCH_PERCENT - config.AVERAGE_ON_INITIALIZE_PERCENT)) / 100n -
    config.BASE_EXTRINSIC_WEIGHT[dimension],
);

/** No amount of gas buys an Ethereum transaction more than this. */
export const MAX_ETH_WEIGHT = eachDimension(
  (dimension) => (MAX_EXTRINSIC_WEIGHT[dimension] * config.MAX_ETH_EXTRINSIC_PERCENT) / 100n,
);

import { GAS_SCALE } from "./config";
import { expectPalletError } from "./errors";
import { MAX_ETH_WEIGHT, min, weightToUnits } from "./fees";
import type { EthResult, GasEstimate } from "./types";
import { toCost } from "./weights";

/** A dry run. Unless it `dependsOnGas`, it goes the same way under any limit from `gasRequired` up to its own. */
export interface Trial {
  result: EthResult;
  dependsOnGas: boolean;
}

/** Throws if the transaction cannot have that much gas, or that little. */
type Attempt = (gas: bigint) => Trial;

const FULL_WEIGHT_GAS = weightToUnits(toCost(MAX_ETH_WEIGHT)) / GAS_SCALE;

/** The very figure that the pallet gives. It starts from the gas for a transaction's full weight, if that is enough. */
export function estimateGas(attempt: Attempt, limit: bigint): GasEstimate {
  const modest = ifSuccessful(attempt, FULL_WEIGHT_GAS);
  if (modest === undefined) return narrow(attempt, attempt(limit), limit);
  const ample = modest.result.gasRequired < FULL_WEIGHT_GAS ? undefined : ifSuccessful(attempt, limit);
  return ample === undefined ? narrow(attempt, modest, FULL_WEIGHT_GAS) : narrow(attempt, ample, limit);
}

/** Works out where the search ends if every step succeeds, and runs the steps only if that figure falls short. */
function narrow(attempt: Attempt, { result, dependsOnGas }: Trial, enough: bigint): GasEstimate {
  if (result.outcome.status !== "success") return { ...result, gas: result.gasRequired };
  const suffices = (gas: bigint): boolean => ifSuccessful(attempt, gas) !== undefined;
  const lowest = search(result.gasRequired, enough, () => true);
  return { ...result, gas: !dependsOnGas || suffices(lowest) ? lowest : search(result.gasRequired, enough, suffices) };
}

/** The pallet's binary search, which stops within 1.5% and never tries more than twice its lower bound. */
function search(low: bigint, high: bigint, suffices: (gas: bigint) => boolean): bigint {
  while (low + 1n < high && ((high - low) * 1000n) / high > 15n) {
    const middle = min((low + high) / 2n, low * 2n);
    if (suffices(middle)) high = middle;
    else low = middle;
  }
  return high;
}

function ifSuccessful(attempt: Attempt, gas: bigint): Trial | undefined {
  try {
    const trial = attempt(gas);
    return trial.result.outcome.status === "success" ? trial : undefined;
  } catch (error) {
    expectPalletError(error);
    return undefined;
  }
}

import { PalletError } from "../ledger/pallet-error";
import { PrecompileRevert } from "../revive";

/** Turns a pallet's refusal into a revert with a reason, which a calling contract can catch and read. */
export function revertingOnRefusal<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof PalletError ? new PrecompileRevert(`${error.error}: ${error.detail}`) : error;
  }
}

import { NO_BYTES } from "../bytes";
import { expectPalletError, ShortfallError } from "./errors";
import type { Outcome } from "./types";

export const EMPTY_SUCCESS: Outcome = { status: "success", data: NO_BYTES };

/** The outcome for a thrown `PalletError`. Anything else is thrown on. */
export function halt(thrown: unknown): Outcome {
  const { pallet, error, detail } = expectPalletError(thrown);
  const outcome = { status: "halt", pallet, error, detail } as const;
  return thrown instanceof ShortfallError ? { ...outcome, shortfall: thrown.shortfall } : outcome;
}

import { AGENTS_PALLET_ACCOUNT } from "../../protocol/assumptions";
import type { AccountId } from "../../protocol/types";
import { EXISTENTIAL_DEPOSIT } from "../revive/config";
import type { TheseusEnvironment } from "./environment";

/**
 * Pays out wei that the pallet holds for a callback. It runs while a block is built, so it must not fail: a recipient
 * with no account is given one, which the pallet's own funds may not cover.
 */
export function releaseValue({ balances, revive }: TheseusEnvironment, to: AccountId, value: bigint): void {
  if (value === 0n) return;
  if (!balances.exists(to)) balances.mint(to, EXISTENTIAL_DEPOSIT);
  revive.transferValue(AGENTS_PALLET_ACCOUNT, to, value);
}

import { z } from "zod";

import type { Address } from "../../protocol/types";
import { fromHex } from "../bytes";
import type { Revive } from "../revive";
import { address, bytes, count, hash, quantity } from "./params";

const storage = z.record(hash, hash);

const accountOverride = z
  .strictObject({
    balance: quantity.nullish(),
    nonce: count.nullish(),
    code: bytes.nullish(),
    state: storage.nullish(),
    stateDiff: storage.nullish(),
  })
  .refine(({ state, stateDiff }) => !(state && stateDiff), "expected state or stateDiff, not both");

export const stateOverrides = z.record(address, accountOverride).optional();

/** The caller undoes them. */
export function applyOverrides(revive: Revive, overrides: z.output<typeof stateOverrides>): void {
  if (overrides === undefined) return;
  for (const [key, override] of Object.entries(overrides)) {
    const account = key as Address;
    const { balance, nonce, code, state, stateDiff } = override ?? {};
    if (balance != null) revive.setBalance(account, balance);
    if (nonce != null) revive.setNonce(account, nonce);
    if (code != null) revive.setCode(account, code);
    if (state != null) revive.clearStorage(account);
    for (const [slot, word] of Object.entries(state ?? stateDiff ?? {})) {
      revive.setStorageAt(account, fromHex(slot as Address), fromHex(word as Address));
    }
  }
}

import { formatThe } from "../../protocol/amounts";
import type { AccountId } from "../../protocol/types";
import { PalletError } from "../ledger/pallet-error";
import type { Cell } from "../ledger/state";
import type { TheseusEnvironment } from "./environment";

/** The THE that is away on other chains, in planck. It still counts as issued. A method that throws changes nothing. */
export class LockedThe {
  private readonly total: Cell<bigint>;

  constructor(private readonly env: TheseusEnvironment) {
    this.total = env.state.cell(0n);
  }

  lock(from: AccountId, amount: bigint): void {
    this.env.balances.withdraw(from, amount);
    this.total.set(this.total.get() + amount);
  }

  unlock(to: AccountId, amount: bigint): void {
    const locked = this.total.get();
    if (amount > locked) {
      const detail = `${formatThe(locked)} is locked, not ${formatThe(amount)}. Only THE that has left can return: lock it first.`;
      throw new PalletError("Bridge", "InsufficientLocked", detail);
    }
    this.env.balances.deposit(to, amount);
    this.total.set(locked - amount);
  }
}

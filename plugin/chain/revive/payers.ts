import type { AccountId } from "../../protocol/types";
import type { Balances } from "../ledger/balances";
import { KEEP_ALIVE } from "../ledger/balances";
import type { Cell } from "../ledger/state";
import { expectPalletError, figure, reviveError, ShortfallError } from "./errors";

export type HoldReason = "CodeUploadDepositReserve" | "StorageDepositReserve";

/** Where a transaction's deposits come from, and where its refunds go. Amounts are in planck. */
export abstract class Payer {
  constructor(protected readonly balances: Balances) {}

  abstract pay(to: AccountId, amount: bigint): void;

  protected abstract collect(from: AccountId, amount: bigint): void;

  /** Pays a deposit, which stays on hold in `holder`'s account. */
  deposit(reason: HoldReason, holder: AccountId, amount: bigint): void {
    this.pay(holder, amount);
    this.balances.hold(reason, holder, amount);
  }

  refund(reason: HoldReason, holder: AccountId, amount: bigint): void {
    try {
      this.balances.release(reason, holder, amount);
      this.collect(holder, amount);
    } catch (error) {
      throw reviveError("StorageRefundNotEnoughFunds", expectPalletError(error).detail);
    }
  }
}

/** A Substrate origin pays from its free balance. */
export class AccountPayer extends Payer {
  constructor(
    balances: Balances,
    private readonly account: AccountId,
  ) {
    super(balances);
  }

  pay(to: AccountId, amount: bigint): void {
    const allowed = this.balances.spendable(this.account);
    if (amount > allowed) throw cannotPay(amount, allowed, `${this.account} can spend`, "Fund that account.");
    this.balances.withdraw(this.account, amount, KEEP_ALIVE);
    this.balances.deposit(to, amount);
  }

  protected collect(from: AccountId, amount: bigint): void {
    this.balances.withdraw(from, amount);
    this.balances.deposit(this.account, amount);
  }
}

/** An Ethereum transaction pays from the credit that its gas bought. */
export class GasPayer extends Payer {
  constructor(
    balances: Balances,
    private readonly credit: Cell<bigint>,
  ) {
    super(balances);
  }

  pay(to: AccountId, amount: bigint): void {
    const allowed = this.credit.get();
    if (amount > allowed) throw cannotPay(amount, allowed, "the transaction's gas leaves", "Raise its gas limit.");
    this.credit.set(allowed - amount);
    this.balances.deposit(to, amount);
  }

  protected collect(from: AccountId, amount: bigint): void {
    this.balances.withdraw(from, amount);
    this.credit.set(this.credit.get() + amount);
  }
}

function cannotPay(needed: bigint, allowed: bigint, source: string, advice: string): ShortfallError {
  const detail = `A deposit of ${figure(needed)} planck is due, and ${source} only ${figure(allowed)}. ${advice}`;
  return new ShortfallError("StorageDepositNotEnoughFunds", detail, { resource: "deposit", needed, allowed });
}

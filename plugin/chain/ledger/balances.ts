import type { AccountId } from "../../protocol/types";
import { EXISTENTIAL_DEPOSIT } from "../revive/config";
import type { EventLog } from "./events";
import { PalletError } from "./pallet-error";
import type { Cell, State, Table } from "./state";

export interface Account {
  readonly nonce: number;
  readonly free: bigint;
  /** The sum of its holds. */
  readonly reserved: bigint;
  /** Set for a contract, which may not be reaped. */
  readonly isPinned: boolean;
}

export interface Preservation {
  /** Whether the payer must be left with the existential deposit. */
  keepAlive: boolean;
}

const NO_ACCOUNT: Account = { nonce: 0, free: 0n, reserved: 0n, isPinned: false };
export const KEEP_ALIVE: Preservation = { keepAlive: true };
export const ALLOW_DEATH: Preservation = { keepAlive: false };

/**
 * Accounts as frame-system and pallet-balances keep them, in planck. An account whose free balance falls below the
 * existential deposit is removed, nonce and all. A method that throws has changed nothing.
 */
export class Balances {
  private readonly accounts: Table<AccountId, Account>;
  private readonly holds: Table<string, bigint>;
  private readonly issuance: Cell<bigint>;

  constructor(
    state: State,
    private readonly events: EventLog,
  ) {
    this.accounts = state.table();
    this.holds = state.table();
    this.issuance = state.cell(0n);
  }

  account(id: AccountId): Account | undefined {
    return this.accounts.get(id);
  }

  accountIds(): AccountId[] {
    return Array.from(this.accounts.entries(), ([id]) => id);
  }

  exists(id: AccountId): boolean {
    return this.accounts.has(id);
  }

  free(id: AccountId): bigint {
    return this.read(id).free;
  }

  /** The most that can leave the account. */
  spendable(id: AccountId, { keepAlive }: Preservation = KEEP_ALIVE): bigint {
    const { free, reserved, isPinned } = this.read(id);
    if (!keepAlive && !isPinned && reserved === 0n) return free;
    return free > EXISTENTIAL_DEPOSIT ? free - EXISTENTIAL_DEPOSIT : 0n;
  }

  totalIssuance(): bigint {
    return this.issuance.get();
  }

  nonce(id: AccountId): number {
    return this.read(id).nonce;
  }

  incrementNonce(id: AccountId): void {
    this.setNonce(id, this.nonce(id) + 1);
  }

  setNonce(id: AccountId, nonce: number): void {
    const { free, reserved, isPinned } = this.read(id);
    this.accounts.set(id, { nonce, free, reserved, isPinned });
  }

  setPinned(id: AccountId, isPinned: boolean): void {
    this.accounts.set(id, { ...this.read(id), isPinned });
  }

  /** Mints or burns the difference, with no checks and no events: for genesis and development methods. */
  setFree(id: AccountId, free: bigint): void {
    this.adjustIssuance(free - this.free(id));
    const account = { ...this.read(id), free };
    this.accounts.set(id, free === 0n && account.reserved === 0n && !account.isPinned ? undefined : account);
  }

  transfer(from: AccountId, to: AccountId, amount: bigint, preservation: Preservation): void {
    if (amount === 0n) return;
    this.assertCanPay(from, amount, preservation);
    this.assertCanReceive(to, amount);
    if (from === to) return;
    this.change(from, -amount, 0n);
    this.change(to, amount, 0n);
    this.emit("Balances", "Transfer", { from, to, amount });
  }

  mint(to: AccountId, amount: bigint): void {
    this.deposit(to, amount);
    this.adjustIssuance(amount);
  }

  burn(from: AccountId, amount: bigint, preservation: Preservation = KEEP_ALIVE): void {
    this.withdraw(from, amount, preservation);
    this.adjustIssuance(-amount);
  }

  /** Takes funds that still count as issued, until they are deposited again or taken off with `adjustIssuance`. */
  withdraw(from: AccountId, amount: bigint, preservation: Preservation = KEEP_ALIVE): void {
    if (amount === 0n) return;
    this.assertCanPay(from, amount, preservation);
    this.change(from, -amount, 0n);
  }

  /** The reverse of `withdraw`. */
  deposit(to: AccountId, amount: bigint): void {
    if (amount === 0n) return;
    this.assertCanReceive(to, amount);
    this.change(to, amount, 0n);
  }

  adjustIssuance(difference: bigint): void {
    this.issuance.set(this.issuance.get() + difference);
  }

  held(reason: string, id: AccountId): bigint {
    return this.holds.get(reason + id) ?? 0n;
  }

  hold(reason: string, id: AccountId, amount: bigint): void {
    this.assertCanPay(id, amount, KEEP_ALIVE, "FundsUnavailable");
    this.changeHold(reason, id, amount);
  }

  release(reason: string, id: AccountId, amount: bigint): void {
    const held = this.held(reason, id);
    if (amount > held) {
      throw new PalletError("Token", "FundsUnavailable", `${id} has ${held} planck on hold, not ${amount}.`);
    }
    this.changeHold(reason, id, -amount);
  }

  private changeHold(reason: string, id: AccountId, difference: bigint): void {
    if (difference === 0n) return;
    this.holds.set(reason + id, this.held(reason, id) + difference || undefined);
    this.change(id, -difference, difference);
  }

  private read(id: AccountId): Account {
    return this.accounts.get(id) ?? NO_ACCOUNT;
  }

  private change(id: AccountId, freeDifference: bigint, reservedDifference: bigint): void {
    const before = this.read(id);
    const free = before.free + freeDifference;
    const reserved = before.reserved + reservedDifference;
    if (free < EXISTENTIAL_DEPOSIT && reserved === 0n) return this.reap(id, free);
    this.accounts.set(id, { nonce: before.nonce, free, reserved, isPinned: before.isPinned });
    if (before.free === 0n) {
      this.emit("System", "NewAccount", { account: id });
      this.emit("Balances", "Endowed", { account: id, free_balance: free });
    }
  }

  private reap(id: AccountId, dust: bigint): void {
    this.accounts.delete(id);
    this.emit("System", "KilledAccount", { account: id });
    if (dust === 0n) return;
    this.adjustIssuance(-dust);
    this.emit("Balances", "DustLost", { account: id, amount: dust });
  }

  private assertCanPay(id: AccountId, amount: bigint, preservation: Preservation, name?: string): void {
    const spendable = this.spendable(id, preservation);
    if (amount <= spendable) return;
    const free = this.free(id);
    if (amount > free) {
      throw new PalletError(
        "Token",
        "FundsUnavailable",
        `${id} has ${free} planck and needs ${amount}. Fund it first.`,
      );
    }
    throw new PalletError(
      "Token",
      name ?? (amount > this.spendable(id, ALLOW_DEATH) ? "Frozen" : "NotExpendable"),
      `${id} can spend ${spendable} planck, not ${amount}: it must keep the existential deposit of ${EXISTENTIAL_DEPOSIT}.`,
    );
  }

  private assertCanReceive(id: AccountId, amount: bigint): void {
    if (this.free(id) + amount >= EXISTENTIAL_DEPOSIT) return;
    throw new PalletError(
      "Token",
      "BelowMinimum",
      `${amount} planck is too little to create the account ${id}. Send at least the existential deposit of ${EXISTENTIAL_DEPOSIT}.`,
    );
  }

  private emit(pallet: string, name: string, fields: Record<string, unknown>): void {
    this.events.push({ pallet, name, fields });
  }
}

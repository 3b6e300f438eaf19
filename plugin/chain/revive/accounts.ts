import { accountIdToAddress, addressToAccountId, isEthDerived } from "../../protocol/account-id";
import { WEI_PER_PLANCK } from "../../protocol/chain";
import type { AccountId, Address } from "../../protocol/types";
import { fromHex } from "../bytes";
import type { Balances, Preservation } from "../ledger/balances";
import { KEEP_ALIVE } from "../ledger/balances";
import type { State, Table } from "../ledger/state";
import { DEPOSIT_PER_BYTE, DEPOSIT_PER_ITEM, EXISTENTIAL_DEPOSIT } from "./config";
import { expectPalletError, figure, reviveError } from "./errors";
import { Memo } from "../../protocol/memo";

/** An account under each of its names. */
export interface Actor {
  readonly account: AccountId;
  readonly address: Address;
  readonly addressBytes: Uint8Array;
  readonly isEthDerived: boolean;
}

const MAPPING_HOLD = "AddressMapping";
const MAPPING_DEPOSIT = DEPOSIT_PER_ITEM + (20n + 32n) * DEPOSIT_PER_BYTE;
const MAX_VALUE = 2n ** 128n * WEI_PER_PLANCK - 1n;

const actors = new Memo<AccountId | Address, Actor>(10_000);

function describeAccount(account: AccountId): Actor {
  const address = accountIdToAddress(account);
  return { account, address, addressBytes: fromHex(address), isEthDerived: isEthDerived(account) };
}

export function actorOf(account: AccountId): Actor {
  return actors.get(account, describeAccount);
}

/** The account that an address has unless another is mapped to it. Contracts and Ethereum signers have no other. */
export function fallbackActor(address: Address): Actor {
  return actors.get(address, () => describeAccount(addressToAccountId(address)));
}

/** The pallet's own account, `modlpy/reviv`, which holds the deposits for code. */
export const PALLET_ACTOR = actorOf(`0x${Buffer.from("modlpy/reviv").toString("hex").padEnd(64, "0")}`);

export function hasDust(value: bigint): boolean {
  return value % WEI_PER_PLANCK !== 0n;
}

export function assertValueFits(value: bigint): void {
  if (value <= MAX_VALUE) return;
  throw reviveError("BalanceConversionFailed", `${value} wei is more than an account can hold, which is ${MAX_VALUE}.`);
}

/** Accounts as contracts see them: by address, and in wei. What is less than a planck is kept here as dust. */
export class Accounts {
  private readonly mapped: Table<Address, Actor>;
  private readonly dust: Table<Address, bigint>;

  constructor(
    private readonly state: State,
    private readonly balances: Balances,
  ) {
    this.mapped = state.table();
    this.dust = state.table();
  }

  at(address: Address): Actor {
    return this.mapped.get(address) ?? fallbackActor(address);
  }

  mappedAddresses(): Address[] {
    return Array.from(this.mapped.values(), ({ address }) => address);
  }

  isMapped(actor: Actor): boolean {
    return actor.isEthDerived || this.mapped.has(actor.address);
  }

  map(actor: Actor, isFree: boolean): void {
    if (this.isMapped(actor)) {
      throw reviveError("AccountAlreadyMapped", `The account ${actor.account} is already mapped to ${actor.address}.`);
    }
    if (!isFree) this.balances.hold(MAPPING_HOLD, actor.account, MAPPING_DEPOSIT);
    this.mapped.set(actor.address, actor);
  }

  unmap({ account, address }: Actor): void {
    this.mapped.delete(address);
    this.balances.release(MAPPING_HOLD, account, this.balances.held(MAPPING_HOLD, account));
  }

  /** By default it leaves out the existential deposit. It always leaves out holds. */
  balance({ account, address }: Actor, preservation: Preservation = KEEP_ALIVE): bigint {
    return this.balances.spendable(account, preservation) * WEI_PER_PLANCK + this.dustAt(address);
  }

  setBalance({ account, address }: Actor, value: bigint): void {
    assertValueFits(value);
    this.balances.setFree(account, EXISTENTIAL_DEPOSIT + value / WEI_PER_PLANCK);
    this.setDust(address, value % WEI_PER_PLANCK);
  }

  clearDust(address: Address): void {
    this.setDust(address, 0n);
  }

  /** It does not create `to` unless `value` reaches the existential deposit. */
  transfer(from: Actor, to: Actor, value: bigint, preservation: Preservation): void {
    const balance = this.balance(from, preservation);
    if (value > balance) {
      const detail = `${from.address} has ${figure(balance)} wei to spend and tried to send ${figure(value)}. Fund it first.`;
      throw reviveError("TransferFailed", detail);
    }
    if (from.account === to.account) return;
    try {
      this.state.atomically(() => this.move(from, to, value, preservation));
    } catch (error) {
      throw reviveError("TransferFailed", expectPalletError(error).detail);
    }
  }

  private move(from: Actor, to: Actor, value: bigint, preservation: Preservation): void {
    const dust = value % WEI_PER_PLANCK;
    const mustBorrow = this.dustAt(from.address) < dust;
    if (mustBorrow) this.balances.burn(from.account, 1n);
    this.balances.transfer(from.account, to.account, value / WEI_PER_PLANCK, preservation);
    if (dust === 0n) return;
    this.setDust(from.address, this.dustAt(from.address) - dust + (mustBorrow ? WEI_PER_PLANCK : 0n));
    const received = this.dustAt(to.address) + dust;
    if (received >= WEI_PER_PLANCK) this.balances.mint(to.account, 1n);
    this.setDust(to.address, received % WEI_PER_PLANCK);
  }

  private dustAt(address: Address): bigint {
    return this.dust.get(address) ?? 0n;
  }

  private setDust(address: Address, dust: bigint): void {
    this.dust.set(address, dust || undefined);
  }
}

import type { AccountId, Address } from "../../protocol/types";
import { PalletError } from "../ledger/pallet-error";
import type { State, Table } from "../ledger/state";

/** Balances are 128 bits wide in pallet-assets. */
const MAX_SUPPLY = 2n ** 128n - 1n;

export interface AssetMetadata {
  readonly name: string;
  readonly symbol: string;
  readonly decimals: number;
}

export interface Asset extends AssetMetadata {
  readonly id: bigint;
  readonly supply: bigint;
  /** The contract that stands for it. */
  readonly erc20?: Address;
}

/** The ledger of bridged tokens, with pallet-assets' names for its errors. A method that throws changes nothing. */
export class ForeignAssets {
  private readonly assets: Table<bigint, Asset>;
  private readonly balances: Table<string, bigint>;
  private readonly allowances: Table<string, bigint>;
  private readonly idsByErc20: Table<Address, bigint>;

  constructor(state: State) {
    this.assets = state.table();
    this.balances = state.table();
    this.allowances = state.table();
    this.idsByErc20 = state.table();
  }

  find(id: bigint): Asset | undefined {
    return this.assets.get(id);
  }

  get(id: bigint): Asset {
    const asset = this.find(id);
    if (asset === undefined) throw assetsError("Unknown", `There is no asset ${id}. Create it first.`);
    return asset;
  }

  /** In order of id. */
  all(): Asset[] {
    return [...this.assets.values()].sort((first, second) => Number(first.id - second.id));
  }

  idOf(erc20: Address): bigint {
    const id = this.idsByErc20.get(erc20);
    if (id === undefined) throw assetsError("Unknown", `${erc20} stands for no asset. Register it first.`);
    return id;
  }

  balance(id: bigint, account: AccountId): bigint {
    return this.balances.get(id + account) ?? 0n;
  }

  allowance(id: bigint, owner: AccountId, spender: AccountId): bigint {
    return this.allowances.get(id + owner + spender) ?? 0n;
  }

  create(id: bigint, { name, symbol, decimals }: AssetMetadata): void {
    if (this.assets.has(id)) throw assetsError("InUse", `Asset ${id} already exists. Use another id.`);
    this.assets.set(id, { id, name, symbol, decimals, supply: 0n });
  }

  /** An asset has one contract, and a contract one asset. */
  registerErc20(id: bigint, erc20: Address): void {
    const asset = this.get(id);
    const taken = asset.erc20 === undefined ? this.idsByErc20.get(erc20) : id;
    if (taken !== undefined) throw assetsError("InUse", `${this.get(taken).erc20} already stands for asset ${taken}.`);
    this.assets.set(id, { ...asset, erc20 });
    this.idsByErc20.set(erc20, id);
  }

  mint(id: bigint, to: AccountId, amount: bigint): void {
    const asset = this.get(id);
    const room = MAX_SUPPLY - asset.supply;
    if (amount > room) throw assetsError("Overflow", `The supply of asset ${id} can grow by ${room}, not ${amount}.`);
    this.credit(id, to, amount);
    this.assets.set(id, { ...asset, supply: asset.supply + amount });
  }

  burn(id: bigint, from: AccountId, amount: bigint): void {
    const asset = this.get(id);
    this.debit(id, from, amount);
    this.assets.set(id, { ...asset, supply: asset.supply - amount });
  }

  transfer(id: bigint, from: AccountId, to: AccountId, amount: bigint): void {
    this.get(id);
    this.debit(id, from, amount);
    this.credit(id, to, amount);
  }

  /** Replaces the allowance, as an ERC-20 does. */
  approve(id: bigint, owner: AccountId, spender: AccountId, amount: bigint): void {
    this.get(id);
    this.allowances.set(id + owner + spender, amount || undefined);
  }

  transferFrom(id: bigint, owner: AccountId, spender: AccountId, to: AccountId, amount: bigint): void {
    this.get(id);
    const allowance = this.allowance(id, owner, spender);
    if (amount > allowance) {
      const detail = `${spender} may move ${allowance} of asset ${id} for ${owner}, not ${amount}. Approve more first.`;
      throw assetsError("Unapproved", detail);
    }
    this.transfer(id, owner, to, amount);
    this.approve(id, owner, spender, allowance - amount);
  }

  private debit(id: bigint, account: AccountId, amount: bigint): void {
    const balance = this.balance(id, account);
    if (amount > balance) throw assetsError("BalanceLow", `${account} has ${balance} of asset ${id}, not ${amount}.`);
    this.credit(id, account, -amount);
  }

  private credit(id: bigint, account: AccountId, amount: bigint): void {
    this.balances.set(id + account, this.balance(id, account) + amount || undefined);
  }
}

function assetsError(name: string, detail: string): PalletError {
  return new PalletError("Assets", name, detail);
}

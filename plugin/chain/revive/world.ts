import type { Address, Hex } from "../../protocol/types";
import { fromHex, keccak256, NO_BYTES, toHex } from "../bytes";
import type { Table } from "../ledger/state";
import { Accounts, PALLET_ACTOR } from "./accounts";
import { CodeStore } from "./code";
import { EXISTENTIAL_DEPOSIT } from "./config";
import type { Contract } from "./contract";
import { BUILT_IN_PRECOMPILES } from "./precompiles";
import type { PrecompileCall } from "./precompiles/context";
import type { Precompile, ReviveEnvironment } from "./types";

/** EVM code that reverts. */
const PRECOMPILE_CODE = fromHex("0x60006000fd");
const ZERO_HASH: Hex = `0x${"00".repeat(32)}`;

/** The pallet's state, which outlives any one transaction. */
export class World {
  readonly accounts: Accounts;
  readonly codes: CodeStore;
  readonly contracts: Table<Address, Contract>;
  readonly immutables: Table<Address, Uint8Array>;

  constructor(readonly env: ReviveEnvironment) {
    const { state, balances } = env;
    this.accounts = new Accounts(state, balances);
    this.codes = new CodeStore(state, balances);
    this.contracts = state.table();
    this.immutables = state.table();
    if (!balances.exists(PALLET_ACTOR.account)) balances.setFree(PALLET_ACTOR.account, EXISTENTIAL_DEPOSIT);
  }

  precompileAt(address: Address): Precompile<PrecompileCall> | undefined {
    return BUILT_IN_PRECOMPILES.get(address) ?? this.env.precompiles.get(address);
  }

  codeAt(address: Address): Uint8Array {
    const precompile = this.precompileAt(address);
    if (precompile !== undefined) return precompile.hasCode ? PRECOMPILE_CODE : NO_BYTES;
    return this.contracts.get(address)?.code.blob ?? NO_BYTES;
  }

  codeHashAt(address: Address): Hex {
    const contract = this.contracts.get(address);
    if (contract !== undefined) return contract.code.hash;
    const exists = this.precompileAt(address) ?? this.env.balances.account(this.accounts.at(address).account);
    return exists === undefined ? ZERO_HASH : toHex(keccak256(this.codeAt(address)));
  }

  /** Zero outside the 256 blocks before this one. */
  blockHash(number: bigint): Hex {
    const age = BigInt(this.env.block.number()) - number;
    return (age >= 1n && age <= 256n ? this.env.block.hashOf(Number(number)) : undefined) ?? ZERO_HASH;
  }

  saveContract(address: Address, contract: Contract): void {
    if (this.contracts.get(address) !== contract) this.contracts.set(address, contract);
  }
}

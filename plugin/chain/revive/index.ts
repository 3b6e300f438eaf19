import type { AccountId, Address, Hex } from "../../protocol/types";
import { KEEP_ALIVE } from "../ledger/balances";
import { actorOf, assertValueFits } from "./accounts";
import { Code, type StoredCode } from "./code";
import { EXISTENTIAL_DEPOSIT } from "./config";
import { newContract } from "./contract";
import { reviveError } from "./errors";
import type { CallIndex } from "./eth-request";
import { Ethereum } from "./ethereum";
import type { Action } from "./executor";
import { Executor } from "./executor";
import { GAS_PRICE } from "./fees";
import { Meter } from "./meter";
import { AccountPayer } from "./payers";
import { fixedKey } from "./storage-key";
import type * as types from "./types";
import { toCost } from "./weights";
import { World } from "./world";

export { PrecompileRevert } from "./precompiles/context";
export { type Handlers, solidityPrecompile } from "./precompiles/solidity";
export type * from "./types";
export { validateCode } from "./validate-code";

/**
 * The contract layer: pallet-revive 0.18.0 with EVM bytecode turned off. A method that runs a contract reports failure
 * in its result. Any other throws a `PalletError`, having changed nothing.
 */
export class Revive implements types.Observers {
  tracer?: types.Tracer;
  onConsoleLog?: (input: Uint8Array) => void;

  private readonly world: World;
  private readonly executor: Executor;
  private readonly ethereum: Ethereum;

  constructor(private readonly env: types.ReviveEnvironment) {
    this.world = new World(env);
    this.executor = new Executor(this.world);
    this.ethereum = new Ethereum(this.executor);
  }

  /** Runs `work` with these observers in place of the usual ones. */
  observedBy<T>(observers: types.Observers, work: () => T): T {
    const { tracer, onConsoleLog } = this;
    [this.tracer, this.onConsoleLog] = [observers.tracer, observers.onConsoleLog];
    try {
      return work();
    } finally {
      [this.tracer, this.onConsoleLog] = [tracer, onConsoleLog];
    }
  }

  call(call: types.BareCall): types.ExecutionResult {
    return this.execute(call, { to: call.to, value: call.value, input: call.data });
  }

  instantiate(instantiation: types.BareInstantiation): types.ExecutionResult {
    const { code, salt, value, data } = instantiation;
    return this.execute(instantiation, { code, salt, value, input: data });
  }

  /** The deposit is zero for code that is already there. */
  uploadCode(origin: AccountId, blob: Uint8Array, depositLimit: bigint): { codeHash: Hex; deposit: bigint } {
    return this.executor.upload(actorOf(origin), blob, depositLimit);
  }

  hasCode(codeHash: Hex): boolean {
    return this.world.codes.has(codeHash);
  }

  storedCode(codeHash: Hex): StoredCode | undefined {
    return this.world.codes.find(codeHash);
  }

  storedCodes(): StoredCode[] {
    return this.world.codes.all();
  }

  /** For a runtime whose metadata numbers the pallet and its calls differently. */
  setUploadCodeIndex(index: CallIndex): void {
    this.ethereum.uploadCodeIndex = index;
  }

  /**
   * Raises the sender's nonce, takes the fee and runs the transaction, whose own effects stay only if it succeeds.
   * Throws `Transaction.GasTooLow`, `GasPriceTooLow`, `InsufficientFunds`, `Oversized` or `InvalidCall` when no block
   * would take it.
   */
  applyEthTransaction(transaction: types.EthCall): types.EthResult {
    return this.ethereum.apply(transaction, this);
  }

  dryRunEthTransaction(transaction: types.EthCall): types.EthResult {
    return this.ethereum.dryRun(transaction, this);
  }

  /** Observers do not see its runs. */
  estimateGas(transaction: types.EthCall): types.GasEstimate {
    return this.ethereum.estimate(transaction);
  }

  /** In wei. */
  gasPrice(): bigint {
    return GAS_PRICE;
  }

  /** Holds a deposit, unless the runtime maps the account for `free`. */
  mapAccount(account: AccountId, { free = false }: { free?: boolean } = {}): void {
    this.world.accounts.map(actorOf(account), free);
  }

  unmapAccount(account: AccountId): void {
    this.world.accounts.unmap(actorOf(account));
  }

  isMapped(account: AccountId): boolean {
    return this.world.accounts.isMapped(actorOf(account));
  }

  mappedAddresses(): Address[] {
    return this.world.accounts.mappedAddresses();
  }

  toAccountId(address: Address): AccountId {
    return this.world.accounts.at(address).account;
  }

  toAddress(account: AccountId): Address {
    return actorOf(account).address;
  }

  /** Moves wei and runs no code. If `to` does not exist, `from` also pays its existential deposit. */
  transferValue(from: AccountId, to: AccountId, value: bigint): void {
    if (value === 0n) return;
    assertValueFits(value);
    const { state, balances } = this.env;
    state.atomically(() => {
      if (!balances.exists(to)) balances.transfer(from, to, EXISTENTIAL_DEPOSIT, KEEP_ALIVE);
      this.world.accounts.transfer(actorOf(from), actorOf(to), value, KEEP_ALIVE);
    });
  }

  /** In wei, without the existential deposit and holds. */
  balanceOf(address: Address): bigint {
    return this.world.accounts.balance(this.world.accounts.at(address));
  }

  nonceOf(address: Address): number {
    return this.env.balances.nonce(this.toAccountId(address));
  }

  codeAt(address: Address): Uint8Array {
    return this.world.codeAt(address);
  }

  /** `slot` has 32 bytes. */
  storageAt(address: Address, slot: Uint8Array): Uint8Array | undefined {
    return this.world.contracts.get(address)?.storage.get(fixedKey(slot).id);
  }

  setBalance(address: Address, wei: bigint): void {
    this.world.accounts.setBalance(this.world.accounts.at(address), wei);
  }

  setNonce(address: Address, nonce: number): void {
    this.env.balances.setNonce(this.ensureAccount(address), nonce);
  }

  /** Takes no deposit and runs no constructor. Storage and immutables stay. With no code, the contract is removed. */
  setCode(address: Address, blob: Uint8Array): void {
    const { contracts, codes, immutables } = this.world;
    if (this.world.precompileAt(address) !== undefined) {
      throw reviveError("DuplicateContract", `${address} is a precompile, whose code cannot be replaced.`);
    }
    if (blob.length === 0) {
      contracts.delete(address);
      return immutables.delete(address);
    }
    const code = Code.from(blob);
    codes.uploadForFree(code);
    codes.addInstance(code);
    contracts.set(address, { ...(contracts.get(address) ?? newContract(this.env.state, code)), code });
    this.env.balances.setPinned(this.ensureAccount(address), true);
  }

  /** Takes no deposit. */
  setStorageAt(address: Address, slot: Uint8Array, value: Uint8Array): void {
    const contract = this.world.contracts.get(address);
    if (contract === undefined) {
      throw reviveError("ContractNotFound", `${address} has no contract, and so no storage. Give it code first.`);
    }
    contract.storage.set(fixedKey(slot).id, value);
  }

  /** Refunds no deposit. */
  clearStorage(address: Address): void {
    const storage = this.world.contracts.get(address)?.storage;
    for (const [key] of [...(storage?.entries() ?? [])]) storage?.delete(key);
  }

  private execute(terms: Omit<types.BareCall, "to">, action: Action): types.ExecutionResult {
    const origin = terms.origin === "root" ? undefined : actorOf(terms.origin);
    const payingAccount = terms.depositPayer ?? origin?.account;
    const payer = payingAccount && new AccountPayer(this.env.balances, payingAccount);
    const meter = Meter.withLimits(toCost(terms.weightLimit), terms.depositLimit);
    return this.executor.execute({ origin, payer, meter, bumpsNonce: true }, action, this);
  }

  private ensureAccount(address: Address): AccountId {
    const account = this.toAccountId(address);
    if (this.env.balances.free(account) === 0n) this.env.balances.setFree(account, EXISTENTIAL_DEPOSIT);
    return account;
  }
}

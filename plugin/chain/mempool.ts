import type { Address, Hex } from "../protocol/types";
import { PalletError } from "./ledger/pallet-error";
import type { Table } from "./ledger/state";
import type { MinedTransaction, SubmittedTransaction } from "./ledger/transactions";
import { expectPalletError } from "./revive/errors";
import type { Runtime } from "./runtime";
import { type NewTransaction, type Transactions, withNonce, wrongNonce } from "./transactions";

/** As on Hardhat Network, a replacement must offer this much more, though every transaction pays the same price. */
const REPLACEMENT_BUMP_PERCENT = 10n;

interface Entry {
  transaction: SubmittedTransaction;
  arrival: number;
}

/**
 * Transactions that wait for a block. Theseus has no tips, so they are mined in order of arrival, as far as their
 * nonces allow. The pool is chain state: a revert to a snapshot restores it too.
 */
export class Mempool {
  private readonly byHash: Table<Hex, Entry>;
  private readonly byNonce: Table<string, Entry>;
  /** For each sender, a nonce below which none is free. It saves walking a long queue for every new transaction. */
  private readonly takenBelow: Table<Address, number>;
  private arrivals = 0;

  constructor(
    private readonly runtime: Runtime,
    private readonly transactions: Transactions,
  ) {
    this.byHash = runtime.state.table();
    this.byNonce = runtime.state.table();
    this.takenBelow = runtime.state.table();
  }

  get isEmpty(): boolean {
    return this.byHash.size === 0;
  }

  /** Whether the next block has any of these to try. */
  get hasReady(): boolean {
    return !this.isEmpty && this.ready().length > 0;
  }

  find(hash: Hex): SubmittedTransaction | undefined {
    return this.byHash.get(hash)?.transaction;
  }

  /** In order of arrival. */
  all(): SubmittedTransaction[] {
    return this.entries().map(({ transaction }) => transaction);
  }

  /** Those that wait for no missing nonce, in the order in which a block would take them. */
  ready(): SubmittedTransaction[] {
    const ready: SubmittedTransaction[] = [];
    const nonces = new Map<Address, number>();
    for (const { transaction, arrival } of this.entries()) {
      const { from } = transaction;
      let nonce = nonces.get(from) ?? this.runtime.revive.nonceOf(from);
      // One that came early follows at once the transaction that it waited for.
      for (let next; (next = this.at(from, nonce)) !== undefined && next.arrival <= arrival; nonce++) {
        ready.push(next.transaction);
      }
      nonces.set(from, nonce);
    }
    return ready;
  }

  nextNonce(sender: Address): number {
    let nonce = Math.max(this.runtime.revive.nonceOf(sender), this.takenBelow.get(sender) ?? 0);
    while (this.at(sender, nonce) !== undefined) nonce++;
    return nonce;
  }

  /** Throws a `PalletError` for a transaction that could not be mined even if it were its sender's next. */
  add(sent: NewTransaction): SubmittedTransaction {
    const { state, revive } = this.runtime;
    const transaction = withNonce(sent, sent.nonce ?? this.nextNonce(sent.from));
    const { from, nonce, hash } = transaction;
    if (nonce < revive.nonceOf(from)) throw wrongNonce(nonce, revive.nonceOf(from));
    if (this.byHash.has(hash)) throw poolError("AlreadyImported", `Known transaction: ${hash} is already pending.`);
    state.dryRun(() => revive.observedBy({}, () => revive.applyEthTransaction(transaction)));

    const rival = this.at(from, nonce)?.transaction;
    if (rival !== undefined) {
      this.assertOutbids(transaction, rival);
      this.drop(rival.hash);
    }
    const entry = { transaction, arrival: this.arrivals++ };
    this.byHash.set(hash, entry);
    this.byNonce.set(nonceKey(from, nonce), entry);
    this.takenBelow.set(from, this.nextNonce(from));
    return transaction;
  }

  /** Returns whether it was pending. */
  drop(hash: Hex): boolean {
    const transaction = this.find(hash);
    if (transaction === undefined) return false;
    this.byHash.delete(hash);
    this.byNonce.delete(nonceKey(transaction.from, transaction.nonce));
    this.takenBelow.delete(transaction.from);
    return true;
  }

  /** Runs what is ready in the block being built. One that has become invalid, its funds spent perhaps, is dropped. */
  drain(): MinedTransaction[] {
    if (this.isEmpty) return [];
    const { revive } = this.runtime;
    const mined: MinedTransaction[] = [];
    for (const transaction of this.ready()) {
      if (transaction.nonce > revive.nonceOf(transaction.from)) continue;
      this.drop(transaction.hash);
      try {
        mined.push(this.transactions.execute(transaction));
      } catch (error) {
        expectPalletError(error);
      }
    }
    for (const { from, nonce, hash } of this.all()) if (nonce < revive.nonceOf(from)) this.drop(hash);
    return mined;
  }

  private entries(): Entry[] {
    return [...this.byHash.values()].sort((first, second) => first.arrival - second.arrival);
  }

  private at(sender: Address, nonce: number): Entry | undefined {
    return this.byNonce.get(nonceKey(sender, nonce));
  }

  private assertOutbids(replacement: SubmittedTransaction, rival: SubmittedTransaction): void {
    const price = this.runtime.revive.gasPrice();
    const least = ((rival.gasPrice ?? price) * (100n + REPLACEMENT_BUMP_PERCENT)) / 100n;
    if ((replacement.gasPrice ?? price) >= least) return;
    throw poolError(
      "TooLowPriority",
      `Replacement transaction underpriced. A gasPrice or maxFeePerGas of at least ${least} is necessary to replace ` +
        `the pending transaction with nonce ${rival.nonce}.`,
    );
  }
}

function nonceKey(sender: Address, nonce: number): string {
  return `${sender}:${nonce}`;
}

function poolError(name: string, detail: string): PalletError {
  return new PalletError("Transaction", name, detail);
}

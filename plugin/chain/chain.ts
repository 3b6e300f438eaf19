import { randomBytes } from "node:crypto";
import { EventEmitter } from "node:events";

import type { Assumptions } from "../protocol/assumptions";
import type { KnownContracts } from "../protocol/call-stack";
import { TheseusError } from "../protocol/errors";
import type { Address, Hex } from "../protocol/types";
import { toHex } from "./bytes";
import type { Checkpoint } from "./ledger/state";
import type { MinedTransaction } from "./ledger/transactions";
import { Mempool } from "./mempool";
import { Miner } from "./miner";
import { createRuntime, type Runtime } from "./runtime";
import { Responders } from "./theseus/responders";
import { type NewTransaction, Transactions } from "./transactions";

export interface ChainOptions {
  assumptions?: Partial<Assumptions>;
  /** Whether sending a transaction that fails throws, as on Hardhat Network. It is mined either way. Default: true. */
  throwOnTransactionFailures?: boolean;
  host?: ChainHost;
}

/** What the program around the chain gives it. */
export interface ChainHost {
  /** Funded at genesis, as the development accounts are. */
  accounts?: readonly Address[];
  /** Given the call data of each Solidity `console.log`. */
  onConsoleLog?: (input: Uint8Array) => void;
  /** Called only when an execution has failed, to explain it. */
  getContracts?: () => Promise<KnownContracts>;
}

export class NonceGapError extends TheseusError {
  constructor(hash: Hex, nonce: number, missing: number) {
    super(`Transaction ${hash} has nonce ${nonce} and cannot be mined until its sender has sent nonce ${missing}.`);
  }
}

interface ChainEvents {
  /** One or more blocks were mined. */
  blocks: [first: number, last: number];
  /** A transaction was accepted, into the mempool or straight into a block. */
  transaction: [hash: Hex];
  /** The state went back to a snapshot or to genesis. */
  rewind: [];
}

/** A Theseus chain in this process. */
export class EmbeddedChain extends EventEmitter<ChainEvents> {
  readonly runtime: Runtime;
  readonly responders: Responders;
  readonly miner: Miner;
  readonly transactions: Transactions;
  readonly mempool: Mempool;
  /** Accounts that may send unsigned transactions, beside the development accounts. */
  readonly impersonated = new Set<Address>();
  /** Changes with each reset, which tells tools that what they deployed is gone. */
  instanceId: Hex = newInstanceId();
  private readonly genesis: Checkpoint;
  private readonly snapshots = new Map<number, Checkpoint>();
  private nextSnapshotId = 1;

  constructor(readonly options: ChainOptions = {}) {
    super();
    // Each filter and subscription is a listener.
    this.setMaxListeners(0);
    this.runtime = createRuntime(options.assumptions, options.host?.accounts);
    this.runtime.revive.onConsoleLog = options.host?.onConsoleLog;
    this.responders = new Responders(this.runtime);
    this.transactions = new Transactions(this.runtime);
    this.mempool = new Mempool(this.runtime, this.transactions);
    this.miner = new Miner(this.runtime, this.responders, this.mempool, (...range) => this.emit("blocks", ...range));
    this.genesis = this.runtime.state.checkpoint();
  }

  /** Mines the transaction, or leaves it pending when automining is off. Throws a `PalletError` if it is refused. */
  async send(sent: NewTransaction): Promise<Pick<MinedTransaction, "transaction"> & Partial<MinedTransaction>> {
    const accepted = this.miner.isAutomining
      ? await this.miner.mineWith((include) => {
          const mined = this.transactions.execute(sent);
          include(mined);
          return mined;
        })
      : { transaction: this.mempool.add(sent) };
    this.emit("transaction", accepted.transaction.hash);
    return accepted;
  }

  /** Finds a transaction, mining it first if it is pending. */
  async findOrMine(hash: Hex): Promise<MinedTransaction | undefined> {
    const pending = this.mempool.find(hash);
    if (pending !== undefined) {
      const missing = this.mempool.nextNonce(pending.from);
      if (missing < pending.nonce) throw new NonceGapError(hash, pending.nonce, missing);
      await this.miner.mineWith(() => {});
    }
    return this.transactions.find(hash);
  }

  snapshot(): number {
    this.snapshots.set(this.nextSnapshotId, this.runtime.state.checkpoint());
    return this.nextSnapshotId++;
  }

  /** As on Hardhat Network, this uses up the snapshot and every later one. Returns false for an unknown id. */
  revert(snapshotId: number): boolean {
    const checkpoint = this.snapshots.get(snapshotId);
    if (checkpoint === undefined) return false;
    for (const id of this.snapshots.keys()) if (id >= snapshotId) this.snapshots.delete(id);
    this.rewind(checkpoint);
    return true;
  }

  /** Goes back to genesis. How blocks are mined stays as it is, since a node may have been started so. */
  reset(): void {
    this.snapshots.clear();
    this.impersonated.clear();
    this.instanceId = newInstanceId();
    this.rewind(this.genesis);
  }

  private rewind(checkpoint: Checkpoint): void {
    this.runtime.state.revert(checkpoint);
    this.responders.abandon();
    this.emit("rewind");
  }
}

function newInstanceId(): Hex {
  return toHex(randomBytes(32));
}

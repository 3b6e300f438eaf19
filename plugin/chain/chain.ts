import { EventEmitter } from "node:events";

import type { Assumptions } from "../protocol/assumptions";
import type { Address } from "../protocol/types";
import type { Checkpoint } from "./ledger/state";
import { Miner } from "./miner";
import { createRuntime, type Runtime } from "./runtime";
import { Responders } from "./theseus/responders";
import { Transactions } from "./transactions";

export interface ChainOptions {
  assumptions?: Partial<Assumptions>;
  /** Whether sending a transaction that fails throws, as on Hardhat Network. It is mined either way. Default: true. */
  throwOnTransactionFailures?: boolean;
}

interface ChainEvents {
  /** One or more blocks were mined. */
  blocks: [];
  /** The state went back to a snapshot or to genesis. */
  rewind: [];
}

/** A Theseus chain in this process. */
export class EmbeddedChain extends EventEmitter<ChainEvents> {
  readonly runtime: Runtime;
  readonly responders: Responders;
  readonly miner: Miner;
  readonly transactions: Transactions;
  /** Accounts that may send unsigned transactions, beside the development accounts. */
  readonly impersonated = new Set<Address>();
  private readonly genesis: Checkpoint;
  private readonly snapshots = new Map<number, Checkpoint>();
  private nextSnapshotId = 1;

  constructor(readonly options: ChainOptions = {}) {
    super();
    this.runtime = createRuntime(options.assumptions);
    this.responders = new Responders(this.runtime.runs);
    this.miner = new Miner(this.runtime, this.responders, () => this.emit("blocks"));
    this.transactions = new Transactions(this.runtime, this.miner);
    this.genesis = this.runtime.state.checkpoint();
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

  reset(): void {
    this.snapshots.clear();
    this.rewind(this.genesis);
  }

  private rewind(checkpoint: Checkpoint): void {
    this.runtime.state.revert(checkpoint);
    this.responders.abandon();
    this.emit("rewind");
  }
}

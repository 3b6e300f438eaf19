import { ALREADY_IMPORTED } from "../../../protocol/rpc-codes";
import type { AccountId, Hex } from "../../../protocol/types";
import type { EmbeddedChain } from "../../chain";
import type { ExtrinsicSource } from "../../miner";
import { RpcError } from "../errors";
import type { Bodies } from "./bodies";
import { type CheckedExtrinsic, type Executive, INVALID_TRANSACTION, type Invalidity } from "./executive";
import type { Extrinsic } from "./extrinsic-format";

const MAX_WAITING = 1024;
const MAX_WAITING_BYTES = 64 * 1024 * 1024;

// Substrate's codes for the author methods.
const INVALID = 1010;
const PRIORITY_TOO_LOW = 1014;
const DROPPED = 1016;

export type Fate = { kind: "included"; blockNumber: number } | { kind: "invalid" | "dropped" };

interface Entry {
  extrinsic: CheckedExtrinsic;
  onFate?: (fate: Fate) => void;
}

/** Signed extrinsics that wait for a block, or for an earlier nonce. */
export class Pool implements ExtrinsicSource {
  private readonly waiting = new Map<Hex, Entry>();

  constructor(
    private readonly chain: EmbeddedChain,
    private readonly executive: Executive,
    private readonly bodies: Bodies,
  ) {
    chain.on("blocks", () => this.sweep());
    chain.on("rewind", () => this.waiting.forEach((entry) => this.remove(entry, { kind: "dropped" })));
  }

  get extrinsics(): CheckedExtrinsic[] {
    return Array.from(this.waiting.values(), ({ extrinsic }) => extrinsic);
  }

  get hasReady(): boolean {
    return this.findReady() !== undefined;
  }

  nextNonce(account: AccountId): number {
    const taken = new Set(this.extrinsics.filter(({ signer }) => signer === account).map(({ nonce }) => nonce));
    let nonce = this.chain.runtime.balances.nonce(account);
    while (taken.has(nonce)) nonce++;
    return nonce;
  }

  /** Throws when no block will take it. Otherwise says whether an earlier nonce is still missing. */
  add(unchecked: Extrinsic, onFate?: Entry["onFate"]): "ready" | "future" {
    const { head } = this.chain.runtime.blocks;
    if (this.waiting.has(unchecked.hash)) throw new RpcError(ALREADY_IMPORTED, "Transaction Already Imported");
    const extrinsic = this.executive.check(unchecked, head);
    if (typeof extrinsic === "string") throw invalid(extrinsic);
    const obstacle = this.executive.obstacle(extrinsic, head);
    if (obstacle !== undefined && obstacle !== "Future") throw invalid(obstacle);

    const { signer, nonce, hash, bytes } = extrinsic;
    const others = this.extrinsics;
    if (others.some((other) => other.signer === signer && other.nonce === nonce)) {
      throw new RpcError(PRIORITY_TOO_LOW, "Priority is too low", "Another transaction in the pool has that nonce.");
    }
    const totalBytes = others.reduce((total, other) => total + other.bytes.length, bytes.length);
    if (others.length >= MAX_WAITING || totalBytes > MAX_WAITING_BYTES) {
      throw new RpcError(
        DROPPED,
        "Immediately Dropped",
        "The pool is full. Wait for a block, or send the missing nonces.",
      );
    }
    this.waiting.set(hash, { extrinsic, onFate });
    return nonce < this.nextNonce(signer) ? "ready" : "future";
  }

  applyReady(): void {
    for (let ready = this.findReady(); ready !== undefined; ready = this.findReady()) {
      try {
        this.bodies.add(this.executive.apply(ready.extrinsic));
      } catch (fault) {
        // It would fail every later block in the same way.
        this.remove(ready, { kind: "dropped" });
        throw fault;
      }
    }
  }

  /** Entries stay until their block is sealed, so that a block which fails to build loses none. */
  private findReady(): Entry | undefined {
    const { head } = this.chain.runtime.blocks;
    for (const entry of this.waiting.values()) {
      const { extrinsic } = entry;
      if (this.executive.obstacle(extrinsic, head) === undefined && !this.isIn(extrinsic, head + 1)) return entry;
    }
    return undefined;
  }

  private sweep(): void {
    const { head } = this.chain.runtime.blocks;
    for (const entry of this.waiting.values()) {
      if (this.isIn(entry.extrinsic, head)) this.remove(entry, { kind: "included", blockNumber: head });
      else if ((this.executive.obstacle(entry.extrinsic, head) ?? "Future") !== "Future") {
        this.remove(entry, { kind: "invalid" });
      }
    }
  }

  private isIn({ hash }: Extrinsic, blockNumber: number): boolean {
    return this.bodies.find(hash)?.blockNumber === blockNumber;
  }

  private remove({ extrinsic, onFate }: Entry, fate: Fate): void {
    this.waiting.delete(extrinsic.hash);
    onFate?.(fate);
  }
}

function invalid(cause: Invalidity): RpcError {
  return new RpcError(INVALID, "Invalid Transaction", INVALID_TRANSACTION[cause]);
}

import { randomBytes } from "node:crypto";

import { BLOCK_TIME_SECONDS } from "../../protocol/chain";
import type { Address, Hex } from "../../protocol/types";
import { ZERO_ADDRESS } from "../../protocol/addresses";
import { fingerprint, toHex } from "../bytes";
import type { BlockContext, Log } from "../revive/types";
import type { EventLog, RuntimeEvent } from "./events";
import type { Cell, Checkpoint, List, State } from "./state";
import type { MinedTransaction } from "./transactions";

export interface BlockBody {
  transactions: readonly MinedTransaction[];
  /** Logs of calls that the runtime made, where `eth_getLogs` is to show them. */
  runtimeLogs: readonly Log[];
}

export interface Block extends BlockBody {
  number: number;
  /** In seconds. */
  timestamp: number;
  author: Address;
  /** Where to rewind the state to, to read it as this block left it. */
  checkpoint: Checkpoint;
}

/** A block and the empty ones after it, so that mining any number of empty blocks costs the same. */
interface Span extends Block {
  count: number;
  interval: number;
  /** Never reused, so a block mined again after a revert has another hash. */
  serial: number;
  firstEvent: number;
  endEvent: number;
}

/** The parts of the next block that development methods can set. */
interface NextBlock {
  author: Address;
  timestamp?: number;
  /** Seconds by which the chain's clock is ahead of the real one. */
  clockOffset: number;
}

export const EMPTY_BODY: BlockBody = { transactions: [], runtimeLogs: [] };

/** The chain of blocks, and the context of whichever one execution is in: by default the next. */
export class Blocks implements BlockContext {
  /** Gives each start of the chain its own block hashes. */
  private readonly salt: Hex = toHex(randomBytes(32));
  private readonly spans: List<Span>;
  private readonly next: Cell<NextBlock>;
  private readonly numbersByHash = new Map<Hex, number>();
  private nextSerial = 0;
  private executing?: Pick<Block, "number" | "timestamp" | "author">;

  constructor(
    private readonly state: State,
    private readonly events: EventLog,
  ) {
    this.spans = state.list();
    this.next = state.cell<NextBlock>({ author: ZERO_ADDRESS, clockOffset: 0 });
  }

  /** The latest block's number; -1 before genesis. */
  get head(): number {
    const last = this.spans.at(-1);
    return last === undefined ? -1 : last.number + last.count - 1;
  }

  get latest(): Block {
    return this.get(this.head) as Block;
  }

  get(number: number): Block | undefined {
    const span = this.spanOf(number);
    if (span === undefined || span.number === number) return span;
    const timestamp = span.timestamp + (number - span.number) * span.interval;
    return { ...EMPTY_BODY, number, timestamp, author: span.author, checkpoint: span.checkpoint };
  }

  getByHash(hash: Hex): Block | undefined {
    const number = this.numbersByHash.get(hash);
    return number !== undefined && this.hashOf(number) === hash ? this.get(number) : undefined;
  }

  /** The blocks in the range that can hold anything, skipping the empty ones between them. */
  *withBodies(from: number, to: number): Generator<Block> {
    for (let index = Math.max(this.spanIndexOf(from), 0); index < this.spans.length; index++) {
      const span = this.spans.at(index) as Span;
      if (span.number > to) return;
      if (span.number >= from) yield span;
    }
  }

  eventsOf(number: number): RuntimeEvent[] {
    const span = this.spanOf(number);
    return span?.number === number ? this.events.slice(span.firstEvent, span.endEvent) : [];
  }

  /** Hashes are made on demand, since nobody asks for most of them. */
  hashOf(number: number): Hex | undefined {
    const span = this.spanOf(number);
    if (span === undefined) return undefined;
    const hash = fingerprint(`${this.salt}:${span.serial}:${number}`);
    this.numbersByHash.set(hash, number);
    return hash;
  }

  number(): number {
    return this.executing?.number ?? this.head + 1;
  }

  timestamp(): number {
    return this.executing?.timestamp ?? this.nextTimestamp(BLOCK_TIME_SECONDS);
  }

  author(): Address {
    return this.executing?.author ?? this.next.get().author;
  }

  /** Makes the next block from what `build` executes, then `count - 1` empty ones, `interval` seconds apart. */
  append(build: () => BlockBody, count: number = 1, interval: number = BLOCK_TIME_SECONDS): void {
    const next = this.next.get();
    const header = { number: this.head + 1, timestamp: this.nextTimestamp(interval), author: next.author };
    const { transactions, runtimeLogs } = this.executeIn(header, build);
    if (next.timestamp !== undefined) {
      this.next.set({ author: next.author, clockOffset: next.timestamp - realTime() });
    }
    const span: Span = {
      number: header.number,
      timestamp: header.timestamp,
      author: header.author,
      transactions,
      runtimeLogs,
      count,
      interval,
      serial: this.nextSerial++,
      firstEvent: this.spans.at(-1)?.endEvent ?? 0,
      endEvent: this.events.length,
      checkpoint: 0,
    };
    this.spans.push(span);
    // Taken after the push, so that the block's own state knows the block.
    span.checkpoint = this.state.checkpoint();
  }

  /** Runs `work` in a block's context and on its state, leaving no trace. The latest block has the live state. */
  dryRunAt<T>(block: Block | "pending", work: () => T): T {
    if (block === "pending") return this.state.dryRun(work);
    const checkpoint = block.number === this.head ? undefined : block.checkpoint;
    return this.state.dryRun(() => this.executeIn(block, work), checkpoint);
  }

  /** Runs `work` part of the way through a block, on the state at `checkpoint`, leaving no trace. */
  replayIn<T>(block: Block, checkpoint: Checkpoint, work: () => T): T {
    return this.state.dryRun(() => this.executeIn(block, work), checkpoint);
  }

  setNextTimestamp(timestamp: number): void {
    this.next.set({ ...this.next.get(), timestamp });
  }

  /** Returns how far the chain's clock now is ahead of the real one. */
  increaseTime(seconds: number): number {
    const next = this.next.get();
    const clockOffset = Math.max(next.clockOffset, this.latest.timestamp - realTime()) + seconds;
    this.next.set({ ...next, clockOffset });
    return clockOffset;
  }

  setAuthor(author: Address): void {
    this.next.set({ ...this.next.get(), author });
  }

  private nextTimestamp(interval: number): number {
    const { timestamp, clockOffset } = this.next.get();
    const last = this.spans.at(-1);
    const earliest = last === undefined ? 0 : last.timestamp + (last.count - 1) * last.interval + interval;
    return timestamp ?? Math.max(earliest, realTime() + clockOffset);
  }

  private executeIn<T>(header: Blocks["executing"], work: () => T): T {
    const outer = this.executing;
    this.executing = header;
    try {
      return work();
    } finally {
      this.executing = outer;
    }
  }

  private spanOf(number: number): Span | undefined {
    return number < 0 || number > this.head ? undefined : this.spans.at(this.spanIndexOf(number));
  }

  /** The last span that starts at or before `number`. */
  private spanIndexOf(number: number): number {
    let low = -1;
    let high = this.spans.length - 1;
    if (high >= 0 && (this.spans.at(high) as Span).number <= number) return high;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.spans.at(middle) as Span).number <= number) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}

function realTime(): number {
  return Math.floor(Date.now() / 1000);
}

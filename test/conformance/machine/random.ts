import { createCipheriv, createHash } from "node:crypto";

/** Repeatable choices, read from a cipher's key stream. */
export class Random {
  private readonly stream;
  private pool = Buffer.alloc(0);
  private used = 0;

  constructor(seed: string) {
    this.stream = createCipheriv("aes-256-ctr", createHash("sha256").update(seed).digest(), Buffer.alloc(16));
  }

  bytes(length: number): Buffer {
    if (this.used + length > this.pool.length) {
      this.pool = this.stream.update(Buffer.alloc(Math.max(length, 4096)));
      this.used = 0;
    }
    return this.pool.subarray(this.used, (this.used += length));
  }

  below(limit: number): number {
    return this.bytes(4).readUInt32LE() % limit;
  }

  between(lowest: number, highest: number): number {
    return lowest + this.below(highest - lowest + 1);
  }

  oneIn(odds: number): boolean {
    return this.below(odds) === 0;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }
}

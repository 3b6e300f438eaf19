import { InvalidArgumentError } from "../errors";

/** A node that is no archive keeps the state of this many finalized blocks. */
export const RECENT_BLOCKS = 256;
/** Blocks have no index, so each block of a range is read. */
const MAX_RANGE = 10_000;
const BLOCKS_AT_ONCE = 16;

/** Looks in the `depth` blocks up to `head`, newest first, until one gives a value. */
export async function searchBack<T>(
  head: number,
  depth: number,
  look: (number: number) => Promise<T | undefined>,
): Promise<T | undefined> {
  const numbers = range(Math.max(head - depth + 1, 1), head).reverse();
  for await (const results of inBatches(numbers, look)) {
    const found = results.find((result) => result !== undefined);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** Joins what each block from `from` to `to` gives, in order. */
export async function collectRange<T>(from: number, to: number, read: (number: number) => Promise<T[]>): Promise<T[]> {
  if (to - from >= MAX_RANGE) {
    throw new InvalidArgumentError(
      `Blocks ${from} to ${to} are more than the ${MAX_RANGE} that one query reads. Ask for a range at a time.`,
    );
  }
  const batches: T[][][] = [];
  for await (const results of inBatches(range(from, to), read)) batches.push(results);
  return batches.flat(2) as T[];
}

async function* inBatches<T>(numbers: number[], read: (number: number) => Promise<T>): AsyncIterable<T[]> {
  for (let at = 0; at < numbers.length; at += BLOCKS_AT_ONCE) {
    yield await Promise.all(numbers.slice(at, at + BLOCKS_AT_ONCE).map(read));
  }
}

function range(from: number, to: number): number[] {
  return Array.from({ length: to - from + 1 }, (_, offset) => from + offset);
}

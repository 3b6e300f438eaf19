import { seededRandom } from "./random";

/** Seeded copies of `original`, each with up to three cuts, overwrites or insertions of random bytes or `tokens`. */
export function* mutations(original: Uint8Array, seed: number, count: number, tokens: string[] = []) {
  const { below, pick, bytes } = seededRandom(seed);
  for (let made = 0; made < count; made++) {
    let mutant = Buffer.from(original);
    for (let edits = 1 + below(3); edits > 0; edits--) {
      const at = below(mutant.length + 1);
      const insert = tokens.length > 0 && below(10) > 0 ? Buffer.from(pick(tokens)) : bytes(below(3));
      const removed = pick([0, insert.length, insert.length, below(12)]);
      mutant = Buffer.concat([mutant.subarray(0, at), insert, mutant.subarray(at + removed)]);
    }
    yield mutant;
  }
}

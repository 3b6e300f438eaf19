import type { Case } from "./observe";
import { randomProgram } from "./programs";
import { Random } from "./random";

export interface Suite {
  readonly name: string;
  /** How many cases are recorded. */
  readonly size: number;
  readonly generate: (random: Random) => Case;
}

export const SUITES: readonly Suite[] = [
  {
    name: "small programs",
    size: 600,
    generate: (random) => ({
      blob: randomProgram(random, { blocks: random.between(1, 12), hazardOdds: random.pick([15, 60, 1000]) }),
      fuel: random.oneIn(6) ? random.below(150) : 5000,
    }),
  },
  {
    // Large enough to be translated into several functions.
    name: "large programs",
    size: 30,
    generate: (random) => ({
      blob: randomProgram(random, { blocks: random.between(100, 400), hazardOdds: 10_000 }),
      fuel: 2_000_000,
    }),
  },
  {
    name: "mutated blobs",
    size: 800,
    generate: (random) => ({ blob: mutate(random, randomProgram(random, { blocks: 2, hazardOdds: 100 })), fuel: 2000 }),
  },
];

export function generateCases({ name, generate }: Suite, first: number, count: number): Case[] {
  return Array.from({ length: count }, (_, i) => generate(new Random(`${name} ${first + i}`)));
}

const LENGTH_OFFSET = 5;

function mutate(random: Random, blob: Uint8Array): Uint8Array {
  const bytes = [...blob];
  for (let left = random.between(1, 3); left > 0; left--) {
    // The sizes and tables are near the start, and the instruction bitmask is at the end.
    const at = random.pick([
      random.below(26),
      random.below(170),
      random.below(bytes.length),
      bytes.length - random.between(1, 40),
    ]);
    if (random.oneIn(12)) bytes.splice(at, random.below(3), ...random.bytes(random.below(4)));
    else if (random.oneIn(10)) bytes.fill(0, at, at + random.between(2, 4));
    else if (random.oneIn(2)) bytes[at] ^= 1 << random.below(8);
    else bytes[at] = random.pick([0, 1, 0x80, 0xff, random.below(256)]);
  }
  const mutated = Buffer.from(bytes);
  if (!random.oneIn(30)) mutated.writeBigUInt64LE(BigInt(mutated.length), LENGTH_OFFSET);
  return mutated;
}

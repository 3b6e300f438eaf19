import { ASSUMPTIONS, DEFAULT_ASSUMPTIONS } from "../../plugin/protocol/assumptions";

const ALTERNATIVES = Object.entries(ASSUMPTIONS).map(([name, { readings }]) =>
  readings.slice(1).map((reading) => [name, reading]),
);

/** Each other reading, alone. */
export const SINGLE_READINGS = ALTERNATIVES.flat().map((entry) => Object.fromEntries([entry]));

/** Every other reading, in as few chains as hold them all, with each row's on different chains than its neighbour's. */
export const MIXED_READINGS = Array.from({ length: 5 }, (_, chain) =>
  Object.fromEntries(ALTERNATIVES.flatMap((entries, row) => entries.filter((_, at) => (at + row) % 5 === chain))),
);

/** What the probe should find on a chain with these readings, with null for what it cannot tell. */
export function expectedFindings(changes: object): object {
  const chain = { ...DEFAULT_ASSUMPTIONS, ...changes };
  // A run that ends in the block in which it starts never outlasts a TTL.
  return { ...chain, maxRunSteps: null, maxAgentHops: null, ...(chain.latencyBlocks === 1 && { ttlBounds: null }) };
}

export function byName(findings: { name: string; found?: unknown }[]): object {
  return Object.fromEntries(findings.map(({ name, found = null }) => [name, found]));
}

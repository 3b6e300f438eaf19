/** A seeded source of test data. */
export function seededRandom(seed: number) {
  let state = seed;
  const below = (limit: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const pick = <T>(items: readonly T[]) => items[below(items.length)];
  const bytes = (length: number) => Buffer.from(Array.from({ length }, () => below(256)));
  return { below, pick, bytes };
}

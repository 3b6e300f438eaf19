/** One line of the benchmark's table. */
export interface Row {
  work: string;
  /** Milliseconds. */
  theseus: number;
  baseline: number;
  /** What the row must reach, in words, and whether it does. */
  target: string;
  reached: boolean;
}

export type Sides<T> = Record<"theseus" | "baseline", T>;

const ROUNDS = 7;

/** Times both sides in turn, after a round to warm up, and takes each one's median. */
export async function sideBySide(
  time: (side: keyof Sides<number>) => Promise<number>,
  rounds: number = ROUNDS,
): Promise<Sides<number>> {
  const samples = { theseus: [] as number[], baseline: [] as number[] };
  for (let round = 0; round <= rounds; round++) {
    for (const side of ["theseus", "baseline"] as const) samples[side].push(await time(side));
  }
  return { theseus: median(samples.theseus.slice(1)), baseline: median(samples.baseline.slice(1)) };
}

export function ratioRow(work: string, times: Sides<number>, ratio: number): Row {
  return { work, ...times, target: `${ratio}x`, reached: times.baseline / times.theseus >= ratio };
}

export function formatRow({ work, theseus, baseline, target, reached }: Row): string {
  const time = (ms: number) => (ms >= 1000 ? `${(ms / 1000).toPrecision(3)} s` : `${ms.toPrecision(3)} ms`);
  const ratio = `${(baseline / theseus).toFixed(1)}x`;
  return formatCells([work, time(theseus), time(baseline), ratio, `${target}${reached ? "" : " (missed)"}`]);
}

export function formatCells([work, ...figures]: string[]): string {
  return [work.padEnd(48), ...figures.slice(0, 3).map((figure) => figure.padStart(10)), figures[3]].join("  ");
}

function median(values: number[]): number {
  return [...values].sort((first, second) => first - second)[values.length >> 1];
}

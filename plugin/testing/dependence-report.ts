import { ASSUMPTIONS } from "../protocol/assumptions";
import { printable, shorten } from "../protocol/terminal-text";
import { formatReading, type Reading } from "./readings";

const MAX_REASON_LENGTH = 200;

/** A test, or a hook that failed. */
export interface TestOutcome {
  /** The same in every run of a suite, and unique within one. */
  id: string;
  title: string;
  state: "passed" | "failed" | "skipped";
  message?: string;
}

/** One run of the suite, or what its process printed if it stopped early. */
export type SuiteRun = { tests: TestOutcome[] } | { crash: string };

/** How a run differs from the baseline. */
export interface Difference {
  broken: TestOutcome[];
  mended: TestOutcome[];
  /** How many tests passed in the baseline and were never reached, as after a failed hook. */
  unreached: number;
}

export type Trial = { reading: Reading } & (Difference | { crash: string });

export function inState(tests: TestOutcome[], wanted: TestOutcome["state"]): TestOutcome[] {
  return tests.filter(({ state }) => state === wanted);
}

export function compareRuns(baseline: TestOutcome[], tests: TestOutcome[]): Difference {
  const failedBefore = new Set(inState(baseline, "failed").map(({ id }) => id));
  const reached = new Set(tests.map(({ id }) => id));
  return {
    broken: inState(tests, "failed").filter(({ id }) => !failedBefore.has(id)),
    mended: inState(tests, "passed").filter(({ id }) => failedBefore.has(id)),
    unreached: inState(baseline, "passed").filter(({ id }) => !reached.has(id)).length,
  };
}

export function formatBaseline(tests: TestOutcome[]): string {
  const failed = inState(tests, "failed");
  const counts = `Baseline: ${inState(tests, "passed").length} passing, ${failed.length} failing.`;
  return [counts, ...failed.flatMap(formatFailure)].join("\n");
}

/** One line, for progress. */
export function summarize(trial: Trial): string {
  const verdict = "crash" in trial ? "stopped early" : changesAnything(trial) ? "changes the results" : "no change";
  return `${formatReading(trial.reading)}: ${verdict}`;
}

export function formatTrials(trials: Trial[]): string {
  const telling = trials.filter((trial) => "crash" in trial || changesAnything(trial));
  if (telling.length === 0) return `No test depends on a guess: none changed under ${trials.length} other readings.`;
  const sections = telling.map((trial) => {
    const heading = `${formatReading(trial.reading)} (${ASSUMPTIONS[trial.reading.name].question})`;
    return [heading, ...("crash" in trial ? formatCrash(trial.crash) : formatDifference(trial))].join("\n");
  });
  const rerun = `To see one in full: hardhat test --assumptions ${formatReading(telling[0].reading)}`;
  return [...sections, `${telling.length} of ${trials.length} other readings change the results. ${rerun}`].join(
    "\n\n",
  );
}

export function formatCrash(output: string): string[] {
  const lines = output.trim().split(/\r?\n/);
  return ["  The run stopped before its tests had finished:", ...lines.map((line) => `    ${printable(line)}`)];
}

function changesAnything({ broken, mended, unreached }: Difference): boolean {
  return broken.length + mended.length + unreached > 0;
}

function formatDifference({ broken, mended, unreached }: Difference): string[] {
  return [
    ...broken.flatMap(formatFailure),
    ...mended.map(({ title }) => `  passes: ${printable(title)}`),
    ...(unreached === 0 ? [] : [`  not reached: ${unreached} more`]),
  ];
}

function formatFailure({ title, message = "" }: TestOutcome): string[] {
  const reason = message.trim().replace(/\s+/g, " ");
  const shown = shorten(reason, MAX_REASON_LENGTH);
  return [`  fails: ${printable(title)}`, `    ${printable(shown)}`];
}

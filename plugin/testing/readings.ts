import {
  assertAssumptions,
  type AssumptionName,
  ASSUMPTIONS,
  type Assumptions,
  InvalidAssumptionError,
} from "../protocol/assumptions";

import { quote } from "../protocol/terminal-text";

const ALL = "all";
const NAMES = Object.keys(ASSUMPTIONS) as AssumptionName[];

/** What `--assumptions` asks for. */
export interface Selection {
  /** Readings that hold in every run. */
  fixed: Partial<Assumptions>;
  /** The assumptions whose every reading is to be tried. */
  swept: AssumptionName[];
}

export interface Reading {
  name: AssumptionName;
  value: Assumptions[AssumptionName];
}

/** Reads `all`, or `name=value[,name=value]` in which a value may be `all`. Letter case and spaces do not matter. */
export function parseSelection(text: string): Selection {
  if (isSameWord(text.trim(), ALL)) return { fixed: {}, swept: NAMES };

  const chosen = parseChoices("--assumptions", text, "all, or name=value[,name=value]");
  const swept = NAMES.filter((name) => chosen.get(name) === ALL);
  for (const name of swept) chosen.delete(name);
  const fixed = Object.fromEntries(chosen);
  assertAssumptions(fixed);
  return { fixed, swept };
}

/** Reads `name=value[,name=value]`, the text of `flag`. Letter case and spaces do not matter. */
export function parseReadings(flag: string, text: string): Partial<Assumptions> {
  const readings = Object.fromEntries(parseChoices(flag, text, "name=value[,name=value]"));
  assertAssumptions(readings);
  return readings;
}

/** The readings of these assumptions that differ from the baseline's. */
export function otherReadings(names: AssumptionName[], baseline: Assumptions): Reading[] {
  return names.flatMap((name) =>
    ASSUMPTIONS[name].readings.filter((value) => value !== baseline[name]).map((value) => ({ name, value })),
  );
}

/** As `--assumptions` takes it. */
export function formatReading({ name, value }: Reading): string {
  return `${name}=${value}`;
}

function parseChoices(flag: string, text: string, syntax: string): Map<string, unknown> {
  const chosen = new Map<string, unknown>();
  for (const part of text.split(",")) {
    const [typedName, typedValue, ...extra] = part.split("=").map((word) => word.trim());
    if (!typedName || !typedValue || extra.length > 0) {
      throw new InvalidAssumptionError(
        `Cannot read ${quote(part)} in ${flag}. Write ${syntax}, such as output=wrapped.`,
      );
    }
    const name = NAMES.find((known) => isSameWord(known, typedName)) ?? typedName;
    if (chosen.has(name)) throw new InvalidAssumptionError(`${flag} names ${quote(name)} twice. Keep one.`);
    chosen.set(name, parseValue(typedValue.toLowerCase()));
  }
  return chosen;
}

function parseValue(word: string): unknown {
  return /^(true|false|0|[1-9]\d*)$/.test(word) ? JSON.parse(word) : word;
}

function isSameWord(first: string, second: string): boolean {
  return first.toLowerCase() === second.toLowerCase();
}

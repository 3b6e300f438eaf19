import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";

import { type ContractEvent, type Observation, type Result, toJson, type World } from "./steps";

const FORMAT = 1;
const DIRECTORY = process.env.CONFORMANCE_RECORDINGS ?? path.join(__dirname, "recordings");

/** What one step did. Two of these are equal exactly when the observations were. */
export interface Effect extends Result {
  events?: ContractEvent[];
  /** The facts that changed; null for one that is gone. */
  changes?: Record<string, string | null>;
}

export interface RecordedStep {
  scenario: string;
  step: string;
  /** A digest of the step and of the genesis, which ties the effect to what caused it. */
  input: string;
  effect: Effect;
  /** The syscalls and errors that no earlier step of the file reached. */
  reached?: string[];
}

export class StaleRecordingError extends Error {
  constructor(cause: string) {
    super(`${cause} Record again with \`npm run conformance:record\`, which needs Rust.`);
  }
}

export function effectOf({ result, events, world }: Observation, before: World): Effect {
  const changed = Object.keys({ ...before, ...world }).filter((fact) => before[fact] !== world[fact]);
  const effect: Effect = {
    ...result,
    ...(events.length > 0 && { events }),
    ...(changed.length > 0 && { changes: Object.fromEntries(changed.map((fact) => [fact, world[fact] ?? null])) }),
  };
  return JSON.parse(JSON.stringify(effect).replace(/0x[0-9a-f]{65,}/g, abbreviate));
}

export function digest(input: unknown): string {
  return createHash("sha256").update(toJson(input)).digest("hex").slice(0, 12);
}

function abbreviate(hex: string): string {
  return `${hex.length / 2 - 1} bytes #${digest(hex)}`;
}

/** A recording is a line with its format, then one line of JSON for each entry. */
export function writeRecording(name: string, entries: unknown[]): void {
  mkdirSync(DIRECTORY, { recursive: true });
  writeFileSync(fileOf(name), [{ format: FORMAT }, ...entries].map((line) => `${JSON.stringify(line)}\n`).join(""));
}

export function readRecording<T = RecordedStep>(name: string): T[] {
  if (!existsSync(fileOf(name))) throw new StaleRecordingError(`There is no recording of "${name}".`);
  const lines = readFileSync(fileOf(name), "utf8").trim().split("\n");
  const [header, ...entries] = lines.map((line) => JSON.parse(line));
  if (header.format !== FORMAT) throw new StaleRecordingError(`The recording of "${name}" is in another format.`);
  return entries;
}

function fileOf(name: string): string {
  return path.join(DIRECTORY, `${name}.jsonl`);
}

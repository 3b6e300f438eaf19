import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";

import { generateCases, SUITES } from "./cases";
import { type Case, observe } from "./observe";

const FILE = path.join(__dirname, "../recordings/machine.json");
const FORMAT_VERSION = 1;
const BATCH_SIZE = 500;

/** By suite. The cases are generated again from their seeds, and `fingerprint` shows that they are the same ones. */
type Recording = Record<string, { fingerprint: string; outcomes: string[] }>;

/** Records what the polkavm crate makes of every suite. `binary` is the oracle crate's `machine` program. */
export function recordMachine(binary: string): void {
  const suites: Recording = {};
  for (const suite of SUITES) {
    const cases = generateCases(suite, 0, suite.size);
    suites[suite.name] = { fingerprint: fingerprint(cases), outcomes: askOracle(binary, cases) };
  }
  writeFileSync(FILE, `${JSON.stringify({ formatVersion: FORMAT_VERSION, suites }, undefined, 2)}\n`);
}

export function readRecording(): Recording {
  const { formatVersion, suites } = JSON.parse(readFileSync(FILE, "utf8"));
  if (formatVersion !== FORMAT_VERSION) throw new Error(`${FILE} has format ${formatVersion}. Record it again.`);
  return suites;
}

/** Compares the engine with the crate on `scale` times as many cases as are recorded, and throws at a difference. */
export function compareMachine(binary: string, scale: number): void {
  for (const suite of SUITES) {
    const total = suite.size * scale;
    for (let first = 0; first < total; first += BATCH_SIZE) {
      const cases = generateCases(suite, first, Math.min(BATCH_SIZE, total - first));
      askOracle(binary, cases).forEach((expected, i) => {
        const actual = observe(cases[i]);
        if (actual !== expected) throw new Error(`${suite.name} ${first + i}: "${actual}", not "${expected}"`);
      });
    }
    console.log(`${total} ${suite.name} match polkavm.`);
  }
}

export function fingerprint(cases: readonly Case[]): string {
  return createHash("sha256").update(serialise(cases)).digest("hex");
}

function askOracle(binary: string, cases: readonly Case[]): string[] {
  return execFileSync(binary, { input: serialise(cases), encoding: "utf8" })
    .trimEnd()
    .split("\n");
}

function serialise(cases: readonly Case[]): string {
  return cases.map(({ fuel, blob }) => `${fuel} ${Buffer.from(blob).toString("hex")}\n`).join("");
}

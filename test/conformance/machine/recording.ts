import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";

import { generateCases, SUITES } from "./cases";
import type { Case } from "./observe";

const MANIFEST = path.join(__dirname, "../oracle/Cargo.toml");
const FILE = path.join(__dirname, "../recordings/machine.json");
const FORMAT_VERSION = 1;

/** By suite. The cases are generated again from their seeds, and `fingerprint` shows that they are the same ones. */
type Recording = Record<string, { fingerprint: string; outcomes: string[] }>;

/** Records what the polkavm crate makes of every suite. */
export function recordMachine(): void {
  const suites: Recording = {};
  for (const suite of SUITES) {
    const cases = generateCases(suite, 0, suite.size);
    suites[suite.name] = { fingerprint: fingerprint(cases), outcomes: askPolkavm(cases) };
  }
  writeFileSync(FILE, `${JSON.stringify({ formatVersion: FORMAT_VERSION, suites }, undefined, 2)}\n`);
}

export function readRecording(): Recording {
  const { formatVersion, suites } = JSON.parse(readFileSync(FILE, "utf8"));
  if (formatVersion !== FORMAT_VERSION) throw new Error(`${FILE} has format ${formatVersion}. Record it again.`);
  return suites;
}

export function fingerprint(cases: readonly Case[]): string {
  return createHash("sha256").update(serialise(cases)).digest("hex");
}

/** The polkavm crate's outcome for each case. Cargo builds the program on first use. */
export function askPolkavm(cases: readonly Case[]): string[] {
  const command = ["run", "--locked", "--quiet", "--manifest-path", MANIFEST, "--bin", "machine"];
  const output = execFileSync("cargo", command, { input: serialise(cases), encoding: "utf8" });
  return output.trimEnd().split("\n");
}

function serialise(cases: readonly Case[]): string {
  return cases.map(({ fuel, blob }) => `${fuel} ${Buffer.from(blob).toString("hex")}\n`).join("");
}

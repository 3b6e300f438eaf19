import hre from "hardhat";
import fs from "node:fs";
import path from "node:path";

import { Project } from "./project";

const ROOT = path.resolve(__dirname, "../..");
const SOURCES = "test/contracts/habits";

/** `Playground`'s faults. */
export const Fault = { None: 0, Message: 1, Custom: 2, Panic: 3, Silent: 4, Heap: 5, Event: 6, Depth: 7 };

/** Returns the lines that `work` gave to `console.log`, in place of printing them. */
export async function printedBy(work: () => Promise<unknown>) {
  const [lines, { log }] = [[] as string[], console];
  console.log = (line) => lines.push(line);
  try {
    await work();
  } finally {
    console.log = log;
  }
  return lines;
}

export async function deployPlayground() {
  let playground;
  await printedBy(async () => (playground = await hre.viem.deployContract("Playground", [Fault.None])));
  return playground;
}

/**
 * A project with `Playground`, `Parent` and the files of test/fixtures/`name`. It starts with this repository's
 * compiler cache, so that it builds no blob again.
 */
export function playgroundProject(name: string) {
  const project = new Project();
  for (const folder of [SOURCES, "cache/pvm/compilers"]) {
    fs.cpSync(path.join(ROOT, folder), project.path(folder), { recursive: true });
  }
  fs.cpSync(path.join(ROOT, "test/fixtures", name), project.root, { recursive: true });
  return project;
}

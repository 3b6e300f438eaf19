import type { Layout } from "./emit-chunk";
import { emitModule } from "./emit-module";
import { analyseFlow, type ControlFlow } from "./flow";
import type { Program } from "./types";

export interface Translation extends Pick<ControlFlow, "jumpTable" | "entryPoints"> {
  readonly program: Program;
  readonly layout: Layout;
  readonly module: WebAssembly.Module;
}

// Measured in blob bytes. A translation takes about ten times its blob's size, and a small one has a fixed overhead.
const CACHE_BYTES = 8 * 1024 * 1024;
const MIN_WEIGHT = 8 * 1024;

/** Least recently used first. */
const cache = new Map<Program, Translation>();
let cachedBytes = 0;

export function translationOf(program: Program, layout: Layout): Translation {
  let translation = cache.get(program);
  if (translation === undefined) {
    translation = translate(program, layout);
    makeRoomFor(program);
  }
  cache.delete(program);
  cache.set(program, translation);
  return translation;
}

function translate(program: Program, layout: Layout): Translation {
  const flow = analyseFlow(program);
  const module = new WebAssembly.Module(emitModule(flow, layout));
  return { program, layout, module, jumpTable: flow.jumpTable, entryPoints: flow.entryPoints };
}

function makeRoomFor(program: Program): void {
  cachedBytes += weightOf(program);
  for (const oldest of cache.keys()) {
    if (cachedBytes <= CACHE_BYTES) break;
    cache.delete(oldest);
    cachedBytes -= weightOf(oldest);
  }
}

function weightOf(program: Program): number {
  return Math.max(program.byteLength, MIN_WEIGHT);
}

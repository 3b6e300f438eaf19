import { readFileSync, realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import gte from "semver/functions/gte";
import rcompare from "semver/functions/rcompare";

import type { ContentCache } from "./cache";
import { diagnostic } from "./diagnostics";
import { CompilerUnavailableError } from "./errors";
import { type NativeTask, Pool } from "./pool";
import type { CompilerOutput, Settings } from "./standard-json";
import type { Task, TaskResult } from "./worker";

export interface Compiler {
  /** `wasm` is an Emscripten module that a worker loads; `native` is an executable. */
  kind: "wasm" | "native";
  path: string;
  /** Such as `0.8.24`. */
  version: string;
  /** The version with its build, where the compiler states one. */
  longVersion: string;
}

// Stops before solc's platform, as in 0.8.24+commit.e11b9ed9.Linux.g++.
const VERSION_PATTERN = /(\d+\.\d+\.\d+)(?:-[\w.]+)?(?:\+commit\.\w+)?/;

/** Finds a package's folder, even when its `exports` hide its files. */
export function findPackage(name: string, fromDirectory: string): { root: string; version: string } | undefined {
  for (const folder of createRequire(path.join(fromDirectory, "_")).resolve.paths(name) ?? []) {
    try {
      const root = realpathSync(path.join(folder, name));
      return { root, version: JSON.parse(readFileSync(path.join(root, "package.json"), "utf8")).version };
    } catch {
      // Not in this folder.
    }
  }
  return undefined;
}

/** The project's copy of an npm compiler, and this package's. */
function installedCompilers(name: string, module: string, projectRoot: string): Compiler[] {
  return [projectRoot, __dirname].flatMap((directory) => {
    const found = findPackage(name, directory);
    if (found === undefined) return [];
    const version = found.version.split(/[-+]/)[0];
    return { kind: "wasm", path: path.join(found.root, module), version, longVersion: found.version };
  });
}

export function installedSolcs(projectRoot: string = __dirname): Compiler[] {
  return installedCompilers("solc", "soljson.js", projectRoot);
}

/** Newest first, since Parity's plugin puts an old release at the top of a project's packages. */
export function installedResolcs(projectRoot: string = __dirname): Compiler[] {
  // The package's entry would bring a solc of its own choosing.
  const found = installedCompilers("@parity/resolc", "dist/resolc/resolc.js", projectRoot);
  return found.sort((one, other) => rcompare(one.version, other.version));
}

/** Asks an executable solc or resolc for its version. */
export function nativeCompiler(executable: string): Promise<Compiler> {
  return identify("native", executable, { tool: "native", executable, args: ["--version"], input: "" });
}

/** Asks a `soljson.js` for its version. Its package does not state the commit, which source verifiers need. */
export function wasmSolc(module: string, cache: ContentCache): Promise<Compiler> {
  const { size, mtimeMs } = statSync(module);
  return cache.remember(["soljson", module, size, mtimeMs], () => identify("wasm", module, { tool: "solc", module }));
}

async function identify(kind: Compiler["kind"], file: string, task: Task | NativeTask): Promise<Compiler> {
  const pool = new Pool(1);
  const { stdout, stderr } = await pool.run(task).finally(() => pool.close());
  const [longVersion, version] = VERSION_PATTERN.exec(stdout) ?? [];
  if (longVersion !== undefined) return { kind, path: file, version, longVersion };
  throw new CompilerUnavailableError(`${file} is not a compiler: it stated no version. ${stderr}`.trim());
}

export async function runSolc(pool: Pool, solc: Compiler, request: object, priority?: number): Promise<CompilerOutput> {
  const input = JSON.stringify(request);
  const result = await pool.run(
    solc.kind === "wasm"
      ? { tool: "solc", module: solc.path, input }
      : { tool: "native", executable: solc.path, args: ["--standard-json"], input },
    priority,
  );
  return parseOutput(result);
}

/** A compiler that fails outside the Solidity front end prints no JSON, only a message. */
export function parseOutput({ stdout, stderr }: TaskResult): CompilerOutput {
  try {
    return JSON.parse(stdout);
  } catch {
    return {
      errors: [diagnostic("error", "CompilerError", (stderr || stdout || "The compiler printed nothing.").trim())],
    };
  }
}

/** resolc ignores keys that it does not know, and before 0.6 the `polkavm` keys were in snake case. */
export function settingsFor(resolc: Compiler, settings: Settings): object {
  if (gte(resolc.version, "0.6.0") || settings.polkavm === undefined) return settings;
  const { memoryConfig, debugInformation } = settings.polkavm;
  return {
    ...settings,
    polkavm: {
      memory_config: memoryConfig && { heap_size: memoryConfig.heapSize, stack_size: memoryConfig.stackSize },
      debug_information: debugInformation,
    },
  };
}

/** Cancun, which Theseus's own contracts target, for every solc that knows it. */
export function defaultEvmVersion(solcVersion: string): string | undefined {
  return gte(solcVersion, "0.8.24") ? "cancun" : undefined;
}

import type { ContentCache } from "./cache";
import type { Pool } from "./pool";
import type { Contract } from "./program";
import type { CompilerOutput, Diagnostic, Settings } from "./standard-json";
import type { Compiler } from "./toolchain";

/** What every step of one compilation shares. */
export interface Build {
  solc: Compiler;
  resolc: Compiler;
  settings: Settings;
  pool: Pool;
  cache: ContentCache;
  /** Tells the caller that contracts have to be built, and returns the function to call when they are done. */
  announce(contracts: Contract[]): () => void;
}

/** A contract's code. It is empty while a library is missing. */
export interface Code {
  blob: string;
  factoryDependencies: Record<string, string>;
  missingLibraries: string[];
}

export interface BuildResult {
  /** By fully qualified name. */
  code: Record<string, Code>;
  errors: Diagnostic[];
}

/** resolc 1.x emits only what is selected, and accepts a selection by file but not by contract. */
export const BYTECODE_SELECTION = { "*": ["evm.bytecode"] };

export function codeOf({ file, name }: Contract, output: CompilerOutput): Code {
  const { evm, factoryDependencies = {}, missingLibraries = [] } = output.contracts?.[file]?.[name] ?? {};
  const blob = evm?.bytecode?.object ?? "";
  // In place of a blob, resolc 1.x emits an ELF object when it cannot link.
  const linked = !blob.startsWith(Buffer.from("\x7fELF").toString("hex"));
  return linked
    ? { blob, factoryDependencies, missingLibraries: [] }
    : { blob: "", factoryDependencies: {}, missingLibraries };
}

export function merge(results: BuildResult[]): BuildResult {
  return {
    code: Object.assign({}, ...results.map(({ code }) => code)),
    errors: results.flatMap(({ errors }) => errors),
  };
}

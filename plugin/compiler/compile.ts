import type { Build, BuildResult, Code } from "./build";
import { ContentCache } from "./cache";
import { hasErrors, isAcknowledged, withoutRepeats } from "./diagnostics";
import { buildWithNative } from "./native-backend";
import { defaultWorkerCount, Pool } from "./pool";
import { Program, withDescendants } from "./program";
import type { CompilerInput, CompilerOutput, OutputSelection, Settings } from "./standard-json";
import { type Compiler, defaultEvmVersion, installedResolcs, installedSolcs, runSolc } from "./toolchain";
import { buildWithWasm, probeResolc } from "./wasm-backend";

export interface CompileOptions {
  /** Defaults to the `solc` package. */
  solc?: Compiler;
  /** Defaults to the `@parity/resolc` package. */
  resolc?: Compiler;
  /** Where finished work is kept between calls. Without it nothing is written. */
  cacheDir?: string;
  /** Builds everything again, whatever the cache holds. */
  force?: boolean;
  /** The most compiler processes to run at once. Defaults to one per core. */
  workers?: number;
  /** Which contracts need code. Those that they create get it too. Defaults to all. */
  select?: (contract: { file: string; name: string }) => boolean;
  /** Called whenever a contract that the cache could not supply is taken up or finished. */
  onProgress?: (progress: Progress) => void;
}

export interface Progress {
  finished: number;
  total: number;
}

export interface PolkaVmOutput extends CompilerOutput {
  /** The compilers that ran, in their own words. */
  compilers: { solc: string; resolc: string };
}

/** What solc can say without generating code. */
const ANALYSIS_OUTPUTS = ["abi", "devdoc", "userdoc", "metadata", "storageLayout", "transientStorageLayout"];

/**
 * Compiles solc's standard JSON to PolkaVM. Every imported file must be among the sources. As with solc, mistakes in
 * the Solidity come back in `errors`; only a compiler that cannot run makes it throw. A contract that calls a public
 * library with no address in `settings.libraries` gets no code, and lists it in `missingLibraries`.
 *
 * @example
 * const output = await compileStandardJson({ language: "Solidity", sources: { "A.sol": { content } } });
 * const blob = `0x${output.contracts["A.sol"].A.evm.bytecode.object}`;
 */
export async function compileStandardJson(input: CompilerInput, options: CompileOptions = {}): Promise<PolkaVmOutput> {
  const { outputSelection = {}, ...settings } = input.settings ?? {};
  const solc = options.solc ?? installedSolcs()[0];
  const build: Build = {
    solc,
    resolc: options.resolc ?? installedResolcs()[0],
    settings: withDefaults(settings, solc),
    pool: new Pool(options.workers ?? defaultWorkerCount()),
    cache: new ContentCache(options.cacheDir, options.force),
    announce: progressCounter(options.onProgress),
  };
  try {
    const [analysis, probe] = await Promise.all([
      analyse(build, input, outputSelection),
      build.resolc.kind === "wasm" ? probeResolc(build) : undefined,
    ]);
    const compilers = { solc: build.solc.longVersion, resolc: probe?.revive_version ?? build.resolc.longVersion };
    if (hasErrors(analysis)) return { ...analysis, compilers };
    if (probe !== undefined && hasErrors(probe)) return { errors: probe.errors, compilers };

    const program = new Program(input.sources, analysis);
    const { select = () => true } = options;
    const contracts = withDescendants(program.contracts.filter((each) => each.deployable && select(each)));
    const result = await (probe === undefined
      ? buildWithNative(build, program, contracts)
      : buildWithWasm(build, program, contracts, probe.solcSettings!));
    return { ...assemble(program, result), compilers };
  } finally {
    await build.pool.close();
  }
}

function withDefaults(settings: Settings, solc: Compiler): Settings {
  const { enabled = true, mode = enabled ? "3" : "0" } = settings.optimizer ?? {};
  const evmVersion = settings.evmVersion ?? defaultEvmVersion(solc.version);
  return { ...settings, evmVersion, optimizer: { ...settings.optimizer, enabled, mode } };
}

function progressCounter(onProgress: CompileOptions["onProgress"]): Build["announce"] {
  const progress = { finished: 0, total: 0 };
  const add = (counter: keyof Progress, count: number): void => {
    progress[counter] += count;
    onProgress?.({ ...progress });
  };
  return ({ length }) => {
    add("total", length);
    return () => add("finished", length);
  };
}

/** One pass of solc over everything, for its errors, the ABIs and the ASTs. */
function analyse(build: Build, input: CompilerInput, selection: OutputSelection): Promise<CompilerOutput> {
  const { evmVersion, remappings, libraries, optimizer } = build.settings;
  const requested = Object.values(selection).flatMap((file) => Object.values(file).flat());
  const outputs = ["abi", "evm.methodIdentifiers", ...ANALYSIS_OUTPUTS.filter((each) => requested.includes(each))];
  const settings = {
    evmVersion,
    remappings,
    libraries,
    optimizer: { enabled: optimizer?.enabled },
    outputSelection: { "*": { "": ["ast"], "*": outputs } },
  };
  return runSolc(build.pool, build.solc, { language: input.language, sources: input.sources, settings });
}

/** Gives every contract the fields that Hardhat and its plugins expect of solc. */
function assemble(program: Program, { code, errors }: BuildResult): CompilerOutput {
  const { analysis } = program;
  for (const contract of program.contracts) {
    const output = analysis.contracts![contract.file][contract.name];
    const { blob = "", factoryDependencies = {}, missingLibraries = [] }: Partial<Code> = code[contract.id] ?? {};
    const bytecode = { object: blob, opcodes: "", sourceMap: "", linkReferences: {} };
    // A blob holds both the constructor and the runtime code.
    output.evm = { ...output.evm, bytecode, deployedBytecode: bytecode };
    output.factoryDependencies = factoryDependencies;
    if (missingLibraries.length > 0) output.missingLibraries = missingLibraries;
  }
  const news = errors.filter((each) => !isAcknowledged(each, program.sources));
  return { ...analysis, errors: withoutRepeats([...(analysis.errors ?? []), ...news]) };
}

import { type Build, type BuildResult, BYTECODE_SELECTION, type Code, codeOf, merge } from "./build";
import { fromResolc, hasErrors } from "./diagnostics";
import { type Contract, type Program, withDescendants } from "./program";
import type { CompilerOutput, Diagnostic, Libraries, Sources } from "./standard-json";
import { runSolc } from "./toolchain";
import { runWasmResolc, type ResolcRun } from "./wasm-resolc";
import { resolcWarnings } from "./warnings";
import { escapeName, fingerprint, linkedLibraries, withStableObjectNames } from "./yul";

interface Lowered {
  yul: string;
  fingerprint: string;
  libraries: string[];
  errors: Diagnostic[];
}

// All Yul comes first, since its size then orders the longer jobs that follow.
const LOWERING_PRIORITY = 2 ** 40;

/** Learns what this release of resolc asks of solc, so that our Yul is the Yul that it would get. */
export function probeResolc(build: Build): Promise<ResolcRun> {
  const settings = { ...build.settings, libraries: undefined, outputSelection: {} };
  return build.cache.remember(["probe", build.resolc.longVersion, build.solc.version, settings], () =>
    runWasmResolc(build, { sources: {}, settings, solcOutput: {} }),
  );
}

/**
 * Builds each contract in two cached jobs: solc lowers it to Yul, keyed by its sources, and resolc turns that into a
 * blob, keyed by the Yul. An edit that leaves a contract's Yul alone therefore does not rebuild it.
 */
export async function buildWithWasm(
  build: Build,
  program: Program,
  contracts: Contract[],
  solcSettings: object,
): Promise<BuildResult> {
  const jobs = new Jobs(build, program, contracts, solcSettings);
  const warnings = resolcWarnings(build, program).then((errors) => ({ code: {}, errors }));
  return merge(await Promise.all([...contracts.map(jobs.resultOf), warnings]));
}

class Jobs {
  /** The blobs of children, which come out of their parents' jobs. */
  private readonly byproducts = new Map<Contract, Code>();
  private readonly unfinished = new Map<Contract, () => void>();

  constructor(
    private readonly build: Build,
    private readonly program: Program,
    private readonly contracts: Contract[],
    private readonly solcSettings: object,
  ) {}

  readonly resultOf = once(async (contract: Contract): Promise<BuildResult> => {
    const members = withDescendants([contract]).map(async (each) => [each, await this.lower(each)] as const);
    const family = new Map(await Promise.all(members));
    await Promise.all(this.contracts.filter(({ children }) => children.includes(contract)).map(this.resultOf));
    const errors = [...family.values()].flatMap((each) => each.errors);
    const result = hasErrors({ errors }) ? { code: {}, errors } : await this.generate(family);
    this.unfinished.get(contract)?.();
    return result;
  });

  /** Compiles only the contract's own imports, so that its code does not depend on the rest of the project. */
  private readonly lower = once((contract: Contract): Promise<Lowered> => {
    const { cache, pool, solc } = this.build;
    const { file, name } = contract;
    const sources = this.program.closure([file]);
    const outputSelection = { "*": { "": ["ast"] }, [file]: { [name]: ["irOptimized"] } };
    const input = { language: "Solidity", sources, settings: { ...this.solcSettings, outputSelection } };
    return cache.remember(["yul", solc.longVersion, input], async () => {
      this.announce(contract);
      const output = await runSolc(pool, solc, input, LOWERING_PRIORITY + JSON.stringify(sources).length);
      const yul = withStableObjectNames(output.contracts?.[file]?.[name]?.irOptimized ?? "", output);
      const errors = (output.errors ?? []).filter(({ severity }) => severity === "error");
      return { yul, fingerprint: fingerprint(yul), libraries: linkedLibraries(yul), errors };
    });
  });

  /** Builds the first contract of `family`. resolc needs the rest, its descendants, for their code hashes. */
  private async generate(family: Map<Contract, Lowered>): Promise<BuildResult> {
    const { build, program } = this;
    const [[contract, lowered]] = family;
    const only = (code: Code, errors: Diagnostic[] = []): BuildResult => ({ code: { [contract.id]: code }, errors });
    const { libraries, missingLibraries } = pickLibraries(lowered.libraries, build.settings.libraries);
    if (missingLibraries.length > 0) return only({ blob: "", factoryDependencies: {}, missingLibraries });

    const settings = { ...build.settings, libraries, outputSelection: { "*": BYTECODE_SELECTION } };
    // Debug information holds the very names that a fingerprint leaves out.
    const exact = settings.polkavm?.debugInformation;
    const members = [...family].map(([{ id }, each]) => [id, exact ? each.yul : each.fingerprint]);
    return build.cache.remember(["blob", build.resolc.longVersion, settings, members], async () => {
      const built = this.byproducts.get(contract);
      if (built !== undefined) return only(built);

      this.announce(contract);
      const size = [...family.values()].reduce((sum, { yul }) => sum + yul.length, 0);
      const output = await runWasmResolc(build, { ...asSolcOutput(family), settings }, size);
      if (!hasErrors(output)) for (const member of family.keys()) this.byproducts.set(member, codeOf(member, output));
      const errors = (output.errors ?? []).map((raw) =>
        fromResolc({ ...raw, sourceLocation: contract.location }, program.analysis, program.sources),
      );
      return only(codeOf(contract, output), errors);
    });
  }

  private announce(contract: Contract): void {
    if (!this.unfinished.has(contract)) this.unfinished.set(contract, this.build.announce([contract]));
  }
}

function once<T>(compute: (contract: Contract) => T): (contract: Contract) => T {
  const results = new Map<Contract, T>();
  return (contract) => results.get(contract) ?? results.set(contract, compute(contract)).get(contract)!;
}

/** The least that resolc accepts from solc. It needs the sources to exist, but does not read them. */
function asSolcOutput(family: Map<Contract, Lowered>): { sources: Sources; solcOutput: CompilerOutput } {
  const sources: Sources = {};
  const contracts: NonNullable<CompilerOutput["contracts"]> = {};
  for (const [{ file, name }, { yul }] of family) {
    sources[file] = { content: "" };
    (contracts[file] ??= {})[name] = { irOptimized: yul, evm: { methodIdentifiers: {} } };
  }
  return { sources, solcOutput: { contracts } };
}

/** Only the addresses that a contract uses, so that linking one library does not rebuild everything. */
function pickLibraries(needed: string[], known: Libraries = {}): { libraries: Libraries; missingLibraries: string[] } {
  const libraries: Libraries = {};
  const missing = new Set(needed);
  for (const [file, addresses] of Object.entries(known)) {
    for (const [name, address] of Object.entries(addresses)) {
      if (missing.delete(`${file}:${name}`)) (libraries[escapeName(file)] ??= {})[name] = address;
    }
  }
  return { libraries, missingLibraries: [...missing] };
}

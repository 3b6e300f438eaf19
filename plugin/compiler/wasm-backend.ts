import { type Build, type BuildResult, BYTECODE_SELECTION, codeOf, merge } from "./build";
import { fromResolc, hasErrors } from "./diagnostics";
import { type Contract, type Program, withDescendants } from "./program";
import type { CompilerOutput, Diagnostic, Libraries } from "./standard-json";
import { runSolc } from "./toolchain";
import { runWasmResolc, type ResolcRun } from "./wasm-resolc";
import { resolcWarnings } from "./warnings";
import { fingerprint, linkedLibraries, withStableObjectNames } from "./yul";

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
  const finish = new Map<Contract, () => void>();
  const start = (contract: Contract): void => {
    if (!finish.has(contract)) finish.set(contract, build.announce([contract]));
  };
  const lowering = new Map(contracts.map((each) => [each, lower(build, program, each, solcSettings, start)]));

  const results = contracts.map(async (contract): Promise<BuildResult> => {
    const family = new Map(
      await Promise.all(withDescendants([contract]).map(async (each) => [each, await lowering.get(each)!] as const)),
    );
    const errors = [...family.values()].flatMap((each) => each.errors);
    const result = hasErrors({ errors }) ? { code: {}, errors } : await generate(build, program, family, start);
    finish.get(contract)?.();
    return result;
  });
  const warnings = resolcWarnings(build, program).then((errors) => ({ code: {}, errors }));
  return merge(await Promise.all([...results, warnings]));
}

/** Compiles only the contract's own imports, so that its code does not depend on the rest of the project. */
function lower(
  { cache, pool, solc }: Build,
  program: Program,
  contract: Contract,
  solcSettings: object,
  start: (contract: Contract) => void,
): Promise<Lowered> {
  const { file, name } = contract;
  const sources = program.closure([file]);
  const outputSelection = { "*": { "": ["ast"] }, [file]: { [name]: ["irOptimized"] } };
  const input = { language: "Solidity", sources, settings: { ...solcSettings, outputSelection } };
  return cache.remember(["yul", solc.longVersion, input], async () => {
    start(contract);
    const output = await runSolc(pool, solc, input, LOWERING_PRIORITY + JSON.stringify(sources).length);
    const yul = withStableObjectNames(output.contracts?.[file]?.[name]?.irOptimized ?? "", output);
    const errors = (output.errors ?? []).filter(({ severity }) => severity === "error");
    return { yul, fingerprint: fingerprint(yul), libraries: linkedLibraries(yul), errors };
  });
}

/** Builds the first contract of `family`. resolc needs the rest, its descendants, for their code hashes. */
async function generate(
  build: Build,
  program: Program,
  family: Map<Contract, Lowered>,
  start: (contract: Contract) => void,
): Promise<BuildResult> {
  const [[contract, lowered]] = family;
  const { libraries, missingLibraries } = pickLibraries(lowered.libraries, build.settings.libraries);
  if (missingLibraries.length > 0) {
    return { code: { [contract.id]: { blob: "", factoryDependencies: {}, missingLibraries } }, errors: [] };
  }

  const settings = { ...build.settings, libraries, outputSelection: { "*": BYTECODE_SELECTION } };
  // Debug information holds the very names that a fingerprint leaves out.
  const exact = settings.polkavm?.debugInformation;
  const members = [...family].map(([{ id }, each]) => [id, exact ? each.yul : each.fingerprint]);
  return build.cache.remember(["blob", build.resolc.longVersion, settings, members], async () => {
    start(contract);
    const contracts: NonNullable<CompilerOutput["contracts"]> = {};
    for (const [{ file, name }, { yul }] of family) {
      (contracts[file] ??= {})[name] = { irOptimized: yul, evm: { methodIdentifiers: {} } };
    }
    const sources = Object.fromEntries(Object.keys(contracts).map((file) => [file, { content: "" }]));
    const output = await runWasmResolc(build, { sources, settings, solcOutput: { contracts } }, lowered.yul.length);
    const errors = (output.errors ?? []).map((raw) =>
      fromResolc({ ...raw, sourceLocation: contract.location }, program.analysis, program.sources),
    );
    return { code: { [contract.id]: codeOf(contract, output) }, errors };
  });
}

/** Only the addresses that a contract uses, so that linking one library does not rebuild everything. */
function pickLibraries(needed: string[], known: Libraries = {}): { libraries: Libraries; missingLibraries: string[] } {
  const libraries: Libraries = {};
  const missing = new Set(needed);
  for (const [file, addresses] of Object.entries(known)) {
    for (const [name, address] of Object.entries(addresses)) {
      if (missing.delete(`${file}:${name}`)) (libraries[file] ??= {})[name] = address;
    }
  }
  return { libraries, missingLibraries: [...missing] };
}

import { type Build, type BuildResult, BYTECODE_SELECTION, codeOf, merge } from "./build";
import { fromResolc } from "./diagnostics";
import { CompilerUnavailableError } from "./errors";
import { type Contract, type Program, reachable, withDescendants } from "./program";
import { parseOutput, settingsFor } from "./toolchain";

/** A native resolc runs solc itself and selects by file, so it gets a job per file. */
export async function buildWithNative(build: Build, program: Program, contracts: Contract[]): Promise<BuildResult> {
  if (build.solc.kind !== "native") {
    throw new CompilerUnavailableError(`A native resolc runs only a native solc, which ${build.solc.path} is not.`);
  }
  return merge(await Promise.all(families(contracts).map((family) => buildFamily(build, program, family))));
}

/** Contracts that share a file or create one another are built together: a parent embeds its child's code hash. */
function families(contracts: Contract[]): Contract[][] {
  const related = (one: Contract): Contract[] =>
    contracts.filter(
      (other) => other.file === one.file || other.children.includes(one) || one.children.includes(other),
    );
  const placed = new Set<Contract>();
  return contracts.flatMap((contract) => {
    if (placed.has(contract)) return [];
    const family = reachable([contract], related);
    for (const member of family) placed.add(member);
    return [family];
  });
}

function buildFamily(build: Build, program: Program, family: Contract[]): Promise<BuildResult> {
  const { cache, pool, solc, resolc } = build;
  const files = [...new Set(family.map(({ file }) => file))].sort();
  const sources = program.closure(files);
  const outputSelection = Object.fromEntries(files.map((file) => [file, BYTECODE_SELECTION]));
  const settings = settingsFor(resolc, { ...build.settings, outputSelection });
  const input = JSON.stringify({ language: "Solidity", sources, settings });
  const members = family.map(({ id }) => id).sort();

  return cache.remember(["native", resolc.longVersion, solc.longVersion, members, input], async () => {
    const finish = build.announce(family);
    const args = ["--standard-json", "--solc", solc.path];
    const output = parseOutput(await pool.run({ tool: "native", executable: resolc.path, args, input }, input.length));
    finish();
    const code = Object.fromEntries(family.map((contract) => [contract.id, codeOf(contract, output)]));
    // resolc names a missing library only on the contract that calls it, though it links none of its ancestors either.
    for (const contract of family) {
      const missing = withDescendants([contract]).flatMap(({ id }) => code[id].missingLibraries);
      code[contract.id].missingLibraries = [...new Set(missing)].sort();
    }
    const errors = (output.errors ?? [])
      .filter(({ message }) => !message.includes(" is unlinked."))
      .map((raw) => (raw.errorCode ? raw : fromResolc(raw, output, sources)));
    return { code, errors };
  });
}

import type { CompilerOutput, Diagnostic } from "../../compiler";
import { diagnostic, hasErrors } from "../../compiler/diagnostics";
import type { ContractOutput } from "../../compiler/standard-json";
import { refusalOf } from "./size";

/** Builds the contracts with these fully qualified names at level "z". */
type BuildSmall = (names: ReadonlySet<string>) => Promise<CompilerOutput>;

/**
 * At the default level, code as ordinary as OpenZeppelin's ERC-4626 is over the chain's limit on a basic block. This
 * replaces each blob that the chain would refuse with one optimized for size, if the chain accepts that.
 *
 * A factory holds its children's code hashes, so it must have their level. Each choice depends only on a contract and
 * its descendants, which keeps artifacts from separate builds in agreement.
 */
export async function shrinkRefused(output: CompilerOutput, buildSmall: BuildSmall): Promise<void> {
  const contracts = byName(output);
  const refused = new Set([...contracts].flatMap(([name, contract]) => (isRefused(contract) ? name : [])));
  const childrenOf = (name: string): string[] => Object.values(contracts.get(name)?.factoryDependencies ?? {});
  const isCandidate = (name: string): boolean =>
    (refused.has(name) || childrenOf(name).length > 0) && childrenOf(name).every(isCandidate);
  const candidates = new Set(refused.size === 0 ? [] : [...contracts.keys()].filter(isCandidate));
  if (candidates.size === 0) return;

  const rebuilt = await buildSmall(candidates);
  if (hasErrors(rebuilt)) return;
  const small = byName(rebuilt);
  const isShrunk = (name: string): boolean =>
    candidates.has(name) && !isRefused(small.get(name)) && childrenOf(name).every(isShrunk);
  const shrunk = [...candidates].filter(isShrunk);
  for (const name of contracts.keys()) {
    const child = childrenOf(name).find(isShrunk);
    if (child !== undefined && !shrunk.includes(name)) (output.errors ??= []).push(mixedLevels(name, child));
  }
  for (const name of shrunk) Object.assign(contracts.get(name)!, small.get(name), { optimizerMode: "z" });
}

function byName({ contracts = {} }: CompilerOutput): Map<string, ContractOutput> {
  return new Map(
    Object.entries(contracts).flatMap(([file, outputs]) =>
      Object.entries(outputs).map(([name, contract]) => [`${file}:${name}`, contract] as const),
    ),
  );
}

function isRefused(contract: ContractOutput | undefined): boolean {
  const blob = contract?.evm?.bytecode?.object;
  return Boolean(blob) && refusalOf(Buffer.from(blob!, "hex")) !== undefined;
}

function mixedLevels(factory: string, child: string): Diagnostic {
  const message =
    `${factory} cannot create ${child}, which Theseus accepts only when it is optimized for size. ` +
    `Set resolc.settings.optimizer.parameters to "z".`;
  return diagnostic("warning", "Warning", message);
}

import type { Artifact } from "hardhat/types";
import { parseFullyQualifiedName } from "hardhat/utils/contract-names";

import type { ContractOutput } from "../../compiler/standard-json";

/** An artifact built for a Theseus network. */
export interface PolkaVmArtifact extends Artifact {
  /** The contracts that this one creates with `new`: `0x` code hash → fully qualified name. */
  factoryDependencies: Record<string, string>;
}

/** Opens the bytecode of a contract that waits for its libraries. The number is the layout's version. */
export const UNLINKED_MARK = Buffer.from("hardhat-theseus unlinked 1\n").toString("hex");
const ADDRESS_BYTES = 20;

export function toPolkaVmArtifact(artifact: Artifact, output: ContractOutput): PolkaVmArtifact {
  const children = Object.entries(output.factoryDependencies ?? {});
  const factoryDependencies = Object.fromEntries(children.map(([hash, name]) => [`0x${hash}`, name]));
  return {
    ...artifact,
    ...(output.missingLibraries && linkingForm(artifact, output.missingLibraries)),
    factoryDependencies,
  };
}

/**
 * Deployment tools link by writing addresses into bytecode, but a blob holds an address as instructions of varying
 * length. So they get a form to fill in: the mark, the contract's name, a zero byte and a slot for each library.
 */
function linkingForm({ sourceName, contractName }: Artifact, libraries: string[]): Partial<Artifact> {
  let form = UNLINKED_MARK + Buffer.from(`${sourceName}:${contractName}\0`).toString("hex");
  const linkReferences: Artifact["linkReferences"] = {};
  for (const library of libraries) {
    const { sourceName: file, contractName: name } = parseFullyQualifiedName(library);
    (linkReferences[file] ??= {})[name] = [{ start: form.length / 2, length: ADDRESS_BYTES }];
    form += `__$${"0".repeat(2 * ADDRESS_BYTES - 6)}$__`;
  }
  const bytecode = `0x${form}`;
  return { bytecode, deployedBytecode: bytecode, linkReferences, deployedLinkReferences: linkReferences };
}

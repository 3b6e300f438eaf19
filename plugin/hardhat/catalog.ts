import type { Artifacts } from "hardhat/types";
import type { Abi } from "viem";

import type { PolkaVmArtifact } from "./compile";

/** The project's compiled contracts, for the look-ups that start from bytes and not from a name. */
export interface Catalog {
  /** By fully qualified name. */
  contracts: ReadonlyMap<string, PolkaVmArtifact>;
  /** Every custom error that any of them declares. */
  errorAbi: Abi;
}

// Hardhat keeps one list of paths until the next compile, so the list's identity says when to read again.
const catalogs = new WeakMap<string[], Promise<Catalog>>();

export async function loadCatalog(artifacts: Artifacts): Promise<Catalog> {
  const paths = await artifacts.getArtifactPaths();
  const catalog = catalogs.get(paths) ?? readCatalog(artifacts);
  catalogs.set(paths, catalog);
  return catalog;
}

async function readCatalog(artifacts: Artifacts): Promise<Catalog> {
  const names = await artifacts.getAllFullyQualifiedNames();
  const contracts = new Map(names.map((name) => [name, artifacts.readArtifactSync(name) as PolkaVmArtifact]));
  const errorAbi = [...contracts.values()].flatMap(({ abi }) => (abi as Abi).filter(({ type }) => type === "error"));
  return { contracts, errorAbi };
}

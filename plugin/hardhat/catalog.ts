import type { Artifacts } from "hardhat/types";
import type { Abi } from "viem";

import type { KnownContract, KnownContracts } from "../protocol/call-stack";
import type { Hex } from "../protocol/types";
import type { PolkaVmArtifact } from "./compile";

/** The project's compiled contracts, for the look-ups that start from bytes and not from a name. */
export interface Catalog {
  /** By fully qualified name. */
  contracts: ReadonlyMap<string, PolkaVmArtifact>;
  /** Every custom error that any of them declares. */
  errorAbi: Abi;
  /** For call stacks. */
  known: KnownContracts;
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
  const abi = [...contracts.values()].flatMap((artifact) => artifact.abi as Abi);
  let byCodeHash: Map<Hex, KnownContract> | undefined;
  const known: KnownContracts = {
    find: (codeHash) => (byCodeHash ??= indexByCodeHash([...contracts.values()])).get(codeHash),
    abi: abi.filter(({ type }) => type === "function" || type === "error"),
  };
  return { contracts, errorAbi: abi.filter(({ type }) => type === "error"), known };
}

function indexByCodeHash(artifacts: PolkaVmArtifact[]): Map<Hex, KnownContract> {
  const { fromHex, keccak256, toHex } = require("../chain/bytes") as typeof import("../chain/bytes");
  return new Map(
    artifacts.map(({ contractName, abi, bytecode }) => [
      toHex(keccak256(fromHex(bytecode as Hex))),
      { name: contractName, abi },
    ]),
  );
}

import type { Hex } from "../protocol/types";
import type { Catalog } from "./catalog";

/**
 * On PolkaVM `new Child()` names its child by code hash, and traps unless that code is already on the chain. This
 * gives the code of every contract that a deployment's contract can create, directly or not.
 */
export function descendantsOf({ contracts }: Catalog, code: string): Hex[] {
  const childrenOf = (name: string): string[] => Object.values(contracts.get(name)?.factoryDependencies ?? {});
  const factory = [...contracts].find(
    ([name, { bytecode }]) => childrenOf(name).length > 0 && code.startsWith(bytecode),
  );
  const names = new Set(factory === undefined ? [] : childrenOf(factory[0]));
  for (const name of names) for (const child of childrenOf(name)) names.add(child);
  return [...names].flatMap((name) => (contracts.get(name)?.bytecode as Hex | undefined) ?? []);
}

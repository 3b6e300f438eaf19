import { ProviderWrapper } from "hardhat/plugins";
import type { Artifacts, EIP1193Provider, RequestArguments } from "hardhat/types";
import { parseTransaction } from "viem";

import type { AgentsBackend } from "../protocol/backend";
import type { Hex } from "../protocol/types";
import { type Catalog, loadCatalog } from "./catalog";

/**
 * On PolkaVM `new Child()` names its child by code hash, and traps unless that code is already on the chain. This
 * uploads the descendants of a contract that is about to be deployed, whichever library deploys it.
 */
export class ChildCodeUploader extends ProviderWrapper {
  constructor(
    provider: EIP1193Provider,
    private readonly artifacts: Artifacts,
    private readonly backend: AgentsBackend,
  ) {
    super(provider);
  }

  request(args: RequestArguments): Promise<unknown> {
    const code = deployedCode(args);
    if (code === undefined) return this._wrappedProvider.request(args);
    return this.uploadDescendants(code).then(() => this._wrappedProvider.request(args));
  }

  private async uploadDescendants(code: string): Promise<void> {
    for (const blob of descendantsOf(await loadCatalog(this.artifacts), code)) await this.backend.uploadCode(blob);
  }
}

/** A deployment's data. Malformed parameters are left for the chain to refuse. */
function deployedCode({ method, params }: RequestArguments): string | undefined {
  let transaction = Array.isArray(params) ? params[0] : undefined;
  if (method === "eth_sendRawTransaction") {
    try {
      transaction = parseTransaction(transaction);
    } catch {
      return undefined;
    }
  } else if (method !== "eth_sendTransaction" && method !== "eth_estimateGas") return undefined;
  const code = transaction?.to ? undefined : (transaction?.input ?? transaction?.data);
  return typeof code === "string" ? code : undefined;
}

function descendantsOf({ contracts }: Catalog, code: string): Hex[] {
  const childrenOf = (name: string): string[] => Object.values(contracts.get(name)?.factoryDependencies ?? {});
  const factory = [...contracts].find(
    ([name, { bytecode }]) => childrenOf(name).length > 0 && code.startsWith(bytecode),
  );
  const names = new Set(factory === undefined ? [] : childrenOf(factory[0]));
  for (const name of names) for (const child of childrenOf(name)) names.add(child);
  return [...names].flatMap((name) => (contracts.get(name)?.bytecode as Hex | undefined) ?? []);
}

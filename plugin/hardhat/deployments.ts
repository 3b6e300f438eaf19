import { ProviderWrapper } from "hardhat/plugins";
import type { EIP1193Provider, HardhatRuntimeEnvironment, RequestArguments } from "hardhat/types";
import { parseTransaction } from "viem";

import type { Address } from "../protocol/types";
import { type Catalog, loadCatalog } from "./catalog";
import { descendantsOf } from "./child-code";
import type { Link } from "./link";
import { assertTrustedResolc } from "./trusted-resolc";

interface Deployment {
  code: string;
  deployer?: Address;
}

/** Checks a contract's compiler and uploads its children before it is deployed, whichever library deploys it. */
export class DeploymentPreparer extends ProviderWrapper {
  constructor(
    provider: EIP1193Provider,
    private readonly hre: HardhatRuntimeEnvironment,
    private readonly link: Link,
  ) {
    super(provider);
  }

  request(args: RequestArguments): Promise<unknown> {
    const deployment = deploymentOf(args);
    if (deployment === undefined) return this._wrappedProvider.request(args);
    return this.prepare(deployment).then(() => this._wrappedProvider.request(args));
  }

  private async prepare({ code, deployer }: Deployment): Promise<void> {
    const catalog = await loadCatalog(this.hre.artifacts);
    if (!this.link.isSimulated) await assertTrustedCompiler(this.hre, catalog, code);
    for (const blob of descendantsOf(catalog, code)) await this.link.uploadCode(blob, deployer);
  }
}

/** It asks the artifact's own build, which under `--no-compile` may not be the installed compiler's. */
async function assertTrustedCompiler(hre: HardhatRuntimeEnvironment, catalog: Catalog, code: string): Promise<void> {
  const [name] =
    [...catalog.contracts].find(([, { bytecode }]) => bytecode !== "0x" && code.startsWith(bytecode)) ?? [];
  const build = name === undefined ? undefined : await hre.artifacts.getBuildInfo(name);
  const resolc = (build?.output as { compilers?: { resolc: string } })?.compilers?.resolc;
  if (name !== undefined && resolc !== undefined) assertTrustedResolc(hre, name, resolc);
}

/** Malformed parameters are left for the chain to refuse. */
function deploymentOf({ method, params }: RequestArguments): Deployment | undefined {
  let transaction = Array.isArray(params) ? params[0] : undefined;
  if (method === "eth_sendRawTransaction") {
    try {
      transaction = parseTransaction(transaction);
    } catch {
      return undefined;
    }
  } else if (method !== "eth_sendTransaction" && method !== "eth_estimateGas") return undefined;
  const code = transaction?.to ? undefined : (transaction?.input ?? transaction?.data);
  return typeof code === "string" ? { code, deployer: transaction.from } : undefined;
}

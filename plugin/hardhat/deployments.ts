import { ProviderWrapper } from "hardhat/plugins";
import type { EIP1193Provider, HardhatRuntimeEnvironment, RequestArguments } from "hardhat/types";
import { parseTransaction } from "viem";

import { TheseusError } from "../protocol/errors";
import type { Address } from "../protocol/types";
import { type Catalog, loadCatalog } from "./catalog";
import { descendantsOf } from "./child-code";
import type { Link } from "./link";

/** The release that targets Theseus's pallet-revive. Those before it have miscompilations that it fixes. */
const OLDEST_TRUSTED_RESOLC = "1.3.0";

/** Code from an old resolc was about to go to a real chain. Nothing was sent. */
export class OldCompilerError extends TheseusError {}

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

/** Refuses `subject`, which is code for a real chain, if its resolc is old and the config does not name it. */
export function assertTrustedResolc(hre: HardhatRuntimeEnvironment, subject: string, resolc: string): void {
  const { coerce, lt } = require("semver") as typeof import("semver");
  const version = coerce(resolc)?.version;
  if (version === undefined || !lt(version, OLDEST_TRUSTED_RESOLC) || version === hre.userConfig.resolc?.version)
    return;
  throw new OldCompilerError(
    `${subject} was compiled by resolc ${version}, which has miscompilations that ${OLDEST_TRUSTED_RESOLC} fixes, so it is ` +
      `not deployed to a real chain. Install @parity/resolc ${OLDEST_TRUSTED_RESOLC} or later and compile again, ` +
      `or accept the risk with resolc: { version: "${version}" } in the config.`,
  );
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

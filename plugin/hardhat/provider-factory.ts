import { extendProvider } from "hardhat/config";
import { HardhatContext } from "hardhat/internal/context";
import { BackwardsCompatibilityProviderAdapter } from "hardhat/internal/core/providers/backwards-compatibility";
import { applyProviderWrappers } from "hardhat/internal/core/providers/construction";
import type { EIP1193Provider, EthereumProvider, HardhatRuntimeEnvironment } from "hardhat/types";

import { LinkingProvider } from "./compile/linking-provider";
import { EMBEDDED_NETWORK } from "./networks";
import type { Session } from "./session";

/** Has `hre.network.provider` reach the session's chain, once something uses it. */
export function serveProvider(hre: HardhatRuntimeEnvironment, open: () => Session): void {
  const lazy = hre.network.provider as unknown as { _providerFactory: () => Promise<EthereumProvider> };
  const isEmbedded = hre.network.name === EMBEDDED_NETWORK;
  const create = isEmbedded ? () => createInProcess(hre, open()) : lazy._providerFactory;
  // Registered this late because the mere presence of an extender changes how Hardhat Network prices transactions.
  if (!isEmbedded) extendProvider((http, _config, name) => (name === hre.network.name ? open().serve(http) : http));
  // An extender would put the linker behind Hardhat's signer, too late to change a transaction.
  lazy._providerFactory = async () =>
    new BackwardsCompatibilityProviderAdapter(new LinkingProvider(await create(), hre));
}

/** Hardhat's own steps, with the chain in place of an HTTP client that would be slow to load and never used. */
async function createInProcess(
  { config, network }: HardhatRuntimeEnvironment,
  session: Session,
): Promise<EIP1193Provider> {
  const { providerExtenders } = HardhatContext.getHardhatContext();
  let provider = session.serve();
  for (const extend of providerExtenders) provider = await extend(provider, config, network.name);
  return applyProviderWrappers(provider, network.config, providerExtenders);
}

import type { HardhatRuntimeEnvironment } from "hardhat/types";

import { CHAIN_ID } from "../../protocol/chain";
import { TheseusError } from "../../protocol/errors";
import { findIntended } from "../../protocol/suggest";
import { quote } from "../../protocol/terminal-text";

export class AmbiguousTargetError extends TheseusError {}

/** Hardhat ignores network keys that it does not know, so a slip there would quietly give EVM artifacts. */
export function assertEvmIsMeant({ network }: Pick<HardhatRuntimeEnvironment, "network">): void {
  // Parity's plugin has taken the network on.
  if ("polkadot" in network) return;
  for (const [key, value] of Object.entries(network.config)) {
    const asksForPolkaVm = findIntended(key, ["polkadot"]) !== undefined && value && value.target !== "evm";
    if (asksForPolkaVm || value === CHAIN_ID || value === String(CHAIN_ID)) {
      throw new AmbiguousTargetError(
        `The network ${quote(network.name)} would get EVM artifacts, though its ${quote(key)} key suggests PolkaVM. ` +
          `For Theseus, set chainId: ${CHAIN_ID}. Otherwise remove the key.`,
      );
    }
  }
}

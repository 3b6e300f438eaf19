import type * as Bindings from "@polkadot-api/substrate-bindings" with { "resolution-mode": "import" };

/** It takes longer to load than the rest of the node, and an Ethereum client never needs it. */
export function bindings(): typeof Bindings {
  return require("@polkadot-api/substrate-bindings");
}

import { numberToBytes } from "viem";

import { toHex } from "../bytes";
import { toEthTransaction } from "./eth-send";
import { executionError } from "./failures";
import { toQuantity } from "./format";
import { method, type Methods } from "./method";
import { applyOverrides, stateOverrides } from "./overrides";
import { address, atBlock, blockTag, quantity, transactionRequest } from "./params";

export const storageSlot = quantity.transform((slot) => numberToBytes(slot, { size: 32 }));

/** Reads and dry runs, at any block. */
export const stateMethods: Methods = {
  eth_getBalance: method([address, blockTag], (chain, account, tag) =>
    toQuantity(atBlock(chain, tag, () => chain.runtime.revive.balanceOf(account))),
  ),

  eth_getTransactionCount: method([address, blockTag], (chain, account, tag) =>
    toQuantity(
      tag === "pending"
        ? chain.mempool.nextNonce(account)
        : atBlock(chain, tag, () => chain.runtime.revive.nonceOf(account)),
    ),
  ),

  eth_getCode: method([address, blockTag], (chain, account, tag) =>
    toHex(atBlock(chain, tag, () => chain.runtime.revive.codeAt(account))),
  ),

  eth_getStorageAt: method([address, storageSlot, blockTag], (chain, account, slot, tag) =>
    toHex(atBlock(chain, tag, () => chain.runtime.revive.storageAt(account, slot)) ?? new Uint8Array(32)),
  ),

  eth_call: method([transactionRequest, blockTag, stateOverrides], async (chain, request, tag, overrides) => {
    const { revive } = chain.runtime;
    const result = atBlock(chain, tag, () => {
      applyOverrides(revive, overrides);
      return revive.dryRunEthTransaction(toEthTransaction(request));
    });
    if (result.outcome.status === "success") return toHex(result.outcome.data);
    throw await executionError(chain, result);
  }),

  eth_estimateGas: method(
    [transactionRequest, blockTag.removeDefault().default("pending"), stateOverrides],
    async (chain, request, tag, overrides) => {
      const { revive } = chain.runtime;
      const estimate = atBlock(chain, tag, () => {
        applyOverrides(revive, overrides);
        const call = toEthTransaction(request);
        const tried = revive.estimateGas(call);
        // No transaction follows a failed estimate, so this is the only run whose console.log can be seen.
        if (tried.outcome.status !== "success") revive.dryRunEthTransaction(call);
        return tried;
      });
      if (estimate.outcome.status === "success") return toQuantity(estimate.gas);
      throw await executionError(chain, estimate);
    },
  ),
};

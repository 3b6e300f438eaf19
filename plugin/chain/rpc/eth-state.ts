import { numberToBytes } from "viem";

import { toHex } from "../bytes";
import { outputOf } from "./errors";
import { toEthTransaction } from "./eth-send";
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

  eth_call: method([transactionRequest, blockTag, stateOverrides], (chain, request, tag, overrides) => {
    const { revive } = chain.runtime;
    const result = atBlock(chain, tag, () => {
      applyOverrides(revive, overrides);
      return revive.dryRunEthTransaction(toEthTransaction(request));
    });
    return toHex(outputOf(result.outcome));
  }),

  eth_estimateGas: method(
    [transactionRequest, blockTag.removeDefault().default("pending"), stateOverrides],
    (chain, request, tag, overrides) => {
      const { revive } = chain.runtime;
      const estimate = atBlock(chain, tag, () => {
        applyOverrides(revive, overrides);
        return revive.estimateGas(toEthTransaction(request));
      });
      outputOf(estimate.outcome);
      return toQuantity(estimate.gas);
    },
  ),
};

import { numberToBytes } from "viem";

import { toHex } from "../bytes";
import { outputOf } from "./errors";
import { toEthTransaction } from "./eth-send";
import { toQuantity } from "./format";
import { method, type Methods } from "./method";
import { address, atBlock, blockTag, quantity, transactionRequest } from "./params";

export const storageSlot = quantity.transform((slot) => numberToBytes(slot, { size: 32 }));

/** Reads and dry runs, at any block. */
export const stateMethods: Methods = {
  eth_getBalance: method([address, blockTag], ({ runtime: { blocks, revive } }, account, tag) =>
    toQuantity(atBlock(blocks, tag, () => revive.balanceOf(account))),
  ),

  eth_getTransactionCount: method([address, blockTag], ({ runtime: { blocks, revive } }, account, tag) =>
    toQuantity(atBlock(blocks, tag, () => revive.nonceOf(account))),
  ),

  eth_getCode: method([address, blockTag], ({ runtime: { blocks, revive } }, account, tag) =>
    toHex(atBlock(blocks, tag, () => revive.codeAt(account))),
  ),

  eth_getStorageAt: method([address, storageSlot, blockTag], ({ runtime: { blocks, revive } }, account, slot, tag) =>
    toHex(atBlock(blocks, tag, () => revive.storageAt(account, slot)) ?? new Uint8Array(32)),
  ),

  eth_call: method([transactionRequest, blockTag], ({ runtime: { blocks, revive } }, request, tag) =>
    toHex(outputOf(atBlock(blocks, tag, () => revive.dryRunEthTransaction(toEthTransaction(request))).outcome)),
  ),

  eth_estimateGas: method(
    [transactionRequest, blockTag.removeDefault().default("pending")],
    ({ runtime: { blocks, revive } }, request, tag) => {
      const { gas, outcome } = atBlock(blocks, tag, () => revive.estimateGas(toEthTransaction(request)));
      outputOf(outcome);
      return toQuantity(gas);
    },
  ),
};

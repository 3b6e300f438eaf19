import { z } from "zod";

import { BLOCK_TIME_SECONDS, CHAIN_ID } from "../../protocol/chain";
import type { EmbeddedChain } from "../chain";
import { INVALID_PARAMS, RpcError } from "./errors";
import { storageSlot } from "./eth-state";
import { toQuantity } from "./format";
import { method, type Method, type Methods } from "./method";
import { address, bytes, count, hash, quantity } from "./params";
import { fromHex } from "../bytes";

/** hardhat-network-helpers works only with a client whose version starts with this word. */
const CLIENT_VERSION = "HardhatNetwork/hardhat-theseus";

/** Block numbers are 32 bits wide on Theseus. */
const MAX_BLOCK_NUMBER = 2 ** 32 - 1;

const seconds = z.union([
  count,
  z
    .string()
    .regex(/^\d{1,15}$/)
    .transform(Number),
]);

/** Hardhat's setters all answer `true`. */
function setter(set: Method): Method {
  return (chain, params) => {
    set(chain, params);
    return true;
  };
}

function setNextTimestamp({ runtime: { blocks } }: EmbeddedChain, timestamp: number): void {
  const previous = blocks.latest.timestamp;
  if (timestamp <= previous) {
    throw new RpcError(
      INVALID_PARAMS,
      `Timestamp ${timestamp} is not after the previous block's timestamp ${previous}.`,
    );
  }
  blocks.setNextTimestamp(timestamp);
}

/** The methods that Hardhat Network adds for tests, under its names. */
export const developmentMethods: Methods = {
  web3_clientVersion: () => CLIENT_VERSION,
  hardhat_getAutomine: () => true,

  hardhat_metadata: ({ runtime: { blocks } }) => ({
    clientVersion: CLIENT_VERSION,
    chainId: CHAIN_ID,
    instanceId: blocks.instanceId,
    latestBlockNumber: blocks.head,
    latestBlockHash: blocks.hashOf(blocks.head),
  }),

  evm_snapshot: (chain) => toQuantity(chain.snapshot()),
  evm_revert: method([count], (chain, snapshotId) => chain.revert(snapshotId)),
  hardhat_reset: setter((chain) => chain.reset()),

  evm_mine: method([seconds.optional()], async (chain, timestamp) => {
    if (timestamp !== undefined) setNextTimestamp(chain, timestamp);
    await chain.miner.mine(1);
    return "0";
  }),

  hardhat_mine: method([count.default(1), count.default(BLOCK_TIME_SECONDS)], async (chain, blocks, interval) => {
    if (chain.runtime.blocks.head + blocks > MAX_BLOCK_NUMBER) {
      throw new RpcError(INVALID_PARAMS, `Cannot mine ${blocks} blocks: block numbers end at ${MAX_BLOCK_NUMBER}.`);
    }
    await chain.miner.mine(blocks, interval);
    return true;
  }),

  evm_setNextBlockTimestamp: method([seconds], (chain, timestamp) => {
    setNextTimestamp(chain, timestamp);
    return String(timestamp);
  }),

  evm_increaseTime: method([seconds], ({ runtime }, increase) => String(runtime.blocks.increaseTime(increase))),

  hardhat_setCoinbase: setter(method([address], ({ runtime }, author) => runtime.blocks.setAuthor(author))),
  hardhat_impersonateAccount: setter(method([address], (chain, account) => chain.impersonated.add(account))),
  hardhat_stopImpersonatingAccount: method([address], (chain, account) => chain.impersonated.delete(account)),

  hardhat_setBalance: setter(
    method([address, quantity], ({ runtime }, account, wei) => runtime.revive.setBalance(account, wei)),
  ),
  hardhat_setNonce: setter(
    method([address, count], ({ runtime }, account, nonce) => runtime.revive.setNonce(account, nonce)),
  ),
  hardhat_setCode: setter(
    method([address, bytes], ({ runtime }, account, code) => runtime.revive.setCode(account, code)),
  ),
  hardhat_setStorageAt: setter(
    method([address, storageSlot, hash], ({ runtime }, account, slot, word) =>
      runtime.revive.setStorageAt(account, slot, fromHex(word)),
    ),
  ),
};

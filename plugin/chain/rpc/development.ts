import { z } from "zod";

import { CHAIN_ID } from "../../protocol/chain";
import { INVALID_PARAMS, METHOD_NOT_FOUND } from "../../protocol/rpc-codes";
import { fromHex } from "../bytes";
import { RpcError } from "./errors";
import { storageSlot } from "./eth-state";
import { toQuantity } from "./format";
import { method, type Method, type Methods, setter } from "./method";
import { address, bytes, count, hash, quantity } from "./params";

/** hardhat-network-helpers works only with a client whose version starts with this word. */
const CLIENT_VERSION = "HardhatNetwork/hardhat-theseus";

const FIXED_PRICE = "the embedded chain's gas price is fixed, and eth_gasPrice gives it";

/** Hardhat Network's methods that have nothing to act on here, with the reason. */
const MEANINGLESS = {
  evm_setBlockGasLimit: "a Theseus block is limited by weight, not by gas. Give the transaction a gas limit",
  hardhat_setNextBlockBaseFeePerGas: FIXED_PRICE,
  hardhat_setMinGasPrice: FIXED_PRICE,
  hardhat_setPrevRandao: "resolc compiles block.prevrandao to a constant, so it is no source of randomness",
};

function refusing([name, reason]: [string, string]): [string, Method] {
  return [
    name,
    () => {
      throw new RpcError(METHOD_NOT_FOUND, `${name} has no meaning on Theseus: ${reason}.`);
    },
  ];
}

/** The methods that Hardhat Network adds for tests, under its names. */
export const developmentMethods: Methods = {
  ...Object.fromEntries(Object.entries(MEANINGLESS).map(refusing)),

  web3_clientVersion: () => CLIENT_VERSION,

  hardhat_metadata: ({ runtime: { blocks }, instanceId }) => ({
    clientVersion: CLIENT_VERSION,
    chainId: CHAIN_ID,
    instanceId,
    latestBlockNumber: blocks.head,
    latestBlockHash: blocks.hashOf(blocks.head),
  }),

  evm_snapshot: (chain) => toQuantity(chain.snapshot()),
  evm_revert: method([count], (chain, snapshotId) => chain.revert(snapshotId)),

  hardhat_reset: setter(
    method([z.object({ forking: z.unknown() }).optional()], (chain, options) => {
      if (options?.forking === undefined) return chain.reset();
      throw new RpcError(
        INVALID_PARAMS,
        "The embedded chain cannot fork. To fork an EVM chain, use --network hardhat.",
      );
    }),
  ),

  hardhat_setCoinbase: setter(method([address], ({ runtime }, author) => runtime.blocks.setAuthor(author))),
  hardhat_impersonateAccount: setter(method([address], (chain, account) => chain.impersonated.add(account))),
  hardhat_stopImpersonatingAccount: method([address], (chain, account) => chain.impersonated.delete(account)),

  hardhat_setBalance: setter(
    method([address, quantity], ({ runtime }, account, wei) => runtime.revive.setBalance(account, wei)),
  ),
  hardhat_setNonce: setter(
    method([address, count], ({ runtime: { revive }, mempool }, account, nonce) => {
      // Used again, a nonce would give two transactions one hash.
      const current = revive.nonceOf(account);
      if (nonce < current) {
        throw new RpcError(
          INVALID_PARAMS,
          `New nonce (${nonce}) must not be smaller than the existing nonce (${current}).`,
        );
      }
      if (!mempool.isEmpty)
        throw new RpcError(INVALID_PARAMS, "Cannot set a nonce while transactions are pending. Mine them first.");
      revive.setNonce(account, nonce);
    }),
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

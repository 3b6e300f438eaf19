import { CHAIN_ID } from "../../protocol/chain";
import { fromHex } from "../bytes";
import { storageSlot } from "./eth-state";
import { toQuantity } from "./format";
import { method, type Methods, setter } from "./method";
import { address, bytes, count, hash, quantity } from "./params";

/** hardhat-network-helpers works only with a client whose version starts with this word. */
const CLIENT_VERSION = "HardhatNetwork/hardhat-theseus";

/** The methods that Hardhat Network adds for tests, under its names. */
export const developmentMethods: Methods = {
  web3_clientVersion: () => CLIENT_VERSION,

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

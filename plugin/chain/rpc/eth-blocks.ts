import { z } from "zod";

import { CHAIN_ID } from "../../protocol/chain";
import { formatBlock, formatMined, formatPendingBlock, formatReceipt, formatTransaction, toQuantity } from "./format";
import { method, type Methods } from "./method";
import { blockTag, count, findBlock, getBlock, hash } from "./params";

const MAX_FEE_HISTORY_BLOCKS = 256;

const getBlockMethod = method([blockTag, z.boolean().default(false)], (chain, tag, withTransactions) => {
  const { runtime, mempool } = chain;
  if (tag === "pending") return formatPendingBlock(runtime, mempool.ready(), withTransactions);
  const block = findBlock(runtime.blocks, tag);
  return block === undefined ? null : formatBlock(runtime, block, withTransactions);
});

const countTransactions = method([blockTag], ({ runtime, mempool }, tag) => {
  if (tag === "pending") return toQuantity(mempool.ready().length);
  const block = findBlock(runtime.blocks, tag);
  return block === undefined ? null : toQuantity(block.transactions.length);
});

const getTransactionAt = method([blockTag, count], ({ runtime }, tag, index) => {
  const mined = findBlock(runtime.blocks, tag)?.transactions[index];
  return mined === undefined ? null : formatMined(runtime, mined);
});

/** The chain, its blocks and what is in them. */
export const blockMethods: Methods = {
  eth_chainId: () => toQuantity(CHAIN_ID),
  eth_syncing: () => false,
  net_version: () => String(CHAIN_ID),
  net_listening: () => true,
  net_peerCount: () => "0x0",
  eth_blockNumber: ({ runtime }) => toQuantity(runtime.blocks.head),
  eth_gasPrice: ({ runtime }) => toQuantity(runtime.revive.gasPrice()),
  eth_coinbase: ({ runtime }) => runtime.blocks.author(),
  eth_maxPriorityFeePerGas: () => "0x0",

  eth_getBlockByNumber: getBlockMethod,
  eth_getBlockByHash: getBlockMethod,
  eth_getBlockTransactionCountByNumber: countTransactions,
  eth_getBlockTransactionCountByHash: countTransactions,
  eth_getTransactionByBlockNumberAndIndex: getTransactionAt,
  eth_getTransactionByBlockHashAndIndex: getTransactionAt,

  eth_getTransactionByHash: method([hash], ({ runtime, transactions, mempool }, transactionHash) => {
    const mined = transactions.find(transactionHash);
    if (mined !== undefined) return formatMined(runtime, mined);
    const pending = mempool.find(transactionHash);
    return pending === undefined ? null : formatTransaction(runtime, pending);
  }),

  eth_getTransactionReceipt: method([hash], ({ runtime, transactions }, transactionHash) => {
    const mined = transactions.find(transactionHash);
    return mined === undefined ? null : formatReceipt(runtime, mined);
  }),

  eth_getBlockReceipts: method(
    [blockTag],
    ({ runtime }, tag) =>
      findBlock(runtime.blocks, tag)?.transactions.map((mined) => formatReceipt(runtime, mined)) ?? null,
  ),

  eth_feeHistory: method(
    [count, blockTag, z.array(z.number()).max(100).default([])],
    ({ runtime }, blockCount, newestTag, percentiles) => {
      const newest = getBlock(runtime.blocks, newestTag).number;
      const length = Math.min(blockCount, newest + 1, MAX_FEE_HISTORY_BLOCKS);
      return {
        oldestBlock: toQuantity(newest + 1 - length),
        baseFeePerGas: Array(length + 1).fill(toQuantity(runtime.revive.gasPrice())),
        gasUsedRatio: Array(length).fill(0),
        reward: Array.from({ length }, () => percentiles.map(() => "0x0")),
      };
    },
  ),
};

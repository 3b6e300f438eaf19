import { z } from "zod";

import { BLOCK_TIME_SECONDS, MAX_BLOCK_NUMBER } from "../../protocol/chain";
import { INVALID_PARAMS } from "../../protocol/rpc-codes";
import type { EmbeddedChain } from "../chain";
import { RpcError } from "./errors";
import { formatTransaction } from "./format";
import { method, type Methods, setter } from "./method";
import { count, hash } from "./params";

const seconds = z.union([
  count,
  z
    .string()
    .regex(/^\d{1,15}$/)
    .transform(Number),
]);

const milliseconds = count.refine((value) => value < 2 ** 31, "expected fewer than 2^31 milliseconds");

const miningInterval = z
  .preprocess((value) => (Array.isArray(value) ? value : [value, value]), z.tuple([milliseconds, milliseconds]))
  .refine(([shortest, longest]) => shortest <= longest, "expected [shortest, longest]");

function setNextTimestamp({ runtime: { blocks } }: EmbeddedChain, timestamp: number): void {
  const previous = blocks.latest.timestamp;
  if (timestamp <= previous) {
    const relation = timestamp < previous ? "lower than the" : "equal to the";
    throw new RpcError(
      INVALID_PARAMS,
      `Timestamp ${timestamp} is ${relation} previous block's timestamp ${previous}. Time only moves forward.`,
    );
  }
  blocks.setNextTimestamp(timestamp);
}

/** Hardhat Network's methods for blocks, time and pending transactions. */
export const miningMethods: Methods = {
  hardhat_getAutomine: ({ miner }) => miner.isAutomining,
  evm_setAutomine: setter(method([z.boolean()], ({ miner }, isOn) => (miner.isAutomining = isOn))),
  evm_setIntervalMining: setter(method([miningInterval], ({ miner }, range) => miner.mineEvery(...range))),

  evm_mine: method([seconds.optional()], async (chain, timestamp) => {
    if (timestamp !== undefined) setNextTimestamp(chain, timestamp);
    await chain.miner.mine(1);
    return "0";
  }),

  hardhat_mine: method([count.default(1), count.default(BLOCK_TIME_SECONDS)], async (chain, blocks, interval) => {
    if (chain.runtime.blocks.head + blocks > MAX_BLOCK_NUMBER) {
      throw new RpcError(INVALID_PARAMS, `Cannot mine ${blocks} blocks: block numbers end at ${MAX_BLOCK_NUMBER}.`);
    }
    // viem's test client sends an interval of 0 when it is given none. No two blocks can share a timestamp.
    await chain.miner.mine(blocks, interval || BLOCK_TIME_SECONDS);
    return true;
  }),

  evm_setNextBlockTimestamp: method([seconds], (chain, timestamp) => {
    setNextTimestamp(chain, timestamp);
    return String(timestamp);
  }),

  evm_increaseTime: method([seconds], ({ runtime }, increase) => String(runtime.blocks.increaseTime(increase))),

  eth_pendingTransactions: ({ runtime, mempool }) =>
    mempool.all().map((pending) => formatTransaction(runtime, pending)),

  hardhat_dropTransaction: method([hash], ({ mempool, transactions }, transactionHash) => {
    if (transactions.find(transactionHash) === undefined) return mempool.drop(transactionHash);
    throw new RpcError(INVALID_PARAMS, `Transaction ${transactionHash} cannot be dropped because it's already mined.`);
  }),
};

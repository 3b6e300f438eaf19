import { AUTOMATIC_GAS, CHAIN_ID } from "../../protocol/chain";
import { ZERO_HASH } from "../../protocol/hex";
import type { Hex } from "../../protocol/types";
import { fromHex, keccak256, toHex } from "../bytes";
import { type Block, EMPTY_BODY } from "../ledger/blocks";
import type { MinedTransaction, SubmittedTransaction } from "../ledger/transactions";
import type { EthResult, Log } from "../revive/types";
import type { Runtime } from "../runtime";

const EMPTY_LIST_HASH = "0x1dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d49347";
const BLOCK_GAS_LIMIT = 2n ** 64n - 1n;
const BLOOM_BYTES = 256;

export interface RpcLog extends Log {
  blockNumber: Hex;
  blockHash: Hex;
  transactionHash: Hex;
  transactionIndex: Hex;
  logIndex: Hex;
  removed: false;
}

export function toQuantity(value: number | bigint): Hex {
  return `0x${value.toString(16)}`;
}

export function formatBlock(runtime: Runtime, block: Block, withTransactions: boolean): object {
  const transactions = block.transactions.map((mined) =>
    withTransactions ? formatMined(runtime, mined) : mined.transaction.hash,
  );
  return { ...formatHeader(runtime, block), transactions };
}

export function formatPendingBlock(
  runtime: Runtime,
  pending: SubmittedTransaction[],
  withTransactions: boolean,
): object {
  const { blocks } = runtime;
  const next = { ...EMPTY_BODY, number: blocks.number(), timestamp: blocks.timestamp(), author: blocks.author() };
  const transactions = pending.map((each) => (withTransactions ? formatTransaction(runtime, each) : each.hash));
  return { ...formatHeader(runtime, next), hash: null, transactions };
}

export function formatHeader(runtime: Runtime, block: Omit<Block, "checkpoint">): object {
  const { blocks, revive } = runtime;
  const { number, transactions } = block;
  return {
    number: toQuantity(number),
    hash: blocks.hashOf(number),
    parentHash: blocks.hashOf(number - 1) ?? ZERO_HASH,
    timestamp: toQuantity(block.timestamp),
    miner: block.author,
    baseFeePerGas: toQuantity(revive.gasPrice()),
    gasLimit: toQuantity(BLOCK_GAS_LIMIT),
    gasUsed: toQuantity(gasUsedBy(transactions)),
    logsBloom: bloomOf(formatLogs(runtime, block)),
    difficulty: "0x0",
    totalDifficulty: "0x0",
    extraData: "0x",
    mixHash: ZERO_HASH,
    nonce: "0x0000000000000000",
    sha3Uncles: EMPTY_LIST_HASH,
    uncles: [],
    size: "0x0",
    // The chain keeps no tries.
    stateRoot: ZERO_HASH,
    transactionsRoot: ZERO_HASH,
    receiptsRoot: ZERO_HASH,
  };
}

export function formatMined(runtime: Runtime, mined: MinedTransaction): object {
  return { ...formatTransaction(runtime, mined.transaction, mined.result), ...placeOf(runtime, mined).fields };
}

/** As if pending. */
export function formatTransaction({ revive }: Runtime, transaction: SubmittedTransaction, result?: EthResult): object {
  const price = result?.effectiveGasPrice ?? revive.gasPrice();
  const { type, hash, from } = transaction;
  // Clients insist on a well-formed signature, even for an unlocked account's transaction.
  const { r, s, yParity } = transaction.signature ?? { r: hash, s: "0x1", yParity: 0 };
  const feeCap = toQuantity(transaction.gasPrice ?? price);
  return {
    blockHash: null,
    blockNumber: null,
    transactionIndex: null,
    hash,
    type: toQuantity(type),
    chainId: toQuantity(CHAIN_ID),
    from,
    to: transaction.to ?? null,
    nonce: toQuantity(transaction.nonce),
    value: toQuantity(transaction.value),
    input: toHex(transaction.data),
    gas: toQuantity(transaction.gas ?? (transaction.signature ? undefined : result?.gasUsed) ?? AUTOMATIC_GAS),
    gasPrice: type === 2 ? toQuantity(price) : feeCap,
    ...(type === 2 && {
      maxFeePerGas: feeCap,
      maxPriorityFeePerGas: toQuantity(transaction.maxPriorityFeePerGas ?? 0),
    }),
    ...(type !== 0 && { accessList: transaction.accessList ?? [], yParity: toQuantity(yParity) }),
    v: toQuantity(type === 0 ? CHAIN_ID * 2 + 35 + yParity : yParity),
    r,
    s,
  };
}

export function formatReceipt(runtime: Runtime, mined: MinedTransaction): object {
  const { transaction, result } = mined;
  const { block, index, fields } = placeOf(runtime, mined);
  const logs = formatLogs(runtime, block).filter((log) => log.transactionHash === transaction.hash);
  return {
    ...fields,
    transactionHash: transaction.hash,
    type: toQuantity(transaction.type),
    from: transaction.from,
    to: transaction.to ?? null,
    contractAddress: result.createdAddress ?? null,
    status: result.outcome.status === "success" ? "0x1" : "0x0",
    gasUsed: toQuantity(result.gasUsed),
    cumulativeGasUsed: toQuantity(gasUsedBy(block.transactions.slice(0, index + 1))),
    effectiveGasPrice: toQuantity(result.effectiveGasPrice),
    logs,
    logsBloom: bloomOf(logs),
  };
}

/** A block's logs, in order. `matches` is applied first, since most blocks of a wide query have none that match. */
export function formatLogs(
  { blocks }: Runtime,
  block: Omit<Block, "checkpoint">,
  matches: (log: Log) => boolean = () => true,
): RpcLog[] {
  const formatted: RpcLog[] = [];
  let logIndex = 0;
  let blockHash: Hex | undefined;
  const add = (logs: readonly Log[], transactionHash: Hex, transactionIndex: number): void => {
    for (const log of logs) {
      if (matches(log)) {
        formatted.push({
          address: log.address,
          topics: [...log.topics],
          data: log.data,
          blockNumber: toQuantity(block.number),
          blockHash: (blockHash ??= blocks.hashOf(block.number) as Hex),
          transactionHash,
          transactionIndex: toQuantity(transactionIndex),
          logIndex: toQuantity(logIndex),
          removed: false,
        });
      }
      logIndex++;
    }
  };
  block.transactions.forEach(({ transaction, result }, index) => add(result.logs, transaction.hash, index));
  add(block.runtimeLogs, ZERO_HASH, block.transactions.length);
  return formatted;
}

function placeOf({ blocks }: Runtime, mined: MinedTransaction): { block: Block; index: number; fields: object } {
  const block = blocks.get(mined.blockNumber) as Block;
  const index = block.transactions.indexOf(mined);
  const blockHash = blocks.hashOf(block.number);
  return {
    block,
    index,
    fields: { blockHash, blockNumber: toQuantity(block.number), transactionIndex: toQuantity(index) },
  };
}

function gasUsedBy(transactions: readonly MinedTransaction[]): bigint {
  return transactions.reduce((sum, { result }) => sum + result.gasUsed, 0n);
}

function bloomOf(logs: readonly Log[]): Hex {
  const bloom = new Uint8Array(BLOOM_BYTES);
  for (const item of logs.flatMap(({ address, topics }) => [address, ...topics])) {
    const digest = keccak256(fromHex(item));
    for (const at of [0, 2, 4]) {
      const bit = ((digest[at] << 8) | digest[at + 1]) & 2047;
      bloom[BLOOM_BYTES - 1 - (bit >> 3)] |= 1 << (bit & 7);
    }
  }
  return toHex(bloom);
}

import { z } from "zod";

import { SERVER_ERROR } from "../../protocol/rpc-codes";
import type { Hex } from "../../protocol/types";
import { parseHex } from "../bytes";
import type { EmbeddedChain } from "../chain";
import type { Block, Blocks } from "../ledger/blocks";
import { RpcError } from "./errors";

function matching(expected: string, test: (text: string) => boolean): z.ZodType<Hex> {
  return z.custom<Hex>((value) => typeof value === "string" && test(value), `expected ${expected}`);
}

function fixedHex(expected: string, bytes: number): z.ZodType<Hex, z.ZodTypeDef, unknown> {
  const pattern = new RegExp(`^0x[0-9a-fA-F]{${2 * bytes}}$`);
  return matching(expected, (text) => pattern.test(text)).transform((text) => text.toLowerCase() as Hex);
}

export const address = fixedHex("a 20-byte hex address", 20);
export const hash = fixedHex("32 bytes of hex", 32);

const HEX_DATA = "0x-prefixed hex bytes";

export const hexData = matching(HEX_DATA, (text) => parseHex(text) !== undefined);
export const bytes = z.preprocess(
  (value) => (typeof value === "string" ? parseHex(value) : undefined),
  z.custom<Uint8Array>((value) => value !== undefined, `expected ${HEX_DATA}`),
);

/** Hardhat's tools send plain numbers to the development methods, so those count too. */
export const quantity = z
  .custom<string | number>(
    (value) =>
      typeof value === "string" ? /^0x[0-9a-fA-F]{1,64}$/.test(value) : Number.isSafeInteger(value) && value >= 0,
    "expected a 0x-prefixed hex quantity",
  )
  .transform((value) => BigInt(value));

export const count = quantity
  .refine((value) => value <= Number.MAX_SAFE_INTEGER, "expected a quantity below 2^53")
  .transform(Number);

const BLOCK_NAMES = ["latest", "pending", "earliest", "safe", "finalized"] as const;

export const blockTag = z
  .union(
    [
      z.enum(BLOCK_NAMES),
      hash.transform((blockHash) => ({ blockHash })),
      count,
      z.object({ blockHash: hash }),
      z.object({ blockNumber: count }).transform(({ blockNumber }) => blockNumber),
    ],
    { errorMap: () => ({ message: `expected a block number, a block hash or one of ${BLOCK_NAMES.join(", ")}` }) },
  )
  .default("latest");

export type BlockTag = z.output<typeof blockTag>;

export const transactionRequest = z.object({
  from: address.nullish(),
  to: address.nullish(),
  value: quantity.nullish(),
  data: bytes.nullish(),
  input: bytes.nullish(),
  gas: quantity.nullish(),
  gasPrice: quantity.nullish(),
  maxFeePerGas: quantity.nullish(),
  nonce: count.nullish(),
  chainId: count.nullish(),
});

export type TransactionRequest = z.output<typeof transactionRequest>;

/** Every block is final at once. The pending block is not one of these, so that name finds the latest. */
export function findBlock(blocks: Blocks, tag: BlockTag): Block | undefined {
  if (typeof tag === "object") return blocks.getByHash(tag.blockHash);
  return blocks.get(typeof tag === "number" ? tag : tag === "earliest" ? 0 : blocks.head);
}

export function getBlock(blocks: Blocks, tag: BlockTag): Block {
  const block = findBlock(blocks, tag);
  if (block !== undefined) return block;
  const name = typeof tag === "object" ? tag.blockHash : tag;
  throw new RpcError(SERVER_ERROR, `There is no block ${name}. The latest is ${blocks.head}.`);
}

/** Runs `work` on the state at a block, and keeps nothing. The pending state is the one after the mempool. */
export function atBlock<T>({ runtime: { blocks, revive }, mempool }: EmbeddedChain, tag: BlockTag, work: () => T): T {
  if (tag !== "pending") return blocks.dryRunAt(getBlock(blocks, tag), work);
  return blocks.dryRunAt(tag, () => {
    if (!mempool.isEmpty) revive.observedBy({}, () => mempool.drain());
    return work();
  });
}

import { z } from "zod";

import type { Log } from "../revive/types";
import type { Runtime } from "../runtime";
import { formatLogs, type RpcLog } from "./format";
import { method, type Methods } from "./method";
import { address, type BlockTag, blockTag, getBlock, hash } from "./params";

function oneOrMany<T>(item: z.ZodType<T, z.ZodTypeDef, unknown>): z.ZodType<(T | null)[], z.ZodTypeDef, unknown> {
  return z.preprocess((value) => (Array.isArray(value) ? value : [value ?? null]), z.array(item.nullable()));
}

export const logFilter = z.object({
  fromBlock: blockTag.nullable(),
  toBlock: blockTag.nullable(),
  blockHash: hash.nullish(),
  address: oneOrMany(address),
  topics: z.array(oneOrMany(hash)).max(4).nullish(),
});

export type LogFilter = z.output<typeof logFilter>;

export function findLogs(runtime: Runtime, filter: LogFilter): RpcLog[] {
  const { blocks } = runtime;
  const { blockHash, topics } = filter;
  const numberOf = (tag: BlockTag | null): number =>
    typeof tag === "number" && !blockHash
      ? tag
      : getBlock(blocks, blockHash ? { blockHash } : (tag ?? "latest")).number;
  const matches = (log: Log): boolean =>
    accepts(filter.address, log.address) && (topics ?? []).every((choices, at) => accepts(choices, log.topics[at]));

  const inRange = blocks.withBodies(numberOf(filter.fromBlock), numberOf(filter.toBlock));
  return [...inRange].flatMap((block) => formatLogs(runtime, block, matches));
}

function accepts<T>(choices: (T | null)[], value: T): boolean {
  return choices.length === 0 || choices.includes(null) || choices.includes(value);
}

export const logMethods: Methods = {
  eth_getLogs: method([logFilter], ({ runtime }, filter) => findLogs(runtime, filter)),
};

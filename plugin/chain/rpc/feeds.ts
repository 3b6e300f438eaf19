import type { Hex } from "../../protocol/types";
import type { EmbeddedChain } from "../chain";
import type { Block } from "../ledger/blocks";
import { findLogs, type LogFilter } from "./eth-logs";
import type { RpcLog } from "./format";

/** Of a long stretch of empty blocks mined at once, only the last so many are announced. */
const MAX_ANNOUNCED_BLOCKS = 256;

/** What filters and subscriptions are made of: it gives `push` each new item until the function returned is called. */
export type Feed<Item = unknown> = (push: (item: Item) => void) => () => void;

export function blockFeed<Item>(chain: EmbeddedChain, show: (block: Block) => Item): Feed<Item> {
  const { blocks } = chain.runtime;
  return rangeFeed(chain, (first, last) => {
    const length = Math.min(last - first + 1, MAX_ANNOUNCED_BLOCKS);
    return Array.from({ length }, (_, index) => show(blocks.get(last - length + 1 + index) as Block));
  });
}

export function logFeed(chain: EmbeddedChain, filter: LogFilter): Feed<RpcLog> {
  const { fromBlock, toBlock } = filter;
  return rangeFeed(chain, (first, last) =>
    findLogs(chain.runtime, {
      ...filter,
      blockHash: undefined,
      fromBlock: typeof fromBlock === "number" ? Math.max(fromBlock, first) : first,
      toBlock: typeof toBlock === "number" ? Math.min(toBlock, last) : last,
    }),
  );
}

export function transactionFeed(chain: EmbeddedChain): Feed<Hex> {
  return (push) => {
    chain.on("transaction", push);
    return () => chain.off("transaction", push);
  };
}

function rangeFeed<Item>(chain: EmbeddedChain, itemsIn: (first: number, last: number) => Item[]): Feed<Item> {
  return (push) => {
    const listener = (first: number, last: number): void => itemsIn(first, last).forEach((item) => push(item));
    chain.on("blocks", listener);
    return () => chain.off("blocks", listener);
  };
}

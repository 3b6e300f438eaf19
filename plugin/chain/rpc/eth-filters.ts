import { SERVER_ERROR } from "../../protocol/rpc-codes";
import type { Hex } from "../../protocol/types";
import type { EmbeddedChain } from "../chain";
import { RpcError } from "./errors";
import { findLogs, type LogFilter, logFilter } from "./eth-logs";
import { blockFeed, type Feed, logFeed, transactionFeed } from "./feeds";
import { toQuantity } from "./format";
import { method, type Methods } from "./method";
import { count } from "./params";

/** A filter that nobody has read for this long is removed, as on Hardhat Network, or it would collect for ever. */
const IDLE_MINUTES = 5;

interface Filter {
  changes: unknown[];
  query?: LogFilter;
  expiry: NodeJS.Timeout;
  stop(): void;
}

/** They belong to the chain and not to a provider, since over HTTP each request may come by another connection. */
class Filters {
  private readonly filters = new Map<number, Filter>();
  private nextId = 1;

  install(feed: Feed, changes: unknown[] = [], query?: LogFilter): Hex {
    const id = this.nextId++;
    const expiry = setTimeout(() => this.uninstall(id), IDLE_MINUTES * 60_000).unref();
    this.filters.set(id, { changes, query, expiry, stop: feed((item) => changes.push(item)) });
    return toQuantity(id);
  }

  read(id: number): Filter {
    const filter = this.filters.get(id);
    if (filter === undefined) {
      const cause = `${toQuantity(id)} was never installed, was uninstalled, or went unread for ${IDLE_MINUTES} minutes`;
      throw new RpcError(SERVER_ERROR, `filter not found: ${cause}.`);
    }
    filter.expiry.refresh();
    return filter;
  }

  uninstall(id: number): boolean {
    const filter = this.filters.get(id);
    clearTimeout(filter?.expiry);
    filter?.stop();
    return this.filters.delete(id);
  }
}

const filtersByChain = new WeakMap<EmbeddedChain, Filters>();

function filtersOf(chain: EmbeddedChain): Filters {
  const filters = filtersByChain.get(chain) ?? new Filters();
  filtersByChain.set(chain, filters);
  return filters;
}

export const filterMethods: Methods = {
  eth_newBlockFilter: (chain) =>
    filtersOf(chain).install(blockFeed(chain, ({ number }) => chain.runtime.blocks.hashOf(number))),

  eth_newPendingTransactionFilter: (chain) => filtersOf(chain).install(transactionFeed(chain)),

  eth_newFilter: method([logFilter], (chain, query) => {
    const startsInPast = typeof query.fromBlock === "number" || query.fromBlock === "earliest";
    return filtersOf(chain).install(logFeed(chain, query), startsInPast ? findLogs(chain.runtime, query) : [], query);
  }),

  eth_getFilterChanges: method([count], (chain, id) => filtersOf(chain).read(id).changes.splice(0)),

  eth_getFilterLogs: method([count], (chain, id) => {
    const { query } = filtersOf(chain).read(id);
    if (query === undefined) throw new RpcError(SERVER_ERROR, `Filter ${toQuantity(id)} is not a log filter.`);
    return findLogs(chain.runtime, query);
  }),

  eth_uninstallFilter: method([count], (chain, id) => filtersOf(chain).uninstall(id)),
};

import { z } from "zod";

import type { Hex } from "../../protocol/types";
import type { EmbeddedChain } from "../chain";
import { type LogFilter, logFilter } from "./eth-logs";
import { blockFeed, type Feed, logFeed, transactionFeed } from "./feeds";
import { formatHeader, toQuantity } from "./format";
import { method, type Methods } from "./method";
import { count } from "./params";

export interface Notification {
  subscription: Hex;
  result: unknown;
}

const FEEDS = {
  newHeads: (chain) => blockFeed(chain, (block) => formatHeader(chain.runtime, block)),
  logs: logFeed,
  newPendingTransactions: transactionFeed,
} satisfies Record<string, (chain: EmbeddedChain, filter: LogFilter) => Feed>;

const feedName = z.enum(Object.keys(FEEDS) as [keyof typeof FEEDS]);

/** One provider's subscriptions. */
export class Subscriptions {
  private readonly stops = new Map<number, () => void>();
  private nextId = 1;

  readonly methods: Methods = {
    eth_subscribe: method([feedName, logFilter.default({})], (chain, name, filter) =>
      this.subscribe(FEEDS[name](chain, filter)),
    ),
    eth_unsubscribe: method([count], (_chain, id) => this.unsubscribe(id)),
  };

  constructor(private readonly notify: (notification: Notification) => void) {}

  clear(): void {
    for (const id of this.stops.keys()) this.unsubscribe(id);
  }

  private subscribe(feed: Feed): Hex {
    const id = this.nextId++;
    const subscription = toQuantity(id);
    // A listener runs outside the mining of the block, so that what it throws cannot fail somebody's transaction.
    const stop = feed((result) => queueMicrotask(() => this.notify({ subscription, result })));
    this.stops.set(id, stop);
    return subscription;
  }

  private unsubscribe(id: number): boolean {
    this.stops.get(id)?.();
    return this.stops.delete(id);
  }
}

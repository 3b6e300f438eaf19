import { z } from "zod";

import { METHOD_NOT_FOUND, SERVER_ERROR } from "../../../protocol/rpc-codes";
import type { Block } from "../../ledger/blocks";
import { RpcError } from "../errors";
import { method, type Method } from "../method";
import type { Push, RpcRequest } from "../server/json-rpc";
import type { SubstrateChain } from "./substrate-chain";

const MAX_SUBSCRIPTIONS = 1024;

/** Of more blocks mined at once, only the last so many are announced. */
const MAX_ANNOUNCED_BLOCKS = 1024;

/** What a Substrate method is given. */
export interface Caller extends Pick<RpcRequest, "afterReply"> {
  chain: SubstrateChain;
  subscriptions: Subscriptions;
}

export interface Subscription {
  readonly id: string;
  emit(result: unknown): void;
  end(): void;
  onEnd(cleanUp: () => void): void;
}

/** One connection's subscriptions. */
export class Subscriptions {
  private readonly open = new Map<string, Subscription>();
  private nextId = 1;

  constructor(private readonly push?: Push) {}

  find(id: string): Subscription | undefined {
    return this.open.get(id);
  }

  /** What `start` emits is held back until the client has been told the id. If it throws, nothing is opened. */
  add(notification: string, afterReply: Caller["afterReply"], start: (subscription: Subscription) => void): string {
    const { push, open } = this;
    if (push === undefined) throw new RpcError(METHOD_NOT_FOUND, "A subscription needs a WebSocket.");
    if (open.size >= MAX_SUBSCRIPTIONS) {
      throw new RpcError(SERVER_ERROR, `A connection may have ${MAX_SUBSCRIPTIONS} subscriptions. End some first.`);
    }
    const id = String(this.nextId++);
    const cleanUps: (() => void)[] = [];
    let held: object[] | undefined = [];
    const subscription: Subscription = {
      id,
      emit(result) {
        if (!open.has(id)) return;
        const message = { jsonrpc: "2.0", method: notification, params: { subscription: id, result } };
        if (held === undefined) push(message);
        else held.push(message);
      },
      end: () => open.delete(id) && cleanUps.forEach((cleanUp) => cleanUp()),
      onEnd: (cleanUp) => cleanUps.push(cleanUp),
    };
    open.set(id, subscription);
    try {
      start(subscription);
    } catch (error) {
      subscription.end();
      throw error;
    }
    afterReply(() => {
      held?.forEach((message) => push(message));
      held = undefined;
    });
    return id;
  }

  endAll(): void {
    for (const subscription of this.open.values()) subscription.end();
  }
}

export const unsubscribe: Method<Caller> = method([z.string()], ({ subscriptions }: Caller, id) => {
  const subscription = subscriptions.find(id);
  subscription?.end();
  return subscription !== undefined;
});

/** Calls `onBlock` for each new block. `follows` is false when it is not the child of the one before. */
export function watchBlocks(
  { embedded, runtime: { blocks }, onFault }: SubstrateChain,
  subscription: Subscription,
  onBlock: (block: Block, follows: boolean) => void,
): void {
  let seen = blocks.head;
  const announce = (first: number, follows: boolean): void => {
    seen = blocks.head;
    try {
      for (let number = first; number <= seen; number++)
        onBlock(blocks.get(number) as Block, follows || number > first);
    } catch (error) {
      // One subscriber's trouble must not fail whoever mined the block.
      onFault(error);
    }
  };
  const onBlocks = (): void => {
    const first = Math.max(seen + 1, blocks.head - MAX_ANNOUNCED_BLOCKS + 1);
    announce(first, first === seen + 1);
  };
  const onRewind = (): void => announce(blocks.head, false);
  embedded.on("blocks", onBlocks).on("rewind", onRewind);
  subscription.onEnd(() => embedded.off("blocks", onBlocks).off("rewind", onRewind));
}

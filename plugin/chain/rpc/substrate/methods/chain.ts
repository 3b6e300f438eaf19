import type { Block } from "../../../ledger/blocks";
import { toQuantity } from "../../format";
import { method, type Method, type Methods } from "../../method";
import { count, hash } from "../../params";
import { type Caller, unsubscribe, watchBlocks } from "../subscriptions";
import type { SubstrateChain } from "../substrate-chain";

function formatHeader({ headers }: SubstrateChain, { number }: Block): object {
  const { parent_hash, state_root, extrinsics_root, digest } = headers.at(number).header;
  return {
    parentHash: parent_hash,
    number: toQuantity(number),
    stateRoot: state_root,
    extrinsicsRoot: extrinsics_root,
    digest,
  };
}

/** An unknown block is `null`, not an error. */
function ofBlock(format: (chain: SubstrateChain, block: Block) => object): Method<Caller> {
  return method([hash.optional()], ({ chain }: Caller, at) => {
    const block = at === undefined ? chain.block() : chain.headers.blockOf(at);
    return block && format(chain, block);
  });
}

function subscribeHeads(notification: string): Method<Caller> {
  return ({ chain, subscriptions, afterReply }) =>
    subscriptions.add(notification, afterReply, (subscription) => {
      const announce = (block: Block): void => subscription.emit(formatHeader(chain, block));
      announce(chain.block());
      watchBlocks(chain, subscription, announce);
    });
}

/** Every block is final at once. */
export const chainMethods: Methods<Caller> = {
  chain_getBlockHash: method(
    [count.or(count.array().max(1000)).optional()],
    ({ chain: { headers, runtime } }, numbers) => {
      const { head } = runtime.blocks;
      const hashOf = (number: number = head): string | null => (number > head ? null : headers.at(number).hash);
      return Array.isArray(numbers) ? numbers.map((number) => hashOf(number)) : hashOf(numbers);
    },
  ),
  chain_getFinalizedHead: ({ chain }) => chain.headers.at(chain.block().number).hash,
  chain_getHeader: ofBlock(formatHeader),
  chain_getBlock: ofBlock((chain, block) => ({
    block: { header: formatHeader(chain, block), extrinsics: chain.bodies.extrinsicsOf(block) },
    justifications: null,
  })),

  chain_subscribeNewHead: subscribeHeads("chain_newHead"),
  chain_subscribeNewHeads: subscribeHeads("chain_newHead"),
  chain_subscribeAllHeads: subscribeHeads("chain_allHead"),
  chain_subscribeFinalizedHeads: subscribeHeads("chain_finalizedHead"),
  chain_unsubscribeNewHead: unsubscribe,
  chain_unsubscribeNewHeads: unsubscribe,
  chain_unsubscribeAllHeads: unsubscribe,
  chain_unsubscribeFinalizedHeads: unsubscribe,
};

import { z } from "zod";

import { blake2b256 } from "../../../../protocol/blake2";
import type { Hex } from "../../../../protocol/types";
import { fromHex, toHex } from "../../../bytes";
import type { Block } from "../../../ledger/blocks";
import { method, type Methods } from "../../method";
import { bytes, count, hash, hexData } from "../../params";
import { type Caller, unsubscribe, watchBlocks } from "../subscriptions";
import type { SubstrateChain } from "../substrate-chain";

/** Substrate's limit for a page, here also for the keys of one query. */
export const MAX_KEYS = 1000;

export const storageKey = hexData.transform((key) => key.toLowerCase() as Hex);
const keyList = storageKey.array().max(MAX_KEYS);
const at = hash.optional();

function formatVersion({ version }: SubstrateChain): object {
  return {
    specName: version.spec_name,
    implName: version.impl_name,
    authoringVersion: version.authoring_version,
    specVersion: version.spec_version,
    implVersion: version.impl_version,
    apis: version.apis,
    transactionVersion: version.transaction_version,
    systemVersion: version.system_version,
    stateVersion: version.system_version,
  };
}

function changeSet(chain: SubstrateChain, block: Block, keys: Hex[]): { block: Hex; changes: [Hex, Hex | null][] } {
  const values = chain.storage.read(block, keys);
  return {
    block: chain.headers.at(block.number).hash,
    changes: keys.map((key, place) => [key, values[place] ?? null]),
  };
}

export const stateMethods: Methods<Caller> = {
  state_getMetadata: ({ chain }) => toHex(chain.metadata(14) as Uint8Array),
  state_getRuntimeVersion: ({ chain }) => formatVersion(chain),
  state_call: method([z.string(), bytes, at], ({ chain }, name, args, block) =>
    toHex(chain.callApi(chain.block(block), name, args)),
  ),

  state_getStorage: method(
    [storageKey, at],
    ({ chain }, key, block) => chain.storage.read(chain.block(block), [key])[0],
  ),
  state_getStorageHash: method([storageKey, at], ({ chain }, key, block) => {
    const [value] = chain.storage.read(chain.block(block), [key]);
    return value && blake2b256(fromHex(value));
  }),
  state_getStorageSize: method([storageKey, at], ({ chain }, key, block) => {
    const [value] = chain.storage.read(chain.block(block), [key]);
    return value && fromHex(value).length;
  }),
  state_queryStorageAt: method([keyList, at], ({ chain }, keys, block) => [changeSet(chain, chain.block(block), keys)]),
  state_getKeys: method([storageKey, at], ({ chain }, prefix, block) => chain.storage.keys(chain.block(block), prefix)),
  state_getKeysPaged: method(
    [storageKey.default("0x"), count.pipe(z.number().max(MAX_KEYS)), storageKey.default("0x"), at],
    ({ chain }, prefix, size, after, block) =>
      chain.storage
        .keys(chain.block(block), prefix)
        .filter((key) => key > after)
        .slice(0, size),
  ),

  state_subscribeRuntimeVersion: ({ chain, subscriptions, afterReply }) =>
    subscriptions.add("state_runtimeVersion", afterReply, ({ emit }) => emit(formatVersion(chain))),
  state_subscribeStorage: method([keyList], ({ chain, subscriptions, afterReply }, keys) =>
    subscriptions.add("state_storage", afterReply, (subscription) => {
      const known = new Map<Hex, Hex | null>();
      const announce = (block: Block): void => {
        const current = changeSet(chain, block, keys);
        const changes = current.changes.filter(([key, value]) => known.get(key) !== value);
        for (const [key, value] of changes) known.set(key, value);
        if (changes.length > 0) subscription.emit({ ...current, changes });
      };
      announce(chain.block());
      watchBlocks(chain, subscription, announce);
    }),
  ),
  state_unsubscribeRuntimeVersion: unsubscribe,
  state_unsubscribeStorage: unsubscribe,
};

import { z } from "zod";

import { blake2b256 } from "../../../../protocol/blake2";
import type { Hex } from "../../../../protocol/types";
import { fromHex, toHex } from "../../../bytes";
import type { Block } from "../../../ledger/blocks";
import { RpcError } from "../../errors";
import { method, type Methods } from "../../method";
import { bytes, count, hash } from "../../params";
import { type Caller, unsubscribe, watchBlocks } from "../subscriptions";
import type { SubstrateChain } from "../substrate-chain";
import { MAX_KEYS, storageKey } from "./state";

// The newer JSON-RPC specification, which polkadot-api speaks. Every block stays readable, so pins mean nothing.

const id = z.string();
/** Here no bytes may also be written as an empty string. */
const callArguments = z.preprocess((text) => (text === "" ? "0x" : text), bytes);

const queries = z
  .object({
    key: storageKey,
    type: z.enum(["value", "hash", "closestDescendantMerkleValue", "descendantsValues", "descendantsHashes"]),
  })
  .array()
  .max(MAX_KEYS);

function query({ storage }: SubstrateChain, block: Block, asked: z.output<typeof queries>): object[] {
  return asked.flatMap(({ key, type }): object[] => {
    const keys = type === "value" || type === "hash" ? [key] : storage.keys(block, key);
    const found = storage
      .read(block, keys)
      .flatMap((value, at) => (value === undefined ? [] : [{ key: keys[at], value }]));
    if (type === "value" || type === "descendantsValues") return found;
    if (type !== "closestDescendantMerkleValue") {
      return found.map(({ key, value }) => ({ key, hash: blake2b256(fromHex(value)) }));
    }
    // With no trie, a hash of the entries serves: it too changes exactly when one of them does.
    return found.length === 0 ? [] : [{ key, [type]: blake2b256(Buffer.from(JSON.stringify(found))) }];
  });
}

let nextOperationId = 1;

/** The work is done at once, and its events follow the reply. */
function operate(caller: Caller, followId: string, at: Hex, work: (block: Block) => object[]): object {
  const follow = caller.subscriptions.find(followId);
  if (follow === undefined) return { result: "limitReached" };
  const block = caller.chain.block(at);
  const operationId = String(nextOperationId++);
  const events = orError(
    () => work(block),
    (error) => [{ event: "operationError", error }],
  );
  caller.afterReply(() => events.forEach((event) => follow.emit({ ...event, operationId })));
  return { result: "started", operationId, discardedItems: 0 };
}

function orError<T>(work: () => T, describe: (message: string) => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof RpcError) return describe(error.message);
    throw error;
  }
}

function runtimeOf({ version }: SubstrateChain): object {
  const spec = {
    specName: version.spec_name,
    implName: version.impl_name,
    specVersion: version.spec_version,
    implVersion: version.impl_version,
    transactionVersion: version.transaction_version,
    apis: Object.fromEntries(version.apis),
  };
  return { type: "valid", spec };
}

function encodedHeader({ headers }: SubstrateChain, at: Hex): Hex | undefined {
  const block = headers.blockOf(at);
  return block && toHex(headers.at(block.number).encoded);
}

export const chainHeadMethods: Methods<Caller> = {
  chainHead_v1_follow: method([z.boolean()], ({ chain, subscriptions, afterReply }, withRuntime) =>
    subscriptions.add("chainHead_v1_followEvent", afterReply, (subscription) => {
      const { emit, end } = subscription;
      const finalizedBlockHashes = [chain.headers.at(chain.block().number).hash];
      emit({
        event: "initialized",
        finalizedBlockHashes,
        finalizedBlockRuntime: withRuntime ? runtimeOf(chain) : undefined,
      });
      emit({ event: "bestBlockChanged", bestBlockHash: finalizedBlockHashes[0] });
      watchBlocks(chain, subscription, ({ number }, follows) => {
        if (!follows) {
          // The specification has no way to take back a final block, or to skip some. The client follows again.
          emit({ event: "stop" });
          return end();
        }
        const { hash, header } = chain.headers.at(number);
        emit({ event: "newBlock", blockHash: hash, parentBlockHash: header.parent_hash, newRuntime: null });
        emit({ event: "bestBlockChanged", bestBlockHash: hash });
        emit({ event: "finalized", finalizedBlockHashes: [hash], prunedBlockHashes: [] });
      });
    }),
  ),
  chainHead_v1_unfollow: (caller, params) => void unsubscribe(caller, params),
  chainHead_v1_unpin: () => null,
  chainHead_v1_continue: () => null,
  chainHead_v1_stopOperation: () => null,

  chainHead_v1_header: method([id, hash], ({ chain }, _followId, at) => encodedHeader(chain, at)),
  chainHead_v1_body: method([id, hash], (caller, followId, at) =>
    operate(caller, followId, at, (block) => [
      { event: "operationBodyDone", value: caller.chain.bodies.extrinsicsOf(block) },
    ]),
  ),
  chainHead_v1_call: method([id, hash, z.string(), callArguments], (caller, followId, at, name, args) =>
    operate(caller, followId, at, (block) => [
      { event: "operationCallDone", output: toHex(caller.chain.callApi(block, name, args)) },
    ]),
  ),
  chainHead_v1_storage: method([id, hash, queries], (caller, followId, at, asked) =>
    operate(caller, followId, at, (block) => {
      const items = query(caller.chain, block, asked);
      return [
        ...(items.length === 0 ? [] : [{ event: "operationStorageItems", items }]),
        { event: "operationStorageDone" },
      ];
    }),
  ),

  archive_v1_genesisHash: ({ chain }) => chain.headers.at(0).hash,
  archive_v1_finalizedHeight: ({ chain }) => chain.block().number,
  archive_v1_hashByHeight: method([count], ({ chain }, number) =>
    number > chain.block().number ? [] : [chain.headers.at(number).hash],
  ),
  archive_v1_header: method([hash], ({ chain }, at) => encodedHeader(chain, at)),
  archive_v1_body: method([hash], ({ chain }, at) => {
    const block = chain.headers.blockOf(at);
    return block && chain.bodies.extrinsicsOf(block);
  }),
  archive_v1_call: method([hash, z.string(), callArguments], ({ chain }, at, name, args) =>
    orError<object>(
      () => ({ success: true, value: toHex(chain.callApi(chain.block(at), name, args)) }),
      (error) => ({ success: false, error }),
    ),
  ),
  archive_v1_storage: method([hash, queries], ({ chain, subscriptions, afterReply }, at, asked) =>
    subscriptions.add("archive_v1_storageEvent", afterReply, ({ emit, end }) => {
      for (const item of query(chain, chain.block(at), asked)) emit({ event: "storage", ...item });
      emit({ event: "storageDone" });
      end();
    }),
  ),
  archive_v1_stopStorage: (caller, params) => void unsubscribe(caller, params),
};

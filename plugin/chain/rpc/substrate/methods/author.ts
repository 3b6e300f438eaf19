import { z } from "zod";

import { toHex } from "../../../bytes";
import { RpcError } from "../../errors";
import { method, type Methods } from "../../method";
import { bytes } from "../../params";
import { type Caller, unsubscribe } from "../subscriptions";

/** @polkadot/api never reports `inBlock` if `finalized` arrives before it has fetched the block's events. */
const FINALITY_NOTICE_MS = 500;

export const authorMethods: Methods<Caller> = {
  author_pendingExtrinsics: ({ chain }) => chain.pool.extrinsics.map(({ bytes }) => toHex(bytes)),

  author_submitExtrinsic: method([bytes], async ({ chain }, encoded) => {
    const extrinsic = chain.decode(encoded);
    chain.pool.add(extrinsic);
    await chain.minePool();
    return extrinsic.hash;
  }),

  author_submitAndWatchExtrinsic: method([bytes], async ({ chain, subscriptions, afterReply }, encoded) => {
    const id = subscriptions.add("author_extrinsicUpdate", afterReply, ({ emit, end, onEnd }) => {
      const conclude = (status: unknown): void => {
        emit(status);
        end();
      };
      const status = chain.pool.add(chain.decode(encoded), (fate) => {
        if (fate.kind !== "included") return conclude(fate.kind);
        const { hash } = chain.headers.at(fate.blockNumber);
        emit({ inBlock: hash });
        const notice = setTimeout(conclude, FINALITY_NOTICE_MS, { finalized: hash }).unref();
        onEnd(() => clearTimeout(notice));
      });
      emit(status);
    });
    await chain.minePool();
    return id;
  }),
  author_unwatchExtrinsic: unsubscribe,

  // By its specification this reports no refusal: the client validates the extrinsic, and looks for it in blocks.
  transaction_v1_broadcast: method([bytes], ({ chain, afterReply }, encoded) => {
    try {
      chain.pool.add(chain.decode(encoded));
      afterReply(() => chain.minePool().catch(chain.onFault));
    } catch (error) {
      if (!(error instanceof RpcError)) throw error;
    }
    return "broadcast";
  }),
  transaction_v1_stop: method([z.string()], () => null),
};

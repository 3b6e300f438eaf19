import { BLOCK_TIME_SECONDS } from "../../../../protocol/chain";
import type { Block } from "../../../ledger/blocks";
import { NO_COST } from "../../../revive/weights";
import { blockValue, call, constant, type Pallet, refuseSigned } from "../definitions";
import * as t from "../scale";

export function momentOf({ timestamp }: Block): bigint {
  return BigInt(timestamp) * 1000n;
}

export const timestamp: Pallet = {
  crate: "pallet_timestamp",
  index: 1,
  calls: { set: call({ now: t.compact(t.u64) }, NO_COST, refuseSigned) },
  storage: { Now: blockValue(t.u64, 0n, ({ block }) => momentOf(block)) },
  constants: { MinimumPeriod: constant(t.u64, BigInt(BLOCK_TIME_SECONDS * 1000) / 2n) },
};

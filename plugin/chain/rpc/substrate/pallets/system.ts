import { blake2b256 } from "../../../../protocol/blake2";
import { SS58_PREFIX } from "../../../../protocol/chain";
import { ZERO_HASH } from "../../../../protocol/hex";
import * as config from "../../../revive/config";
import { MAX_EXTRINSIC_WEIGHT } from "../../../revive/fees";
import { blockValue, call, constant, type Pallet, storageMap, type View } from "../definitions";
import * as t from "../scale";
import { accountId, balance, dispatchClass, dispatchError, h256, weight } from "../types";

/** Theseus documents both figures. */
export const BLOCK_HASH_COUNT = 2400;
const MAX_BLOCK_BYTES = 5 * 1024 * 1024;
export const MAX_EXTRINSIC_BYTES = (MAX_BLOCK_BYTES * Number(config.NORMAL_DISPATCH_PERCENT)) / 100;

const REMARK_WEIGHT = { refTime: 10_000_000, proofSize: 0 };

const dispatchInfo = t.struct("frame_system::DispatchEventInfo", {
  weight,
  class: dispatchClass,
  pays_fee: t.names("frame_support::dispatch::Pays", ["Yes", "No"]),
});
export type DispatchInfo = t.ValueOf<typeof dispatchInfo>;

const accountInfo = t.struct("frame_system::AccountInfo", {
  nonce: t.u32,
  consumers: t.u32,
  providers: t.u32,
  sufficients: t.u32,
  data: t.struct("pallet_balances::types::AccountData", {
    free: balance,
    reserved: balance,
    frozen: balance,
    flags: t.newtype("pallet_balances::types::ExtraFlags", t.u128),
  }),
});

function accountInfoOf(nonce: number, free: bigint, reserved: bigint): t.ValueOf<typeof accountInfo> {
  const data = { free, reserved, frozen: 0n, flags: 1n << 127n };
  return { nonce, consumers: Number(reserved > 0n), providers: Number(free > 0n), sufficients: 0, data };
}

function perClass<V>(type: t.Type<V>): t.Type<Record<"normal" | "operational" | "mandatory", V>> {
  return t.struct("frame_support::dispatch::PerDispatchClass", { normal: type, operational: type, mandatory: type });
}

const blockWeights = t.struct("frame_system::limits::BlockWeights", {
  base_block: weight,
  max_block: weight,
  per_class: perClass(
    t.struct("frame_system::limits::WeightsPerClass", {
      base_extrinsic: weight,
      max_extrinsic: t.option(weight),
      max_total: t.option(weight),
      reserved: t.option(weight),
    }),
  ),
});

const CLASS_LIMITS = {
  base_extrinsic: config.BASE_EXTRINSIC_WEIGHT,
  max_extrinsic: MAX_EXTRINSIC_WEIGHT,
  max_total: undefined,
  reserved: undefined,
};

function rememberedBlocks({ block }: View): number[] {
  const count = Math.min(block.number, BLOCK_HASH_COUNT);
  return [...new Set([0, ...Array.from({ length: count }, (_, at) => block.number - count + at)])];
}

/** `System.Events` and `System.Version` depend on the other pallets, so the layout adds them. */
export const system: Pallet = {
  crate: "frame_system",
  index: 0,
  calls: {
    remark: call({ remark: t.bytes }, REMARK_WEIGHT, () => {}),
    remark_with_event: call({ remark: t.bytes }, REMARK_WEIGHT, ({ runtime, signer }, { remark }) =>
      runtime.events.push({ pallet: "System", name: "Remarked", fields: { sender: signer, hash: blake2b256(remark) } }),
    ),
  },
  indices: { calls: { remark_with_event: 7 } },
  events: {
    ExtrinsicSuccess: { dispatch_info: dispatchInfo },
    ExtrinsicFailed: { dispatch_error: dispatchError, dispatch_info: dispatchInfo },
    CodeUpdated: {},
    NewAccount: { account: accountId },
    KilledAccount: { account: accountId },
    Remarked: { sender: accountId, hash: h256 },
  },
  storage: {
    Account: storageMap(
      { hasher: "Blake2128Concat", key: accountId, keys: ({ runtime }) => runtime.balances.accountIds() },
      accountInfo,
      ({ runtime }, id) => {
        const account = runtime.balances.account(id);
        return account && accountInfoOf(account.nonce, account.free, account.reserved);
      },
      accountInfoOf(0, 0n, 0n),
    ),
    BlockHash: storageMap(
      { hasher: "Twox64Concat", key: t.u32, keys: rememberedBlocks },
      h256,
      ({ chain, block }, number) => {
        const age = block.number - number;
        return number === 0 || (age > 0 && age <= BLOCK_HASH_COUNT) ? chain.headers.at(number).hash : undefined;
      },
      ZERO_HASH,
    ),
    Number: blockValue(t.u32, 0, ({ block }) => block.number),
    ParentHash: blockValue(h256, ZERO_HASH, ({ chain, block }) => chain.headers.at(block.number).header.parent_hash),
  },
  constants: {
    BlockWeights: constant(blockWeights, {
      base_block: { refTime: 0n, proofSize: 0n },
      max_block: config.MAX_BLOCK_WEIGHT,
      per_class: { normal: CLASS_LIMITS, operational: CLASS_LIMITS, mandatory: CLASS_LIMITS },
    }),
    BlockLength: constant(t.struct("frame_system::limits::BlockLength", { max: perClass(t.u32) }), {
      max: { normal: MAX_EXTRINSIC_BYTES, operational: MAX_BLOCK_BYTES, mandatory: MAX_BLOCK_BYTES },
    }),
    BlockHashCount: constant(t.u32, BLOCK_HASH_COUNT),
    SS58Prefix: constant(t.u16, SS58_PREFIX),
  },
};

import { createCodec, createDecoder } from "scale-ts";

import { extrinsicFee } from "../../../revive/fees";
import { toWeight } from "../../../revive/weights";
import { apiMethod, type RuntimeApi, type View } from "../definitions";
import { INVALID_TRANSACTION, type Invalidity } from "../executive";
import { METADATA_VERSIONS } from "../metadata";
import * as t from "../scale";
import type { SubstrateChain } from "../substrate-chain";
import { accountId, balance, dispatchClass, h256, runtimeVersion, weight } from "../types";

const opaqueMetadata = t.newtype("sp_core::OpaqueMetadata", t.bytes);

/** Its value keeps the length in front, which is part of what is hashed and paid for. */
export const opaqueExtrinsic = t.withCodec(
  t.newtype("sp_runtime::OpaqueExtrinsic", t.bytes),
  createCodec<Uint8Array>(
    (bytes) => bytes,
    createDecoder((input) => t.bytes.codec.enc(t.bytes.codec.dec(input))),
  ),
);

const dispatchInfo = t.struct("pallet_transaction_payment::types::RuntimeDispatchInfo", {
  weight,
  class: dispatchClass,
  partial_fee: balance,
});

export function queryInfo(chain: SubstrateChain, bytes: Uint8Array, length: number): t.ValueOf<typeof dispatchInfo> {
  const extrinsic = chain.decode(bytes);
  const cost = chain.executive.weightOf(extrinsic);
  const fee = extrinsic.signed === undefined ? 0n : extrinsicFee(length, cost);
  return { weight: toWeight(cost), class: "Normal", partial_fee: fee };
}

const VALIDITY = "sp_runtime::transaction_validity";

const validity = t.result(
  t.struct(`${VALIDITY}::ValidTransaction`, {
    priority: t.u64,
    requires: t.vector(t.bytes),
    provides: t.vector(t.bytes),
    longevity: t.u64,
    propagate: t.bool,
  }),
  t.variant(`${VALIDITY}::TransactionValidityError`, {
    Invalid: t.names(`${VALIDITY}::InvalidTransaction`, Object.keys(INVALID_TRANSACTION) as Invalidity[]),
  }),
);

const nonceTag = t.tuple(accountId, t.u32).codec;

function validate({ chain, block }: View, bytes: Uint8Array): t.ValueOf<typeof validity> {
  const refuse = (value: Invalidity) => ({ tag: "Err", value: { tag: "Invalid", value } }) as const;
  const checked = chain.executive.check(chain.decode(bytes), block.number);
  if (typeof checked === "string") return refuse(checked);
  const obstacle = chain.executive.obstacle(checked, block.number);
  if (obstacle !== undefined && obstacle !== "Future") return refuse(obstacle);
  const { signer, nonce, death } = checked;
  const value = {
    priority: 1n,
    requires: obstacle === undefined ? [] : [nonceTag.enc([signer, nonce - 1])],
    provides: [nonceTag.enc([signer, nonce])],
    longevity: BigInt(Math.min(death - block.number - 1, Number.MAX_SAFE_INTEGER)),
    propagate: true,
  };
  return { tag: "Ok", value };
}

/** The runtime APIs that any client needs to connect, sign and send. */
export const systemApis: Record<string, RuntimeApi> = {
  Core: { version: 5, methods: { version: apiMethod({}, runtimeVersion, ({ chain }) => chain.version) } },
  Metadata: {
    version: 2,
    methods: {
      metadata: apiMethod({}, opaqueMetadata, ({ chain }) => chain.metadata(14) as Uint8Array),
      metadata_at_version: apiMethod({ version: t.u32 }, t.option(opaqueMetadata), ({ chain }, { version }) =>
        chain.metadata(version),
      ),
      metadata_versions: apiMethod({}, t.vector(t.u32), () => METADATA_VERSIONS),
    },
  },
  AccountNonceApi: {
    version: 1,
    methods: {
      account_nonce: apiMethod({ account: accountId }, t.u32, ({ runtime }, { account }) =>
        runtime.balances.nonce(account),
      ),
    },
  },
  TransactionPaymentApi: {
    version: 4,
    methods: {
      query_info: apiMethod({ uxt: opaqueExtrinsic, len: t.u32 }, dispatchInfo, ({ chain }, { uxt, len }) =>
        queryInfo(chain, uxt, len),
      ),
    },
  },
  TaggedTransactionQueue: {
    version: 3,
    methods: {
      validate_transaction: apiMethod(
        {
          source: t.names(`${VALIDITY}::TransactionSource`, ["InBlock", "Local", "External"]),
          tx: opaqueExtrinsic,
          block_hash: h256,
        },
        validity,
        (view, { tx }) => validate(view, tx),
      ),
    },
  },
};

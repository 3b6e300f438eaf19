import { createCodec, createDecoder, u256 as u256Codec } from "scale-ts";

import type { Weight } from "../../../protocol/types";
import * as t from "./scale";

// Substrate's own types, under their Rust paths.

export const accountId = t.newtype("sp_core::crypto::AccountId32", t.fixedBytes(32));
export const h160 = t.newtype("primitive_types::H160", t.fixedBytes(20));
export const h256 = t.newtype("primitive_types::H256", t.fixedBytes(32));
export const u256 = t.withCodec(t.newtype("primitive_types::U256", t.array(t.u64, 4)), u256Codec);
export const balance = t.u128;
export const compactBalance = t.compact(balance);

export const weight = t.mapped(
  t.struct("sp_weights::weight_v2::Weight", { ref_time: t.compact(t.u64), proof_size: t.compact(t.u64) }),
  ({ refTime, proofSize }: Weight) => ({ ref_time: refTime, proof_size: proofSize }),
  ({ ref_time, proof_size }) => ({ refTime: ref_time, proofSize: proof_size }),
);

export const multiAddress = {
  ...t.variant("sp_runtime::multiaddress::MultiAddress", {
    Id: accountId,
    Index: t.withCodec(t.compact(t.u32), t.unit.codec),
    Raw: t.bytes,
    Address32: t.fixedBytes(32),
    Address20: t.fixedBytes(20),
  }),
  params: { AccountId: accountId, AccountIndex: t.unit },
};

export const multiSignature = t.variant("sp_runtime::MultiSignature", {
  Ed25519: t.fixedBytes(64),
  Sr25519: t.fixedBytes(64),
  Ecdsa: t.fixedBytes(65),
});

const MORTAL_ERAS = Object.fromEntries(Array.from({ length: 255 }, (_, at) => [`Mortal${at + 1}`, t.u8]));

/** As its one or two bytes read in little-endian order: 0 is immortal. */
export const era = t.withCodec(
  t.variant("sp_runtime::generic::era::Era", { Immortal: undefined, ...MORTAL_ERAS }),
  createCodec<number>(
    (value) => (value === 0 ? t.u8 : t.u16).codec.enc(value),
    createDecoder((input) => {
      const low = t.u8.codec.dec(input);
      return low === 0 ? 0 : low + 256 * t.u8.codec.dec(input);
    }),
  ),
);

export const dispatchClass = t.names("frame_support::dispatch::DispatchClass", ["Normal", "Operational", "Mandatory"]);

export const TOKEN_ERRORS = [
  "FundsUnavailable",
  "OnlyProvider",
  "BelowMinimum",
  "CannotCreate",
  "UnknownAsset",
  "Frozen",
  "Unsupported",
  "CannotCreateHold",
  "NotExpendable",
  "Blocked",
] as const;

export const dispatchError = t.variant("sp_runtime::DispatchError", {
  Other: undefined,
  CannotLookup: undefined,
  BadOrigin: undefined,
  Module: t.struct("sp_runtime::ModuleError", { index: t.u8, error: t.fixedBytes(4) }),
  ConsumerRemaining: undefined,
  NoProviders: undefined,
  TooManyConsumers: undefined,
  Token: t.names("sp_runtime::TokenError", TOKEN_ERRORS),
  Arithmetic: t.names("sp_arithmetic::ArithmeticError", ["Underflow", "Overflow", "DivisionByZero"]),
  Transactional: t.names("sp_runtime::TransactionalError", ["LimitReached", "NoLayer"]),
  Exhausted: undefined,
  Corruption: undefined,
  Unavailable: undefined,
  RootNotAllowed: undefined,
});
export type DispatchError = t.ValueOf<typeof dispatchError>;

export const phase = t.variant("frame_system::Phase", {
  ApplyExtrinsic: t.u32,
  Finalization: undefined,
  Initialization: undefined,
});
export type Phase = t.ValueOf<typeof phase>;

const engineMessage = t.tuple(t.fixedBytes(4), t.bytes);
const digestItem = t.variant(
  "sp_runtime::generic::digest::DigestItem",
  {
    Other: t.bytes,
    Consensus: engineMessage,
    Seal: engineMessage,
    PreRuntime: engineMessage,
    RuntimeEnvironmentUpdated: undefined,
  },
  [0, 4, 5, 6, 8],
);

export const header = t.struct("sp_runtime::generic::header::Header", {
  parent_hash: h256,
  number: t.compact(t.u32),
  state_root: h256,
  extrinsics_root: h256,
  digest: t.struct("sp_runtime::generic::digest::Digest", { logs: t.vector(digestItem) }),
});
export type Header = t.ValueOf<typeof header>;

export const runtimeVersion = t.struct("sp_version::RuntimeVersion", {
  spec_name: t.str,
  impl_name: t.str,
  authoring_version: t.u32,
  spec_version: t.u32,
  impl_version: t.u32,
  apis: t.vector(t.tuple(t.fixedBytes(8), t.u32)),
  transaction_version: t.u32,
  system_version: t.u8,
});

import { ed25519 } from "@noble/curves/ed25519";
import { secp256k1 } from "@noble/curves/secp256k1";

import { blake2b256 } from "../../../protocol/blake2";
import { decodePrefix } from "../../../protocol/bounded-scale";
import type { AccountId, Hex } from "../../../protocol/types";
import { fromHex } from "../../bytes";
import type { RuntimeCall } from "./layout";
import * as t from "./scale";
import { compactBalance, era, h256, multiAddress, multiSignature } from "./types";

export const EXTRINSIC_VERSION = 4;
const SIGNED = 0x80;
const MAX_UNHASHED_PAYLOAD_BYTES = 256;

const SYSTEM = "frame_system::extensions";
const empty = (path: string): t.AnyType => t.struct(path, {});

/** In Theseus's order. `extra` travels in the extrinsic; `implicit` is only signed. */
export const SIGNED_EXTENSIONS = {
  CheckNonZeroSender: { extra: empty(`${SYSTEM}::check_non_zero_sender::CheckNonZeroSender`), implicit: t.unit },
  CheckSpecVersion: { extra: empty(`${SYSTEM}::check_spec_version::CheckSpecVersion`), implicit: t.u32 },
  CheckTxVersion: { extra: empty(`${SYSTEM}::check_tx_version::CheckTxVersion`), implicit: t.u32 },
  CheckGenesis: { extra: empty(`${SYSTEM}::check_genesis::CheckGenesis`), implicit: h256 },
  CheckMortality: { extra: t.newtype(`${SYSTEM}::check_mortality::CheckMortality`, era), implicit: h256 },
  CheckNonce: { extra: t.newtype(`${SYSTEM}::check_nonce::CheckNonce`, t.compact(t.u32)), implicit: t.unit },
  CheckWeight: { extra: empty(`${SYSTEM}::check_weight::CheckWeight`), implicit: t.unit },
  ChargeTransactionPayment: {
    extra: t.newtype("pallet_transaction_payment::ChargeTransactionPayment", compactBalance),
    implicit: t.unit,
  },
  CheckMetadataHash: {
    extra: t.struct("frame_metadata_hash_extension::CheckMetadataHash", {
      mode: t.names("frame_metadata_hash_extension::Mode", ["Disabled", "Enabled"]),
    }),
    implicit: t.option(t.fixedBytes(32)),
  },
  WeightReclaim: { extra: empty(`${SYSTEM}::weight_reclaim::WeightReclaim`), implicit: t.unit },
};

const extraCodec = t.codecOf(t.mapValues(SIGNED_EXTENSIONS, ({ extra }) => extra));
const implicitCodec = t.codecOf(t.mapValues(SIGNED_EXTENSIONS, ({ implicit }) => implicit));

type Extra = { [Name in keyof typeof SIGNED_EXTENSIONS]: t.ValueOf<(typeof SIGNED_EXTENSIONS)[Name]["extra"]> };

export interface Extrinsic {
  /** With its length in front, as it is sent. */
  bytes: Uint8Array;
  hash: Hex;
  call: RuntimeCall;
  signed?: { address: t.ValueOf<typeof multiAddress>; signature: t.ValueOf<typeof multiSignature>; extra: Extra };
}

/** What a signature covers beyond the extrinsic's own bytes. */
export interface SigningContext {
  CheckSpecVersion: number;
  CheckTxVersion: number;
  CheckGenesis: Hex;
  CheckMortality: Hex;
}

export class ExtrinsicFormat {
  private readonly signedBody: t.AnyType["codec"];
  private readonly bareBody: t.AnyType["codec"];

  constructor(private readonly call: t.Type<RuntimeCall>) {
    const extra = t.withCodec(t.unit, extraCodec);
    this.signedBody = t.codecOf({ version: t.u8, address: multiAddress, signature: multiSignature, extra, call });
    this.bareBody = t.codecOf({ version: t.u8, call });
  }

  /** Throws a plain error that says what is wrong with the bytes. */
  decode(bytes: Uint8Array): Extrinsic {
    const body = decodeExactly(t.bytes.codec, bytes);
    if ((body[0] & ~SIGNED) !== EXTRINSIC_VERSION) throw new Error(`it is not of version ${EXTRINSIC_VERSION}`);
    const isSigned = (body[0] & SIGNED) !== 0;
    const { call, ...signed } = decodeExactly(isSigned ? this.signedBody : this.bareBody, body);
    return { bytes, hash: blake2b256(bytes), call, signed: isSigned ? signed : undefined };
  }

  encodeBare(pallet: string, name: string, args: unknown): Uint8Array {
    const call = { tag: pallet, value: { tag: name, value: args } };
    return t.bytes.codec.enc(this.bareBody.enc({ version: EXTRINSIC_VERSION, call }));
  }

  isSignedBy(signer: AccountId, { call, signed }: Required<Extrinsic>, context: SigningContext): boolean {
    const payload = Buffer.concat([
      this.call.codec.enc(call),
      extraCodec.enc(signed.extra),
      implicitCodec.enc(context),
    ]);
    const message = payload.length > MAX_UNHASHED_PAYLOAD_BYTES ? fromHex(blake2b256(payload)) : payload;
    try {
      return VERIFIERS[signed.signature.tag](fromHex(signed.signature.value), message, signer);
    } catch {
      // The libraries throw for bytes that are no point of their curve.
      return false;
    }
  }
}

type Verifier = (signature: Uint8Array, message: Uint8Array, signer: AccountId) => boolean;

const VERIFIERS: Record<t.ValueOf<typeof multiSignature>["tag"], Verifier> = {
  Ed25519: (signature, message, signer) => ed25519.verify(signature, message, fromHex(signer)),
  Sr25519: (signature, message, signer) => require("@scure/sr25519").verify(message, signature, fromHex(signer)),
  Ecdsa: (signature, message, signer) => {
    const recoverable = secp256k1.Signature.fromCompact(signature.subarray(0, 64)).addRecoveryBit(signature[64]);
    return blake2b256(recoverable.recoverPublicKey(fromHex(blake2b256(message))).toRawBytes(true)) === signer;
  },
};

/** Throws a plain error unless the bytes are one whole value. */
export function decodeExactly<T>(codec: t.Type<T>["codec"], bytes: Uint8Array): T {
  let decoded;
  try {
    decoded = decodePrefix(codec, bytes);
  } catch (cause) {
    // These two are the library's own, and say nothing that helps.
    const isOpaque = cause instanceof RangeError || cause instanceof TypeError;
    throw isOpaque ? new Error("it is cut short, or has a variant that the metadata does not", { cause }) : cause;
  }
  if (decoded.length < bytes.length) throw new Error(`${bytes.length - decoded.length} bytes follow its end`);
  return decoded.value;
}

import { concatBytes } from "@noble/hashes/utils";
import {
  Blake2256,
  Bytes,
  type Codec,
  compact,
  extrinsicFormat,
  Struct,
  u8,
  type UnifiedMetadata,
} from "@polkadot-api/substrate-bindings";

import { encodeHex, toBytes } from "../../protocol/hex";
import type { Hex } from "../../protocol/types";
import { UnexpectedChainError } from "./errors";
import { hashExtrinsic } from "./extrinsic-hash";
import type { Signer } from "./keys";
import type { Runtime } from "./runtime";
import type { Block, ChainValue, DecodedExtrinsic, SignedExtrinsic } from "./types";

/** An extrinsic lives for 128 blocks, about 13 minutes. After that, one that was lost is known to be dead. */
const ERA_PERIOD_LOG2 = 7;
const ERA_PERIOD = 2 ** ERA_PERIOD_LOG2;
const LONGEST_UNHASHED_PAYLOAD = 256;
const SEAL_TAG = "0x05";

export interface SigningContext {
  runtime: Runtime;
  signer: Signer;
  nonce: number;
  genesisHash: Hex;
  /** A finalized block, at which its era starts. */
  birth: { number: number; hash: Hex };
}

/** What each transaction extension sends, and what it adds to the signed payload. Any other must need neither. */
const EXTENSIONS: Record<string, (context: SigningContext) => { sent?: unknown; implied?: unknown }> = {
  CheckSpecVersion: ({ runtime }) => ({ implied: runtime.version.specVersion }),
  CheckTxVersion: ({ runtime }) => ({ implied: runtime.version.transactionVersion }),
  CheckGenesis: ({ genesisHash }) => ({ implied: genesisHash }),
  CheckMortality: ({ birth }) => ({ sent: mortalEra(birth.number), implied: birth.hash }),
  CheckNonce: ({ nonce }) => ({ sent: nonce }),
  ChargeTransactionPayment: () => ({ sent: 0n }),
  ChargeAssetTxPayment: () => ({ sent: { tip: 0n } }),
  CheckMetadataHash: () => ({ sent: "Disabled" }),
};

export function signExtrinsic(context: SigningContext, call: Uint8Array): SignedExtrinsic {
  const { runtime, signer, nonce, birth } = context;
  const format = formatOf(runtime);
  const extensions = format.extensionsByVersion[0].map(({ identifier, type, additionalSigned }) => {
    const { sent, implied } = EXTENSIONS[identifier]?.(context) ?? {};
    const path = `the transaction extension ${identifier}`;
    return { sent: runtime.encode(type, sent, path), implied: runtime.encode(additionalSigned, implied, path) };
  });
  const sent = concatBytes(...extensions.map((extension) => extension.sent));
  const payload = concatBytes(call, sent, ...extensions.map((extension) => extension.implied));
  const signature = signer.sign(payload.length > LONGEST_UNHASHED_PAYLOAD ? Blake2256(payload) : payload);

  const body = concatBytes(
    extrinsicFormat.enc({ version: 4, type: "signed" }),
    runtime.encode(format.address, signer.id, "an extrinsic's address"),
    runtime.encode(format.signature, { type: "Sr25519", value: signature }, "an extrinsic's signature"),
    sent,
    call,
  );
  const bytes = encodeHex(Bytes().enc(body));
  const bornAt = birth.number;
  return { hash: hashExtrinsic(bytes), bytes, signer: signer.id, nonce, bornAt, diesAt: bornAt + ERA_PERIOD };
}

export function decodeExtrinsic(runtime: Runtime, bytes: Hex): DecodedExtrinsic {
  const { address, signature, call, extensionsByVersion } = formatOf(runtime);
  const body = Bytes().dec(bytes);
  const { type } = extrinsicFormat.dec(body.slice(0, 1));
  const extensions: Codec<ChainValue> = Struct(
    Object.fromEntries(
      extensionsByVersion[0].map((each) => [each.identifier, runtime.codecOf(each.type)]),
    ) as ChainValue,
  );
  const preambles: Record<typeof type, ChainValue> = {
    bare: {},
    signed: { address: runtime.codecOf(address), signature: runtime.codecOf(signature), extensions },
    general: { extensionVersion: u8, extensions },
  };
  const decoded: ChainValue = Struct({ ...preambles[type], call: runtime.codecOf(call) }).dec(body.slice(1));
  return {
    signer: decoded.address?.value ?? decoded.address,
    nonce: decoded.extensions?.CheckNonce,
    pallet: decoded.call.type,
    call: decoded.call.value.type,
    args: decoded.call.value.value,
  };
}

/** A block as the runtime executes it, which is without the seal that its author added afterwards. */
export function encodeUnsealedBlock({ number, header, extrinsics }: Block): Uint8Array {
  const list = (items: Hex[]): Uint8Array[] => [
    compact.enc(items.length),
    ...items.map((item) => toBytes(item, "item")),
  ];
  return concatBytes(
    toBytes(header.parentHash, "parent hash"),
    compact.enc(number),
    toBytes(header.stateRoot, "state root"),
    toBytes(header.extrinsicsRoot, "extrinsics root"),
    ...list(header.digest.logs.filter((item) => !item.startsWith(SEAL_TAG))),
    ...list(extrinsics),
  );
}

function formatOf({ metadata }: Runtime): UnifiedMetadata<15>["extrinsic"] {
  const format = metadata.extrinsic;
  if ("address" in format && format.version.includes(4)) return format;
  throw new UnexpectedChainError(
    `This chain has metadata version ${metadata.version} and extrinsic version ${format.version.join(", ")}. ` +
      "The kit needs metadata version 15 and extrinsic version 4.",
  );
}

/** The metadata types an era's two bytes as an enum: the first is the variant, and the second its value. */
function mortalEra(birth: number): { type: string; value: number } {
  const encoded = ((birth % ERA_PERIOD) << 4) | (ERA_PERIOD_LOG2 - 1);
  return { type: `Mortal${encoded & 0xff}`, value: encoded >> 8 };
}

import { compact } from "scale-ts";

import { RUNTIME_PALLETS_ADDRESS } from "../../protocol/addresses";
import { MAX_TRANSACTION_BYTES } from "../../protocol/limits";
import { blobLength, hasProgramMagic } from "../pvm";
import { hasDust } from "./accounts";
import { REVIVE_PALLET_INDEX } from "./config";
import { figure, refusal } from "./errors";
import type { Action } from "./executor";
import { fixedFee } from "./fees";
import type { Overhead } from "./meter";
import type { EthCall } from "./types";
import type { Cost } from "./weights";
import { EXTRINSIC_COSTS, plus } from "./weights";

export interface Upload {
  blob: Uint8Array;
  depositLimit: bigint;
}

/** What an Ethereum transaction asks of the pallet, and what it costs before that starts. */
export interface EthRequest {
  action: Action | Upload;
  overhead: Overhead;
}

/** The two bytes that start a runtime call. */
export type CallIndex = readonly [pallet: number, call: number];

export const UPLOAD_CODE_INDEX: CallIndex = [REVIVE_PALLET_INDEX, 4];

export function toEthRequest(transaction: EthCall, nonce: number, uploadIndex: CallIndex): EthRequest {
  const length = transaction.encodedLength ?? signedLengthBound(transaction, nonce);
  if (length > MAX_TRANSACTION_BYTES) {
    const detail = `The transaction has ${figure(length)} bytes, and the limit is ${figure(MAX_TRANSACTION_BYTES)}. Send less data.`;
    throw refusal("Oversized", detail);
  }
  const [action, weight] = toAction(transaction, length, uploadIndex);
  // The transaction travels in an extrinsic: a length, a version, the call's two indices, and another length.
  const body = 3 + compactLength(length) + length;
  const overhead = {
    fixedFee: fixedFee(compactLength(body) + body),
    weight: plus(weight, EXTRINSIC_COSTS.ethBlockEntry(length)),
  };
  return { action, overhead };
}

function toAction({ to, value, data }: EthCall, length: number, uploadIndex: CallIndex): [Action | Upload, Cost] {
  const dust = Number(hasDust(value));
  if (to === undefined) {
    const [code, input] = splitDeployment(data);
    return [{ code, input, value }, EXTRINSIC_COSTS.ethInstantiate(code.length, input.length, dust)];
  }
  if (to !== RUNTIME_PALLETS_ADDRESS) return [{ to, input: data, value }, EXTRINSIC_COSTS.ethCall(dust)];

  if (value !== 0n) throw refusal("InvalidCall", "A transaction to the runtime's pallets cannot carry value.");
  const upload = decodeUpload(data, uploadIndex);
  return [upload, plus(EXTRINSIC_COSTS.ethRuntimeCall(length), EXTRINSIC_COSTS.uploadCode(upload.blob.length))];
}

/** Data that is no blob is left whole, for the upload to reject. */
function splitDeployment(data: Uint8Array): [code: Uint8Array, input: Uint8Array] {
  const length = hasProgramMagic(data) ? blobLength(data) : data.length;
  if (length === undefined || length > data.length) {
    throw refusal("InvalidCall", `The blob is cut short: the transaction has only ${figure(data.length)} bytes of it.`);
  }
  return [data.subarray(0, length), data.subarray(length)];
}

function decodeUpload(data: Uint8Array, [pallet, call]: CallIndex): Upload {
  if (data[0] === pallet && data[1] === call) {
    const [length, blobStart] = readCompact(data, 2);
    const [depositLimit, end] = readCompact(data, blobStart + Number(length));
    if (end === data.length) return { blob: data.subarray(blobStart, blobStart + Number(length)), depositLimit };
  }
  throw refusal(
    "InvalidCall",
    `The only runtime call that the embedded chain takes in an Ethereum transaction is Revive.upload_code: the bytes ` +
      `${pallet} and ${call}, the blob with its compact length, and a compact deposit limit.`,
  );
}

/** Returns the number and where it ends, which is past the data if it is cut short. */
function readCompact(data: Uint8Array, at: number): [bigint, number] {
  const padded = new Uint8Array(72);
  padded.set(data.subarray(at, at + padded.length));
  const value = compact.dec(padded);
  return [BigInt(value), at + compact.enc(value).length];
}

function compactLength(value: number): number {
  return value < 2 ** 6 ? 1 : value < 2 ** 14 ? 2 : 4;
}

const TYPE_BYTES = 1;
/** An EIP-1559 transaction's chain id, two prices, gas, empty access list and signature, at their longest. */
const FIXED_FIELDS_BYTES = 3 + 7 + 6 + 9 + 1 + 67;

/** The length that the pallet assumes in a dry run, so that an estimate covers the transaction once it is signed. */
function signedLengthBound({ to, value, data }: EthCall, nonce: number): number {
  const dataBytes = data.length === 1 && data[0] < 0x80 ? 1 : rlpHeaderLength(data.length) + data.length;
  const fields = FIXED_FIELDS_BYTES + rlpNumberLength(nonce + 1) + (to ? 21 : 1) + rlpNumberLength(value) + dataBytes;
  return TYPE_BYTES + rlpHeaderLength(fields) + fields;
}

function byteLength(value: number | bigint): number {
  return Math.ceil(value.toString(16).length / 2);
}

function rlpNumberLength(value: number | bigint): number {
  return value < 0x80 ? 1 : 1 + byteLength(value);
}

function rlpHeaderLength(length: number): number {
  return length < 56 ? 1 : 1 + byteLength(length);
}

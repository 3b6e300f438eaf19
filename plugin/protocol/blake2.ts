import { blake2b } from "@noble/hashes/blake2";

import { encodeHex } from "./hex";
import type { Hex } from "./types";

/** Substrate's hash of headers, extrinsics and payloads. */
export function blake2b256(bytes: Uint8Array): Hex {
  return encodeHex(blake2b(bytes, { dkLen: 32 }));
}

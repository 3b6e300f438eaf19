import { hash } from "node:crypto";
import createKeccak from "keccak";

import type { Hex } from "../protocol/types";

// Inside the chain all hex is lower case, so it can be compared and used as a key as it is.

export const NO_BYTES: Uint8Array = new Uint8Array(0);

export function toHex(bytes: Uint8Array): Hex {
  return `0x${asBuffer(bytes).toString("hex")}`;
}

/** Several times quicker than a pattern on a blob. `Buffer` stops at the first bad digit, but misreads non-ASCII. */
export function parseHex(text: string): Uint8Array | undefined {
  const bytes = fromHex(text as Hex);
  return text.startsWith("0x") && Buffer.byteLength(text) === 2 + 2 * bytes.length ? bytes : undefined;
}

/** The caller has checked that `hex` is well formed. */
export function fromHex(hex: Hex): Uint8Array {
  return Buffer.from(hex.slice(2), "hex");
}

export function keccak256(bytes: Uint8Array): Uint8Array {
  return createKeccak("keccak256").update(asBuffer(bytes)).digest();
}

/** For a name that only has to be unique. It is far quicker than keccak. */
export function fingerprint(content: Uint8Array | string): Hex {
  return `0x${hash("sha256", content)}`;
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

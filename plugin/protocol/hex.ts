import { bytesToHex, hexToBytes, utf8ToBytes } from "@noble/hashes/utils";

import { TheseusError } from "./errors";
import { quote } from "./terminal-text";
import type { Hex } from "./types";

export const ZERO_HASH: Hex = `0x${"00".repeat(32)}`;

export class InvalidHexError extends TheseusError {}

export function encodeHex(bytes: Uint8Array): Hex {
  return `0x${bytesToHex(bytes)}`;
}

export function isHex(value: unknown): value is Hex {
  return typeof value === "string" && value.length % 2 === 0 && /^0x[0-9a-fA-F]*$/.test(value);
}

/** Reads an argument given as hex or as bytes. `label` names it in the error. */
export function toBytes(value: Hex | Uint8Array, label: string, length?: number): Uint8Array {
  if (!(value instanceof Uint8Array) && !isHex(value)) {
    throw new InvalidHexError(`The ${label} must be 0x and an even number of hex digits, but is ${quote(value)}.`);
  }
  const bytes = typeof value === "string" ? hexToBytes(value.slice(2)) : value;
  if (length !== undefined && bytes.length !== length) {
    throw new InvalidHexError(`The ${label} must be ${length} bytes long, but has ${bytes.length}.`);
  }
  return bytes;
}

export function startsWithBytes(bytes: Uint8Array, prefix: Uint8Array): boolean {
  return prefix.every((byte, index) => bytes[index] === byte);
}

/** In UTF-8. */
export function byteLength(text: string): number {
  return utf8ToBytes(text).length;
}

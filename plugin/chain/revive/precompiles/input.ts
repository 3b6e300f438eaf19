import { toHex } from "../../bytes";
import type { PalletError } from "../../ledger/pallet-error";
import { dispatchError } from "../errors";

/** Ethereum's precompiles read past the end of their input as zeros. */
export function paddedSlice(input: Uint8Array, start: number, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  bytes.set(input.subarray(start, start + length));
  return bytes;
}

/** Big-endian. */
export function readNumber(input: Uint8Array, start: number, length = 32): bigint {
  return length === 0 ? 0n : BigInt(toHex(paddedSlice(input, start, length)));
}

export function numberBytes(value: bigint, length = 32): Uint8Array {
  return Buffer.from(value.toString(16).padStart(2 * length, "0"), "hex");
}

export function badInput(precompile: string, problem: string): PalletError {
  return dispatchError("Other", `The ${precompile} precompile refused its input: ${problem}.`);
}

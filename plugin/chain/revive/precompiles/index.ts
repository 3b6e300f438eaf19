import { createHash } from "node:crypto";

import { P256_VERIFY_ADDRESS, STORAGE_ADDRESS, SYSTEM_ADDRESS } from "../../../protocol/addresses";
import type { Address } from "../../../protocol/types";
import { NO_BYTES } from "../../bytes";
import { reviveError } from "../errors";
import type { Meter } from "../meter";
import type { Precompile } from "../types";
import type { Cost } from "../weights";
import { COSTS } from "../weights";
import { blake2f } from "./blake2f";
import type { PrecompileCall } from "./context";
import { badInput, numberBytes, paddedSlice, readNumber } from "./input";
import { bn128, signatures } from "./libraries";
import { modexp } from "./modexp";
import { STORAGE } from "./storage";
import { SYSTEM } from "./system";

type Compute = (input: Uint8Array, meter: Meter) => Uint8Array;

/** A precompile with Ethereum's raw input and output. With no `cost`, `compute` charges once it has read its input. */
function raw(compute: Compute, cost?: Cost | ((length: number) => Cost)): Precompile<PrecompileCall> {
  return {
    hasCode: false,
    call(input, { frame: { meter } }) {
      if (cost !== undefined) meter.charge(typeof cost === "function" ? cost(input.length) : cost);
      return compute(input, meter);
    },
  };
}

function numbered(number: number): Address {
  return `0x${number.toString(16).padStart(40, "0")}`;
}

export const BUILT_IN_PRECOMPILES: ReadonlyMap<Address, Precompile<PrecompileCall>> = new Map([
  [numbered(1), raw(ecrecover, COSTS.ecdsaRecover)],
  [numbered(2), raw((input) => createHash("sha256").update(input).digest(), COSTS.sha256)],
  [numbered(3), raw(ripemd160, COSTS.ripemd160)],
  [numbered(4), raw((input) => input, COSTS.identity)],
  [numbered(5), raw(modexp)],
  [numbered(6), raw((input) => bn128().add(input), COSTS.bn128Add)],
  [numbered(7), raw((input) => bn128().multiply(input), COSTS.bn128Mul)],
  [numbered(8), raw(bn128Pairing)],
  [numbered(9), raw(blake2f)],
  [numbered(10), raw(pointEvaluation)],
  [P256_VERIFY_ADDRESS, raw(p256Verify, COSTS.p256Verify)],
  [SYSTEM_ADDRESS, SYSTEM],
  [STORAGE_ADDRESS, STORAGE],
]);

function asWord(twentyBytes: Uint8Array): Uint8Array {
  return Buffer.concat([new Uint8Array(12), twentyBytes]);
}

function ecrecover(input: Uint8Array): Uint8Array {
  const v = readNumber(input, 32);
  if (v !== 27n && v !== 28n) return NO_BYTES;
  const address = signatures().recoverAddress(paddedSlice(input, 0, 32), paddedSlice(input, 64, 64), Number(v) - 27);
  return address === undefined ? NO_BYTES : asWord(address);
}

function ripemd160(input: Uint8Array): Uint8Array {
  const legacy = require("@noble/hashes/legacy") as typeof import("@noble/hashes/legacy");
  return asWord(legacy.ripemd160(input));
}

function bn128Pairing(input: Uint8Array, meter: Meter): Uint8Array {
  if (input.length % 192 !== 0) throw badInput("bn128 pairing", `it has ${input.length} bytes, not 192 for each pair`);
  meter.charge(COSTS.bn128Pairing(input.length / 192));
  return numberBytes(BigInt(bn128().checkPairing(input)));
}

function pointEvaluation(): never {
  throw reviveError("UnsupportedPrecompileAddress", "pallet-revive has no KZG point evaluation precompile (0x0a).");
}

function p256Verify(input: Uint8Array): Uint8Array {
  if (input.length !== 160) return NO_BYTES;
  const isValid = signatures().verifyP256(input.subarray(0, 32), input.subarray(32, 96), input.subarray(96));
  return isValid ? numberBytes(1n) : NO_BYTES;
}

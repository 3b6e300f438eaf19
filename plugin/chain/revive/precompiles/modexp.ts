import { NO_BYTES } from "../../bytes";
import type { Meter } from "../meter";
import { COSTS } from "../weights";
import { badInput, numberBytes, readNumber } from "./input";

const MAX_OPERAND_BYTES = 1024n;

export function modexp(input: Uint8Array, meter: Meter): Uint8Array {
  const [baseLength, exponentLength, modulusLength] = [0, 32, 64].map((at) => {
    const length = readNumber(input, at);
    if (length <= MAX_OPERAND_BYTES) return Number(length);
    throw badInput("modexp", `an operand has ${length} bytes, and the limit is ${MAX_OPERAND_BYTES}`);
  });
  if (modulusLength === 0) return NO_BYTES;
  const exponentAt = 96 + baseLength;
  const modulus = readNumber(input, exponentAt + exponentLength, modulusLength);

  // EIP-2565's gas, and twenty times that for an even modulus.
  const head = readNumber(input, exponentAt, Math.min(exponentLength, 32));
  const headBits = head === 0n ? 0 : head.toString(2).length;
  const iterations = Math.max(8 * Math.max(exponentLength - 32, 0) + headBits - 1, 1);
  const words = Math.ceil(Math.max(baseLength, modulusLength) / 8);
  const gas = Math.max(200, Math.floor((words * words * iterations) / 3)) * (modulus % 2n === 0n ? 20 : 1);
  meter.charge(COSTS.modexp(gas));

  if (modulus <= 1n) return new Uint8Array(modulusLength);
  const { pow } = require("@noble/curves/abstract/modular") as typeof import("@noble/curves/abstract/modular");
  const base = readNumber(input, 96, baseLength) % modulus;
  return numberBytes(pow(base, readNumber(input, exponentAt, exponentLength), modulus), modulusLength);
}

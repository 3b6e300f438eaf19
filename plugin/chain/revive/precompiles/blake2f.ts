import { asBuffer } from "../../bytes";
import type { Meter } from "../meter";
import { COSTS } from "../weights";
import { badInput } from "./input";

// EIP-152 exposes BLAKE2b's compression function with any number of rounds, which no hash library does.

const INPUT_BYTES = 213;

// prettier-ignore
const IV = [
  0x6a09e667f3bcc908n, 0xbb67ae8584caa73bn, 0x3c6ef372fe94f82bn, 0xa54ff53a5f1d36f1n,
  0x510e527fade682d1n, 0x9b05688c2b3e6c1fn, 0x1f83d9abfb41bd6bn, 0x5be0cd19137e2179n,
];

function hexDigits(text: string): number[][] {
  return text.split(" ").map((row) => Array.from(row, (digit) => parseInt(digit, 16)));
}

/** The order in which each round takes the message's words (RFC 7693, section 2.7). */
const SIGMA = hexDigits(
  "0123456789abcdef ea489fd61c02b753 b8c052fdae367194 7931dcbe265a40f8 905724afe1bc683d " +
    "2c6a0b834d75fe19 c51fed4a0763928b db7ec13950f4862a 6fe9b308c2d714a5 a2847615fb9e3cd0",
);

/** The state's four columns, then its four diagonals. */
const LANES = hexDigits("048c 159d 26ae 37bf 05af 16bc 278d 349e");

export function blake2f(input: Uint8Array, meter: Meter): Uint8Array {
  if (input.length !== INPUT_BYTES) throw badInput("blake2f", `it has ${input.length} bytes, not ${INPUT_BYTES}`);
  const data = asBuffer(input);
  const rounds = data.readUInt32BE(0);
  meter.charge(COSTS.blake2f(rounds));
  const isFinal = data[INPUT_BYTES - 1];
  if (isFinal > 1) throw badInput("blake2f", `its final-block flag is ${isFinal}, not 0 or 1`);

  const words = BigUint64Array.from({ length: 26 }, (_, index) => data.readBigUInt64LE(4 + 8 * index));
  const [hash, message, counter] = [words.subarray(0, 8), words.subarray(8, 24), words.subarray(24)];
  const state = BigUint64Array.of(...hash, ...IV);
  state[12] ^= counter[0];
  state[13] ^= counter[1];
  if (isFinal) state[14] = ~state[14];

  for (let round = 0; round < rounds; round++) {
    const order = SIGMA[round % SIGMA.length];
    LANES.forEach((lane, index) => {
      mix(state, lane, message[order[2 * index]], 32n, 24n);
      mix(state, lane, message[order[2 * index + 1]], 16n, 63n);
    });
  }

  const output = Buffer.alloc(64);
  hash.forEach((word, index) => output.writeBigUInt64LE(word ^ state[index] ^ state[index + 8], 8 * index));
  return output;
}

/** Half of the function G. The array wraps each result to 64 bits. */
function mix(state: BigUint64Array, [a, b, c, d]: number[], word: bigint, first: bigint, second: bigint): void {
  state[a] += state[b] + word;
  state[d] = rotateRight(state[d] ^ state[a], first);
  state[c] += state[d];
  state[b] = rotateRight(state[b] ^ state[c], second);
}

function rotateRight(word: bigint, bits: bigint): bigint {
  return (word >> bits) | (word << (64n - bits));
}

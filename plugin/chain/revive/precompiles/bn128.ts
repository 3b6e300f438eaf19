import { bn254 } from "@noble/curves/bn254";
import { concatBytes } from "@noble/hashes/utils";

import { badInput, numberBytes, readNumber } from "./input";

const { Fp, Fr, Fp12 } = bn254.fields;
const [G1, G2] = [bn254.G1.Point, bn254.G2.Point];

type G1Point = typeof G1.BASE;

export function add(input: Uint8Array): Uint8Array {
  return encodePoint(readG1(input, 0).add(readG1(input, 64)));
}

export function multiply(input: Uint8Array): Uint8Array {
  return encodePoint(readG1(input, 0).multiplyUnsafe(Fr.create(readNumber(input, 64))));
}

/** Whether the product of the pairings is one. */
export function checkPairing(input: Uint8Array): boolean {
  const pairs = [];
  for (let at = 0; at < input.length; at += 192) pairs.push({ g1: readG1(input, at), g2: readG2(input, at + 64) });
  const finite = pairs.filter(({ g1, g2 }) => !g1.is0() && !g2.is0());
  return finite.length === 0 || Fp12.eql(bn254.pairingBatch(finite), Fp12.ONE);
}

function readG1(input: Uint8Array, at: number): G1Point {
  const [x, y] = readCoordinates(input, at, 2);
  return x === 0n && y === 0n ? G1.ZERO : validated(() => G1.fromAffine({ x, y }));
}

function readG2(input: Uint8Array, at: number): typeof G2.BASE {
  const coordinates = readCoordinates(input, at, 4);
  if (coordinates.every((coordinate) => coordinate === 0n)) return G2.ZERO;
  // The imaginary part comes first.
  const [x1, x0, y1, y0] = coordinates;
  return validated(() => G2.fromAffine({ x: { c0: x0, c1: x1 }, y: { c0: y0, c1: y1 } }));
}

function readCoordinates(input: Uint8Array, at: number, count: number): bigint[] {
  const coordinates = Array.from({ length: count }, (_, index) => readNumber(input, at + 32 * index));
  if (coordinates.some((value) => value >= Fp.ORDER)) throw badInput("bn128", "a coordinate is outside the field");
  return coordinates;
}

function validated<Point extends { assertValidity(): void }>(make: () => Point): Point {
  try {
    const point = make();
    point.assertValidity();
    return point;
  } catch {
    throw badInput("bn128", "a point is not in the curve's group");
  }
}

function encodePoint(point: G1Point): Uint8Array {
  const { x, y } = point.toAffine();
  return concatBytes(numberBytes(x), numberBytes(y));
}

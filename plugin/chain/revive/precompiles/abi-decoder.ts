import { isUtf8 } from "node:buffer";

import type { AbiParameter } from "viem";

// viem's decoder is lenient where the pallet's is strict (dirty padding, bad UTF-8), and it checksums each address.
// This one is built once for a method, and gives the same values as viem's except that addresses are in lower case.

/** Thrown by a decoder. It is a constant because the pallet gives no reason either. */
export const UNDECODABLE = Symbol("undecodable input");

interface Decoder {
  /** The bytes that it takes in a sequence; absent if it is dynamic and so has an offset there. */
  size?: number;
  read(data: Buffer, at: number): unknown;
}

export function compileDecoder(parameters: readonly AbiParameter[]): (data: Buffer, at: number) => unknown[] {
  const decoders = parameters.map(decoderFor);
  return (data, at) => readSequence(decoders, data, at);
}

function decoderFor(parameter: AbiParameter): Decoder {
  const { type } = parameter;
  const array = /^(.*)\[(\d*)\]$/.exec(type);
  if (array) return arrayDecoder(decoderFor({ ...parameter, type: array[1] }), array[2]);
  if ("components" in parameter) return tupleDecoder(parameter.components);
  if (type === "bytes") return { read: (data, at) => `0x${readBytes(data, at).toString("hex")}` };
  if (type === "string") return { read: (data, at) => readString(readBytes(data, at)) };
  if (type === "address") return wordDecoder(12, 32, (digits) => `0x${digits}`);
  if (type === "bool") return wordDecoder(31, 32, (digits) => digits !== "00");

  const [, base, width] = /^(uint|bytes)(\d+)$/.exec(type) ?? [];
  if (base === "bytes") return wordDecoder(0, Number(width), (digits) => `0x${digits}`);
  if (base !== "uint") throw new TypeError(`A precompile cannot take a parameter of type ${type}.`);
  const convert = Number(width) > 48 ? BigInt : Number;
  return wordDecoder(32 - Number(width) / 8, 32, (digits) => convert(`0x${digits}`));
}

/** A value that lies from `start` to `end` of a word whose other bytes must be zero. */
function wordDecoder(start: number, end: number, convert: (hexDigits: string) => unknown): Decoder {
  return {
    size: 32,
    read(data, at) {
      ensure(at + 32 <= data.length && isZero(data, at, at + start) && isZero(data, at + end, at + 32));
      return convert(data.toString("hex", at + start, at + end));
    },
  };
}

function arrayDecoder(element: Decoder, fixedLength: string): Decoder {
  const read = (data: Buffer, at: number, length: number): unknown[] => {
    ensure(at + 32 * length <= data.length);
    return readSequence(new Array<Decoder>(length).fill(element), data, at);
  };
  if (fixedLength === "") return { read: (data, at) => read(data, at + 32, readLength(data, at)) };
  const length = Number(fixedLength);
  return { size: element.size && element.size * length, read: (data, at) => read(data, at, length) };
}

function tupleDecoder(components: readonly AbiParameter[]): Decoder {
  const decoders = components.map(decoderFor);
  const isStatic = decoders.every(({ size }) => size !== undefined);
  return {
    size: isStatic ? decoders.reduce((sum, { size = 0 }) => sum + size, 0) : undefined,
    read(data, at) {
      const values = readSequence(decoders, data, at);
      return Object.fromEntries(components.map(({ name }, index) => [name || index, values[index]]));
    },
  };
}

function readSequence(decoders: readonly Decoder[], data: Buffer, start: number): unknown[] {
  let at = start;
  return decoders.map(({ size, read }) => {
    const value = read(data, size === undefined ? start + readLength(data, at) : at);
    at += size ?? 32;
    return value;
  });
}

function readLength(data: Buffer, at: number): number {
  ensure(at + 32 <= data.length && isZero(data, at, at + 28));
  return data.readUInt32BE(at + 28);
}

function readBytes(data: Buffer, at: number): Buffer {
  const end = at + 32 + readLength(data, at);
  ensure(end <= data.length);
  return data.subarray(at + 32, end);
}

function readString(bytes: Buffer): string {
  ensure(isUtf8(bytes));
  return bytes.toString();
}

function isZero(data: Buffer, start: number, end: number): boolean {
  for (let at = start; at < end; at++) if (data[at] !== 0) return false;
  return true;
}

function ensure(condition: boolean): void {
  if (!condition) throw UNDECODABLE;
}

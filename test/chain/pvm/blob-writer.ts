export interface BlobParts {
  version: number;
  roDataSize: number;
  rwDataSize: number;
  stackSize: number;
  roData: Uint8Array;
  rwData: Uint8Array;
  imports: readonly string[];
  exports: readonly (readonly [name: string, offset: number])[];
  jumpTable: readonly number[];
  /** The bytes of each instruction. */
  instructions: readonly (readonly number[])[];
}

type Bytes = Uint8Array | readonly number[];

export function encodeBlob(parts: BlobParts): Uint8Array {
  const names = parts.imports.map((name) => Buffer.from(name));
  const nameStarts = names.map((_, i) => littleEndian(Buffer.concat(names.slice(0, i)).length, 4));
  const exports = parts.exports.flatMap(([name, offset]) => [varint(offset), withLength(Buffer.from(name))]);
  const body = concat([
    section(1, [parts.roDataSize, parts.rwDataSize, parts.stackSize].map(varint)),
    section(2, [parts.roData]),
    section(3, [parts.rwData]),
    section(4, [varint(names.length), ...nameStarts, ...names]),
    section(5, [varint(parts.exports.length), ...exports]),
    section(6, codeSection(parts)),
    [0],
  ]);
  return concat([Buffer.from("PVM\0"), [parts.version], littleEndian(13 + body.length, 8), body]);
}

export function littleEndian(value: number | bigint, length: number): number[] {
  return Array.from({ length }, (_, i) => Number((BigInt(value) >> BigInt(8 * i)) & 0xffn));
}

function codeSection({ jumpTable, instructions }: BlobParts): Bytes[] {
  const code = instructions.flat();
  const bitmask = new Uint8Array(Math.ceil(code.length / 8));
  let offset = 0;
  for (const { length } of instructions) {
    bitmask[offset >> 3] |= 1 << (offset & 7);
    offset += length;
  }
  const largest = jumpTable.reduce((a, b) => Math.max(a, b), 1);
  const width = Math.ceil((32 - Math.clz32(largest)) / 8);
  const table = jumpTable.flatMap((target) => littleEndian(target, width));
  return [varint(jumpTable.length), [width], varint(code.length), table, code, bitmask];
}

function section(id: number, content: readonly Bytes[]): Uint8Array {
  return concat([[id], withLength(concat(content))]);
}

function withLength(bytes: Uint8Array): Uint8Array {
  return concat([varint(bytes.length), bytes]);
}

function varint(value: number): number[] {
  const extra = [0, 1, 2, 3, 4].findIndex((bytes) => value < 2 ** (7 * (bytes + 1)));
  return [((0xff00 >> extra) & 0xff) | Math.floor(value / 2 ** (8 * extra)), ...littleEndian(value, extra)];
}

function concat(parts: readonly Bytes[]): Uint8Array {
  return Buffer.concat(parts.map((part) => Uint8Array.from(part)));
}

import { asBuffer, NO_BYTES } from "../bytes";
import { InvalidProgramError } from "./errors";
import type { InstructionSet, Program } from "./types";

const MAGIC = [0x50, 0x56, 0x4d, 0x00];
const LENGTH_OFFSET = MAGIC.length + 1;
const HEADER_LENGTH = LENGTH_OFFSET + 8;
const INSTRUCTION_SETS: readonly InstructionSet[] = ["ReviveV1", "Latest32", "Latest64", "JamV1"];
const SECTION = { end: 0, memory: 1, roData: 2, rwData: 3, imports: 4, exports: 5, code: 6, firstOptional: 128 };

const MAX_IMPORTS = 1024;
const MAX_JUMP_TABLE_ENTRIES = 16 * 1024 * 1024;
const MAX_CODE_BYTES = 32 * 1024 * 1024;

export function hasProgramMagic(bytes: Uint8Array): boolean {
  return MAGIC.every((byte, i) => bytes[i] === byte);
}

/** The length that the header at the start of `bytes` declares; `undefined` if there is no room for a header. */
export function blobLength(bytes: Uint8Array): number | undefined {
  return bytes.length < HEADER_LENGTH ? undefined : Number(asBuffer(bytes).readBigUInt64LE(LENGTH_OFFSET));
}

/** Accepts what polkavm's `ProgramBlob::parse` accepts, and throws `InvalidProgramError` for the rest. */
export function parseProgram(blob: Uint8Array): Program {
  check(hasProgramMagic(blob), "it does not start with the PolkaVM magic bytes");
  const reader = new Reader(blob);
  const version = reader.bytes(HEADER_LENGTH)[MAGIC.length];
  check(version < INSTRUCTION_SETS.length, `its version, ${version}, is unknown`);
  check(blobLength(blob) === blob.length, `its header declares ${blobLength(blob)} bytes, but it has ${blob.length}`);

  let nextId = reader.byte();
  const section = (id: number): Uint8Array | undefined => {
    if (nextId !== id) return undefined;
    const content = reader.bytes(reader.varint());
    nextId = reader.byte();
    return content;
  };
  const sizes = parseSizes(section(SECTION.memory));
  const roData = section(SECTION.roData) ?? NO_BYTES;
  const rwData = section(SECTION.rwData) ?? NO_BYTES;
  const imports = parseImports(section(SECTION.imports));
  const exports = parseExports(section(SECTION.exports) ?? NO_BYTES);
  const code = section(SECTION.code);
  while (nextId >= SECTION.firstOptional) section(nextId);

  check(nextId === SECTION.end, `section ${nextId} is unknown or out of order`);
  check(roData.length <= sizes.roDataSize, "its read-only data is longer than it declares");
  check(rwData.length <= sizes.rwDataSize, "its read-write data is longer than it declares");
  check(code !== undefined, "it has no code section");
  const instructionSet = INSTRUCTION_SETS[version];
  return { instructionSet, byteLength: blob.length, ...sizes, roData, rwData, imports, exports, ...parseCode(code) };
}

function parseSizes(section: Uint8Array | undefined): Pick<Program, "roDataSize" | "rwDataSize" | "stackSize"> {
  if (section === undefined) return { roDataSize: 0, rwDataSize: 0, stackSize: 0 };
  const reader = new Reader(section);
  const sizes = { roDataSize: reader.varint(), rwDataSize: reader.varint(), stackSize: reader.varint() };
  check(reader.rest().length === 0, "its memory section is too long");
  return sizes;
}

function parseImports(section: Uint8Array | undefined): Program["imports"] {
  if (section === undefined) return [];
  const reader = new Reader(section);
  const count = reader.varint();
  check(count <= MAX_IMPORTS, `it has more than ${MAX_IMPORTS} imports`);
  const starts = readIntegers(reader, count, 4);
  const names = asBuffer(reader.rest());
  return Array.from(starts, (start, i) => {
    const end = starts[i + 1] ?? names.length;
    return start <= end && end <= names.length ? names.toString("utf8", start, end) : undefined;
  });
}

/** As in polkavm, a malformed entry just ends the list, and the first of two equal names wins. */
function parseExports(section: Uint8Array): Program["exports"] {
  const exports = new Map<string, number>();
  const reader = new Reader(section);
  try {
    for (let left = reader.varint(); left > 0; left--) {
      const offset = reader.varint();
      const name = asBuffer(reader.bytes(reader.varint())).toString();
      if (!exports.has(name)) exports.set(name, offset);
    }
  } catch (error) {
    if (!(error instanceof InvalidProgramError)) throw error;
  }
  return exports;
}

function parseCode(section: Uint8Array): Pick<Program, "jumpTable" | "code" | "bitmask"> {
  const reader = new Reader(section);
  const entryCount = reader.varint();
  const entryWidth = reader.byte();
  const codeLength = reader.varint();
  check(entryCount <= MAX_JUMP_TABLE_ENTRIES, "its jump table is too long");
  check(entryWidth <= 4, `its jump table has entries of ${entryWidth} bytes`);
  check(codeLength <= MAX_CODE_BYTES, "its code is too long");

  const jumpTable = readIntegers(reader, entryWidth === 0 ? 0 : entryCount, entryWidth);
  const code = reader.bytes(codeLength);
  const bitmask = reader.rest();
  check(bitmask.length === Math.ceil(codeLength / 8), "its instruction bitmask does not match its code's length");
  const padding = codeLength % 8 === 0 ? 0 : bitmask[bitmask.length - 1] >> (codeLength % 8);
  check(padding === 0, "its instruction bitmask marks bytes past the end of its code");
  return { jumpTable, code, bitmask };
}

function readIntegers(reader: Reader, count: number, width: number): Uint32Array {
  const bytes = asBuffer(reader.bytes(count * width));
  return new Uint32Array(count).map((_, i) => bytes.readUIntLE(i * width, width));
}

function check(condition: boolean, reason: string): asserts condition {
  if (!condition) throw new InvalidProgramError(reason);
}

class Reader {
  private position = 0;

  constructor(private readonly source: Uint8Array) {}

  bytes(length: number): Uint8Array {
    check(this.position + length <= this.source.length, "it or one of its sections is cut short");
    return this.source.subarray(this.position, (this.position += length));
  }

  rest(): Uint8Array {
    return this.bytes(this.source.length - this.position);
  }

  byte(): number {
    return this.bytes(1)[0];
  }

  /** The first byte's leading ones count the little-endian bytes that follow, and the rest of it is the high part. */
  varint(): number {
    const first = this.byte();
    const length = Math.clz32(~first << 24 || 1);
    check(length <= 4, "it has a malformed number");
    // With four bytes following, the shift wraps round to 0, as it does in polkavm.
    const high = (first & (0xff >> length)) << (8 * length);
    return this.bytes(length).reduce((value, byte, i) => value | (byte << (8 * i)), high) >>> 0;
  }
}

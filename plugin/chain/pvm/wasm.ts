/** The WebAssembly opcodes that translated code uses. */
// prettier-ignore
export const CONTROL = {
  block: 0x02, loop: 0x03, if: 0x04, else: 0x05, end: 0x0b, br: 0x0c, brIf: 0x0d, brTable: 0x0e, return: 0x0f,
  call: 0x10, callIndirect: 0x11, select: 0x1b,
} as const;

export const LOCAL = { get: 0x20, set: 0x21, tee: 0x22 } as const;

// prettier-ignore
export const I32 = {
  type: 0x7f, load: 0x28, store: 0x36, const: 0x41,
  eqz: 0x45, eq: 0x46, ltU: 0x49, gtU: 0x4b, geS: 0x4e,
  clz: 0x67, ctz: 0x68, popcnt: 0x69, add: 0x6a, sub: 0x6b, mul: 0x6c, divS: 0x6d, divU: 0x6e, remS: 0x6f, remU: 0x70,
  and: 0x71, shl: 0x74, shrS: 0x75, shrU: 0x76, rotl: 0x77, rotr: 0x78, wrap: 0xa7,
} as const;

// prettier-ignore
export const I64 = {
  type: 0x7e, load: 0x29, load8S: 0x30, load8U: 0x31, load16S: 0x32, load16U: 0x33, load32S: 0x34, load32U: 0x35,
  store: 0x37, store8: 0x3c, store16: 0x3d, store32: 0x3e, const: 0x42,
  eqz: 0x50, eq: 0x51, ne: 0x52, ltS: 0x53, ltU: 0x54, gtS: 0x55, gtU: 0x56, leS: 0x57, leU: 0x58, geS: 0x59, geU: 0x5a,
  clz: 0x79, ctz: 0x7a, popcnt: 0x7b, add: 0x7c, sub: 0x7d, mul: 0x7e, divS: 0x7f, divU: 0x80, remS: 0x81, remU: 0x82,
  and: 0x83, or: 0x84, xor: 0x85, shl: 0x86, shrS: 0x87, shrU: 0x88, rotl: 0x89, rotr: 0x8a,
  extendS: 0xac, extendU: 0xad, extend8S: 0xc2, extend16S: 0xc3,
} as const;

/** The type of a block that leaves nothing on the stack. */
export const VOID = 0x40;

/** The bytes of `i64.const`. */
export function i64Constant(value: bigint): number[] {
  const bytes: number[] = [I64.const];
  for (let rest = BigInt.asIntN(64, value); ; rest >>= 7n) {
    const low = Number(rest & 0x7fn);
    if (rest >= -64n && rest < 64n) return [...bytes, low];
    bytes.push(low | 0x80);
  }
}

const SIZE_BYTES = 5;

/** Appends the WebAssembly binary format to a growing buffer. */
export class WasmWriter {
  private buffer: Uint8Array<ArrayBuffer>;
  private length = 0;

  constructor(expectedLength: number) {
    this.buffer = new Uint8Array(expectedLength);
  }

  byte(value: number): this {
    if (this.length === this.buffer.length) this.grow();
    this.buffer[this.length++] = value;
    return this;
  }

  bytes(values: ArrayLike<number>): this {
    for (let i = 0; i < values.length; i++) this.byte(values[i]);
    return this;
  }

  unsigned(value: number): this {
    for (; value > 0x7f; value >>>= 7) this.byte(value | 0x80);
    return this.byte(value);
  }

  /** Takes `value` as an i32, so an address above 2^31 is written as a negative number. */
  signed(value: number): this {
    for (value |= 0; value < -64 || value >= 64; value >>= 7) this.byte(value | 0x80);
    return this.byte(value & 0x7f);
  }

  /** An instruction with one unsigned immediate. */
  op(opcode: number, immediate: number): this {
    return this.byte(opcode).unsigned(immediate);
  }

  i32(value: number): this {
    return this.byte(I32.const).signed(value);
  }

  /** An i32, sign-extended. */
  i64(value: number): this {
    return this.byte(I64.const).signed(value);
  }

  /** A load or store, with no promise of alignment. */
  access(opcode: number, offset: number): this {
    return this.byte(opcode).byte(0).unsigned(offset);
  }

  name(text: string): this {
    return this.unsigned(text.length).bytes(Buffer.from(text, "ascii"));
  }

  /** Prefixes what `write` appends with its size, padded to a fixed width so that nothing has to move. */
  sized(write: () => void): this {
    const start = this.length;
    for (let i = 0; i < SIZE_BYTES; i++) this.byte(0);
    write();
    const size = this.length - start - SIZE_BYTES;
    for (let i = 0; i < SIZE_BYTES; i++) {
      this.buffer[start + i] = ((size >>> (7 * i)) & 0x7f) | (i < SIZE_BYTES - 1 ? 0x80 : 0);
    }
    return this;
  }

  finish(): Uint8Array<ArrayBuffer> {
    return this.buffer.subarray(0, this.length);
  }

  private grow(): void {
    const larger = new Uint8Array(2 * this.length + 64);
    larger.set(this.buffer);
    this.buffer = larger;
  }
}

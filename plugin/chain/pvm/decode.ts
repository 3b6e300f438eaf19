import { REGISTER_COUNT } from "./abi";
import { type Opcode, OPCODE_BY_CODE } from "./opcodes";
import type { Program } from "./types";

const MAX_OPERAND_BYTES = 24;
const TAIL_BYTES = 32;

/** Operands are numbered in the order of the opcode's format. Immediates are i32. */
export interface Instruction {
  readonly opcode: Opcode;
  readonly offset: number;
  /** Too far from the instruction before it for polkavm to find that one, so only falling through reaches it. */
  readonly followsGap: boolean;
  reg0: number;
  reg1: number;
  reg2: number;
  imm0: number;
  imm1: number;
  /** The code offset that a direct jump or branch names, or -1. */
  target: number;
}

/** Visits the instructions in order up to the first invalid one, and returns that one's offset. */
export function decodeCode({ code, bitmask }: Program, visit: (instruction: Instruction) => void): number | undefined {
  if ((bitmask[0] & 1) === 0) return 0;
  let followsGap = false;
  for (let offset = 0; offset < code.length;) {
    const opcode = OPCODE_BY_CODE[code[offset]];
    if (opcode === undefined) return offset;

    let next = offset + 1;
    while (next < code.length && (bitmask[next >> 3] & (1 << (next & 7))) === 0) next++;
    const distance = next - offset - 1;
    const operandBytes = Math.min(distance, MAX_OPERAND_BYTES);
    const instruction = { opcode, offset, followsGap, reg0: 0, reg1: 0, reg2: 0, imm0: 0, imm1: 0, target: -1 };
    readOperands(instruction, code, operandBytes);
    visit(instruction);

    // Where polkavm searches the bitmask a byte at a time, it gives up one bit early if the limit falls between two
    // bytes. It searches that way backwards, and forwards near the end of the code.
    followsGap = distance > MAX_OPERAND_BYTES || (distance === MAX_OPERAND_BYTES && next % 8 === 0);
    const losesNext = code.length - offset < TAIL_BYTES ? followsGap : distance > MAX_OPERAND_BYTES;
    if (opcode.fallsThrough && (losesNext || next === code.length)) return offset + 1 + operandBytes;
    offset = next;
  }
  return undefined;
}

/** Only the last immediate is limited by `length`. Other operands may overlap the next instruction, as in polkavm. */
function readOperands(instruction: Instruction, code: Uint8Array, length: number): void {
  const { format } = instruction.opcode;
  const start = instruction.offset + 1;
  const end = start + length;
  const first = code[start] ?? 0;
  instruction.reg0 = register(first);
  instruction.reg1 = register(first >> 4);
  switch (format) {
    case "rrr":
      instruction.reg2 = instruction.reg1;
      instruction.reg1 = instruction.reg0;
      instruction.reg0 = register(code[start + 1] ?? 0);
      break;
    case "i":
    case "o":
      instruction.imm0 = immediate(code, start, end);
      break;
    case "ri":
    case "rri":
    case "rro":
      instruction.imm0 = immediate(code, start + 1, end);
      break;
    case "ii":
      readImmediatePair(instruction, code, start + 1, first, end);
      break;
    case "rii":
    case "rio":
      readImmediatePair(instruction, code, start + 1, first >> 4, end);
      break;
    case "rrii":
      readImmediatePair(instruction, code, start + 2, code[start + 1] ?? 0, end);
      break;
    case "rw":
      readImmediatePair(instruction, code, start + 1, 4, start + 9);
      break;
  }
  if (format === "o" || format === "rro") instruction.target = (instruction.offset + instruction.imm0) >>> 0;
  if (format === "rio") instruction.target = (instruction.offset + instruction.imm1) >>> 0;
}

function register(bits: number): number {
  return Math.min(bits & 0xf, REGISTER_COUNT - 1);
}

function readImmediatePair(into: Instruction, code: Uint8Array, start: number, lengthBits: number, end: number): void {
  const middle = start + Math.min(lengthBits & 7, 4);
  into.imm0 = immediate(code, start, middle);
  into.imm1 = immediate(code, middle, end);
}

/** Up to four little-endian bytes, sign-extended. Bytes past the end of the code are zero. */
function immediate(code: Uint8Array, start: number, end: number): number {
  const length = Math.min(end - start, 4);
  let value = 0;
  for (let i = 0; i < length; i++) value = (value >>> 8) | ((code[start + i] ?? 0) << 24);
  return value >> (32 - 8 * length);
}

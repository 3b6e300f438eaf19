import { LOCALS } from "./abi";
import { CONTROL, I32, I64, i64Constant, LOCAL } from "./wasm";

/** WebAssembly bytes that leave one value on the stack, mixed with operands to fill in. */
export type Template = readonly number[];

// Each stands for code that pushes one operand of the instruction as an i64. Immediates are sign-extended.
export const REG0 = 0x100;
export const REG1 = 0x101;
export const REG2 = 0x102;
export const IMM0 = 0x103;
export const IMM1 = 0x104;
/** IMM0 and IMM1 as the low and high halves of one number. */
export const IMM64 = 0x105;

/** Builds a template from the operands that are its inputs. */
export type Operation = (a: number, b: number) => Template;

const GET_X = [LOCAL.get, LOCALS.x];
const GET_Y = [LOCAL.get, LOCALS.y];
const ALL_ONES = i64Constant(-1n);

// In the templates below, a line is a step of the calculation.

export function in64(...code: number[]): Operation {
  return (a, b) => [a, b, ...code];
}

/** Works on the low halves and sign-extends the result. */
export function in32(opcode: number): Operation {
  return (a, b) => [a, I32.wrap, b, I32.wrap, opcode, I64.extendS];
}

export function swapped(operation: Operation): Operation {
  return (a, b) => operation(b, a);
}

export function isTrue(comparison: number): Operation {
  return in64(comparison, I64.extendU);
}

export function withInvertedRight(opcode: number): Operation {
  return in64(...ALL_ONES, I64.xor, opcode);
}

/** `a` if the comparison holds, otherwise `b`. */
export function pick(comparison: number): Operation {
  return (a, b) => [a, b, a, b, comparison, CONTROL.select];
}

/** `a` if `b` is zero, otherwise the destination's old value. */
export const moveIfZero: Operation = (a, b) => [a, REG0, b, I64.eqz, CONTROL.select];
export const moveIfNotZero: Operation = (a, b) => [REG0, a, b, I64.eqz, CONTROL.select];

interface Width {
  readonly ops: typeof I32 | typeof I64;
  readonly narrow: Template;
  readonly widen: Template;
}

export const BITS_32: Width = { ops: I32, narrow: [I32.wrap], widen: [I64.extendS] };
export const BITS_64: Width = { ops: I64, narrow: [], widen: [] };

/** WebAssembly traps on a zero divisor and on signed overflow, where PolkaVM defines a result. */
export function division({ ops, narrow, widen }: Width, kind: "divU" | "divS" | "remU" | "remS"): Operation {
  const choose = (condition: Template, then: Template, otherwise: Template): Template =>
    [condition, CONTROL.if, ops.type, then, CONTROL.else, otherwise, CONTROL.end].flat();
  const minusOne = [ops.const, 0x7f];
  return (a, b) => {
    const [dividend, divisor] = [a, b].map((operand) => [operand, ...narrow]);
    const plain = [...dividend, ...divisor, ops[kind]];
    const negated = [...dividend, ...minusOne, ops.mul];
    const byNonZero = kind === "divS" ? choose([...divisor, ...minusOne, ops.eq], negated, plain) : plain;
    const byZero = kind === "divU" || kind === "divS" ? minusOne : dividend;
    return [...choose([...divisor, ops.eqz], byZero, byNonZero), ...widen];
  };
}

const LOW_HALF = [I32.wrap, I64.extendU];
const HIGH_HALF = [...i64Constant(32n), I64.shrU];

/** The upper half of the unsigned 128-bit product, by long multiplication of 32-bit halves. */
// prettier-ignore
export const upperProduct: Operation = (a, b) => [
  a, LOW_HALF, b, LOW_HALF, I64.mul, HIGH_HALF,
  a, HIGH_HALF, b, LOW_HALF, I64.mul, I64.add, LOCAL.tee, LOCALS.x, LOW_HALF,
  a, LOW_HALF, b, HIGH_HALF, I64.mul, I64.add, HIGH_HALF,
  GET_X, HIGH_HALF, I64.add,
  a, HIGH_HALF, b, HIGH_HALF, I64.mul, I64.add,
].flat();

/** Read as unsigned, a negative factor is 2^64 too large, which adds the other factor to the upper half. */
const correctForSign: Operation = (factor, other) => [factor, ...i64Constant(63n), I64.shrS, other, I64.and, I64.sub];

export const upperProductSignedUnsigned: Operation = (a, b) => [...upperProduct(a, b), ...correctForSign(a, b)];
export const upperProductSigned: Operation = (a, b) => [...upperProductSignedUnsigned(a, b), ...correctForSign(b, a)];

/** Swaps neighbouring fields of `bits` bits in the value on the stack. `mask` covers the lower of each pair. */
// prettier-ignore
function swapFields(bits: bigint, mask: bigint): Template {
  return [
    LOCAL.tee, LOCALS.x, GET_X, i64Constant(bits), I64.shrU, I64.xor, i64Constant(mask), I64.and,
    LOCAL.tee, LOCALS.y, GET_Y, i64Constant(bits), I64.shl, I64.or,
    GET_X, I64.xor,
  ].flat();
}

export const REVERSE_BYTES: Template = [
  ...swapFields(8n, 0x00ff00ff00ff00ffn),
  ...swapFields(16n, 0x0000ffff0000ffffn),
  ...i64Constant(32n),
  I64.rotl,
];

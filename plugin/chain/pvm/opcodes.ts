import {
  BITS_32,
  BITS_64,
  division,
  IMM0,
  IMM1,
  IMM64,
  in32,
  in64,
  isTrue,
  moveIfNotZero,
  moveIfZero,
  type Operation,
  pick,
  REG0,
  REG1,
  REG2,
  REVERSE_BYTES,
  swapped,
  type Template,
  upperProduct,
  upperProductSigned,
  upperProductSignedUnsigned,
  withInvertedRight,
} from "./templates";
import { I32, I64, i64Constant } from "./wasm";

/** The operands in order: r is a register, i an immediate, o a jump offset and w a 64-bit immediate. */
export type Format = "" | "i" | "o" | "ii" | "ri" | "rw" | "rii" | "rio" | "rr" | "rri" | "rro" | "rrii" | "rrr";

/** `base` is the operand that IMM0 is added to, if any, to make an address. */
export interface Access {
  readonly base: number | undefined;
  readonly width: number;
  readonly wasmOpcode: number;
}

/** A computed or loaded value goes to REG0. With `links`, a jump first sets REG0 to IMM0. */
export type Effect =
  | { readonly kind: "compute"; readonly value: Template }
  | ({ readonly kind: "load" } & Access)
  | ({ readonly kind: "store"; readonly value: number } & Access)
  | { readonly kind: "syscall" | "fallthrough" | "trap" }
  | { readonly kind: "branch"; readonly condition: Template }
  | { readonly kind: "jump"; readonly links: boolean }
  | { readonly kind: "jump-indirect"; readonly links: boolean; readonly address: Template };

export interface Opcode {
  readonly code: number;
  readonly name: string;
  readonly format: Format;
  readonly effect: Effect;
  readonly endsBlock: boolean;
  readonly fallsThrough: boolean;
}

type Meaning = readonly [Format, Effect];

const compute = (format: Format, value: Template): Meaning => [format, { kind: "compute", value }];
const unary = (...code: number[]): Meaning => compute("rr", [REG1, ...code]);
const unary32 = (opcode: number): Meaning => unary(I32.wrap, opcode, I64.extendS);
const ofRegisters = (operation: Operation): Meaning => compute("rrr", operation(REG1, REG2));
const ofImmediate = (operation: Operation): Meaning => compute("rri", operation(REG1, IMM0));
const branch = (comparison: number): Meaning => ["rro", { kind: "branch", condition: [REG0, REG1, comparison] }];
const branchImm = (comparison: number): Meaning => ["rio", { kind: "branch", condition: [REG0, IMM0, comparison] }];

const loadBy =
  (format: Format, base?: number) =>
  (width: number, wasmOpcode: number): Meaning => [format, { kind: "load", base, width, wasmOpcode }];
const load = loadBy("ri");
const loadIndirect = loadBy("rri", REG1);

const storeBy =
  (format: Format, value: number, base?: number) =>
  (width: number, wasmOpcode: number): Meaning => [format, { kind: "store", value, base, width, wasmOpcode }];
const store = storeBy("ri", REG0);
const storeImm = storeBy("ii", IMM1);
const storeIndirect = storeBy("rri", REG0, REG1);
const storeImmIndirect = storeBy("rii", IMM1, REG0);

/** The ReviveV1 instruction set, under polkavm's names. */
const ROWS = [
  [0, "trap", ["", { kind: "trap" }]],
  [1, "fallthrough", ["", { kind: "fallthrough" }]],
  [10, "ecalli", ["i", { kind: "syscall" }]],
  [20, "load_imm64", compute("rw", [IMM64])],
  [30, "store_imm_u8", storeImm(1, I64.store8)],
  [31, "store_imm_u16", storeImm(2, I64.store16)],
  [32, "store_imm_u32", storeImm(4, I64.store32)],
  [33, "store_imm_u64", storeImm(8, I64.store)],
  [40, "jump", ["o", { kind: "jump", links: false }]],
  [50, "jump_indirect", ["ri", { kind: "jump-indirect", links: false, address: [REG0, IMM0, I64.add, I32.wrap] }]],
  [51, "load_imm", compute("ri", [IMM0])],
  [52, "load_u8", load(1, I64.load8U)],
  [53, "load_i8", load(1, I64.load8S)],
  [54, "load_u16", load(2, I64.load16U)],
  [55, "load_i16", load(2, I64.load16S)],
  [56, "load_u32", load(4, I64.load32U)],
  [57, "load_i32", load(4, I64.load32S)],
  [58, "load_u64", load(8, I64.load)],
  [59, "store_u8", store(1, I64.store8)],
  [60, "store_u16", store(2, I64.store16)],
  [61, "store_u32", store(4, I64.store32)],
  [62, "store_u64", store(8, I64.store)],
  [70, "store_imm_indirect_u8", storeImmIndirect(1, I64.store8)],
  [71, "store_imm_indirect_u16", storeImmIndirect(2, I64.store16)],
  [72, "store_imm_indirect_u32", storeImmIndirect(4, I64.store32)],
  [73, "store_imm_indirect_u64", storeImmIndirect(8, I64.store)],
  [80, "load_imm_and_jump", ["rio", { kind: "jump", links: true }]],
  [81, "branch_eq_imm", branchImm(I64.eq)],
  [82, "branch_not_eq_imm", branchImm(I64.ne)],
  [83, "branch_less_unsigned_imm", branchImm(I64.ltU)],
  [84, "branch_less_or_equal_unsigned_imm", branchImm(I64.leU)],
  [85, "branch_greater_or_equal_unsigned_imm", branchImm(I64.geU)],
  [86, "branch_greater_unsigned_imm", branchImm(I64.gtU)],
  [87, "branch_less_signed_imm", branchImm(I64.ltS)],
  [88, "branch_less_or_equal_signed_imm", branchImm(I64.leS)],
  [89, "branch_greater_or_equal_signed_imm", branchImm(I64.geS)],
  [90, "branch_greater_signed_imm", branchImm(I64.gtS)],
  [100, "move_reg", unary()],
  [102, "count_set_bits_64", unary(I64.popcnt)],
  [103, "count_set_bits_32", unary32(I32.popcnt)],
  [104, "count_leading_zero_bits_64", unary(I64.clz)],
  [105, "count_leading_zero_bits_32", unary32(I32.clz)],
  [106, "count_trailing_zero_bits_64", unary(I64.ctz)],
  [107, "count_trailing_zero_bits_32", unary32(I32.ctz)],
  [108, "sign_extend_8", unary(I64.extend8S)],
  [109, "sign_extend_16", unary(I64.extend16S)],
  [110, "zero_extend_16", unary(...i64Constant(0xffffn), I64.and)],
  [111, "reverse_byte", unary(...REVERSE_BYTES)],
  [120, "store_indirect_u8", storeIndirect(1, I64.store8)],
  [121, "store_indirect_u16", storeIndirect(2, I64.store16)],
  [122, "store_indirect_u32", storeIndirect(4, I64.store32)],
  [123, "store_indirect_u64", storeIndirect(8, I64.store)],
  [124, "load_indirect_u8", loadIndirect(1, I64.load8U)],
  [125, "load_indirect_i8", loadIndirect(1, I64.load8S)],
  [126, "load_indirect_u16", loadIndirect(2, I64.load16U)],
  [127, "load_indirect_i16", loadIndirect(2, I64.load16S)],
  [128, "load_indirect_u32", loadIndirect(4, I64.load32U)],
  [129, "load_indirect_i32", loadIndirect(4, I64.load32S)],
  [130, "load_indirect_u64", loadIndirect(8, I64.load)],
  [131, "add_imm_32", ofImmediate(in32(I32.add))],
  [132, "and_imm", ofImmediate(in64(I64.and))],
  [133, "xor_imm", ofImmediate(in64(I64.xor))],
  [134, "or_imm", ofImmediate(in64(I64.or))],
  [135, "mul_imm_32", ofImmediate(in32(I32.mul))],
  [136, "set_less_than_unsigned_imm", ofImmediate(isTrue(I64.ltU))],
  [137, "set_less_than_signed_imm", ofImmediate(isTrue(I64.ltS))],
  [138, "shift_logical_left_imm_32", ofImmediate(in32(I32.shl))],
  [139, "shift_logical_right_imm_32", ofImmediate(in32(I32.shrU))],
  [140, "shift_arithmetic_right_imm_32", ofImmediate(in32(I32.shrS))],
  [141, "negate_and_add_imm_32", ofImmediate(swapped(in32(I32.sub)))],
  [142, "set_greater_than_unsigned_imm", ofImmediate(isTrue(I64.gtU))],
  [143, "set_greater_than_signed_imm", ofImmediate(isTrue(I64.gtS))],
  [144, "shift_logical_left_imm_alt_32", ofImmediate(swapped(in32(I32.shl)))],
  [145, "shift_logical_right_imm_alt_32", ofImmediate(swapped(in32(I32.shrU)))],
  [146, "shift_arithmetic_right_imm_alt_32", ofImmediate(swapped(in32(I32.shrS)))],
  [147, "cmov_if_zero_imm", ofImmediate(swapped(moveIfZero))],
  [148, "cmov_if_not_zero_imm", ofImmediate(swapped(moveIfNotZero))],
  [149, "add_imm_64", ofImmediate(in64(I64.add))],
  [150, "mul_imm_64", ofImmediate(in64(I64.mul))],
  [151, "shift_logical_left_imm_64", ofImmediate(in64(I64.shl))],
  [152, "shift_logical_right_imm_64", ofImmediate(in64(I64.shrU))],
  [153, "shift_arithmetic_right_imm_64", ofImmediate(in64(I64.shrS))],
  [154, "negate_and_add_imm_64", ofImmediate(swapped(in64(I64.sub)))],
  [155, "shift_logical_left_imm_alt_64", ofImmediate(swapped(in64(I64.shl)))],
  [156, "shift_logical_right_imm_alt_64", ofImmediate(swapped(in64(I64.shrU)))],
  [157, "shift_arithmetic_right_imm_alt_64", ofImmediate(swapped(in64(I64.shrS)))],
  [158, "rotate_right_imm_64", ofImmediate(in64(I64.rotr))],
  [159, "rotate_right_imm_alt_64", ofImmediate(swapped(in64(I64.rotr)))],
  [160, "rotate_right_imm_32", ofImmediate(in32(I32.rotr))],
  [161, "rotate_right_imm_alt_32", ofImmediate(swapped(in32(I32.rotr)))],
  [170, "branch_eq", branch(I64.eq)],
  [171, "branch_not_eq", branch(I64.ne)],
  [172, "branch_less_unsigned", branch(I64.ltU)],
  [173, "branch_less_signed", branch(I64.ltS)],
  [174, "branch_greater_or_equal_unsigned", branch(I64.geU)],
  [175, "branch_greater_or_equal_signed", branch(I64.geS)],
  [
    180,
    "load_imm_and_jump_indirect",
    ["rrii", { kind: "jump-indirect", links: true, address: [REG1, IMM1, I64.add, I32.wrap] }],
  ],
  [190, "add_32", ofRegisters(in32(I32.add))],
  [191, "sub_32", ofRegisters(in32(I32.sub))],
  [192, "mul_32", ofRegisters(in32(I32.mul))],
  [193, "div_unsigned_32", ofRegisters(division(BITS_32, "divU"))],
  [194, "div_signed_32", ofRegisters(division(BITS_32, "divS"))],
  [195, "rem_unsigned_32", ofRegisters(division(BITS_32, "remU"))],
  [196, "rem_signed_32", ofRegisters(division(BITS_32, "remS"))],
  [197, "shift_logical_left_32", ofRegisters(in32(I32.shl))],
  [198, "shift_logical_right_32", ofRegisters(in32(I32.shrU))],
  [199, "shift_arithmetic_right_32", ofRegisters(in32(I32.shrS))],
  [200, "add_64", ofRegisters(in64(I64.add))],
  [201, "sub_64", ofRegisters(in64(I64.sub))],
  [202, "mul_64", ofRegisters(in64(I64.mul))],
  [203, "div_unsigned_64", ofRegisters(division(BITS_64, "divU"))],
  [204, "div_signed_64", ofRegisters(division(BITS_64, "divS"))],
  [205, "rem_unsigned_64", ofRegisters(division(BITS_64, "remU"))],
  [206, "rem_signed_64", ofRegisters(division(BITS_64, "remS"))],
  [207, "shift_logical_left_64", ofRegisters(in64(I64.shl))],
  [208, "shift_logical_right_64", ofRegisters(in64(I64.shrU))],
  [209, "shift_arithmetic_right_64", ofRegisters(in64(I64.shrS))],
  [210, "and", ofRegisters(in64(I64.and))],
  [211, "xor", ofRegisters(in64(I64.xor))],
  [212, "or", ofRegisters(in64(I64.or))],
  [213, "mul_upper_signed_signed", ofRegisters(upperProductSigned)],
  [214, "mul_upper_unsigned_unsigned", ofRegisters(upperProduct)],
  [215, "mul_upper_signed_unsigned", ofRegisters(upperProductSignedUnsigned)],
  [216, "set_less_than_unsigned", ofRegisters(isTrue(I64.ltU))],
  [217, "set_less_than_signed", ofRegisters(isTrue(I64.ltS))],
  [218, "cmov_if_zero", ofRegisters(moveIfZero)],
  [219, "cmov_if_not_zero", ofRegisters(moveIfNotZero)],
  [220, "rotate_left_64", ofRegisters(in64(I64.rotl))],
  [221, "rotate_left_32", ofRegisters(in32(I32.rotl))],
  [222, "rotate_right_64", ofRegisters(in64(I64.rotr))],
  [223, "rotate_right_32", ofRegisters(in32(I32.rotr))],
  [224, "and_inverted", ofRegisters(withInvertedRight(I64.and))],
  [225, "or_inverted", ofRegisters(withInvertedRight(I64.or))],
  [226, "xnor", ofRegisters(withInvertedRight(I64.xor))],
  [227, "maximum", ofRegisters(pick(I64.gtS))],
  [228, "maximum_unsigned", ofRegisters(pick(I64.gtU))],
  [229, "minimum", ofRegisters(pick(I64.ltS))],
  [230, "minimum_unsigned", ofRegisters(pick(I64.ltU))],
] as const satisfies readonly (readonly [number, string, Meaning])[];

export type OpcodeName = (typeof ROWS)[number][1];

export const OPCODES: readonly Opcode[] = ROWS.map(([code, name, [format, effect]]) => {
  const fallsThrough = !["trap", "jump", "jump-indirect"].includes(effect.kind);
  const endsBlock = !fallsThrough || effect.kind === "branch" || effect.kind === "fallthrough";
  return { code, name, format, effect, endsBlock, fallsThrough };
});

export const OPCODE_BY_CODE: readonly (Opcode | undefined)[] = Array.from({ length: 256 }, (_, code) =>
  OPCODES.find((opcode) => opcode.code === code),
);

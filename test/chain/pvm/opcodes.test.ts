import { expect } from "chai";

import { type OpcodeName, OPCODES } from "../../../plugin/chain/pvm/opcodes";
import { type Line, RETURN, rwAddress } from "./assembler";
import { endOf, inSyscall, REPORT, run } from "./harness";

const u = (value: bigint, bits = 64) => BigInt.asUintN(bits, value);
const s = (value: bigint, bits = 64) => BigInt.asIntN(bits, value);

// prettier-ignore
const EDGES = [
  0n, 1n, -1n, -7n, 31n, 32n, 63n, 65n, 0x80n, 0x8000n, 0x7fffffffn, 0x80000000n, -0x80000000n, 1n << 32n,
  (1n << 63n) - 1n, -(1n << 63n), 0x0123456789abcdefn,
];
const PAIRS = EDGES.flatMap((a) => EDGES.map((b) => [a, b]));
const OLD_VALUE = 0x5555555555555555n;

/** What an operation means, in whole numbers. The result is cut to `bits` and sign-extended afterwards. */
type Model = (a: bigint, b: bigint, bits: number) => bigint | boolean | number;

const amount = (b: bigint, bits: number) => u(b) % BigInt(bits);
const binary = (a: bigint, bits: number) => u(a, bits).toString(2).padStart(bits, "0");
const rotateLeft: Model = (a, b, n) => (a << amount(b, n)) | (u(a, n) >> (BigInt(n) - amount(b, n)));

/** By an opcode's name without `_imm`, `_alt` and its width. */
const COMPUTATIONS: Record<string, Model> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  negate_and_add: (a, b) => b - a,
  mul: (a, b) => a * b,
  mul_upper_signed_signed: (a, b) => (s(a) * s(b)) >> 64n,
  mul_upper_signed_unsigned: (a, b) => (s(a) * u(b)) >> 64n,
  mul_upper_unsigned_unsigned: (a, b) => (u(a) * u(b)) >> 64n,
  div_unsigned: (a, b, n) => (u(b, n) === 0n ? -1n : u(a, n) / u(b, n)),
  div_signed: (a, b, n) => (u(b, n) === 0n ? -1n : s(a, n) / s(b, n)),
  rem_unsigned: (a, b, n) => (u(b, n) === 0n ? a : u(a, n) % u(b, n)),
  rem_signed: (a, b, n) => (u(b, n) === 0n ? a : s(a, n) % s(b, n)),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  and_inverted: (a, b) => a & ~b,
  or_inverted: (a, b) => a | ~b,
  xnor: (a, b) => ~(a ^ b),
  shift_logical_left: (a, b, n) => a << amount(b, n),
  shift_logical_right: (a, b, n) => u(a, n) >> amount(b, n),
  shift_arithmetic_right: (a, b, n) => s(a, n) >> amount(b, n),
  rotate_left: rotateLeft,
  rotate_right: (a, b, n) => rotateLeft(a, -b, n),
  set_less_than_unsigned: (a, b) => u(a) < u(b),
  set_less_than_signed: (a, b) => s(a) < s(b),
  set_greater_than_unsigned: (a, b) => u(a) > u(b),
  set_greater_than_signed: (a, b) => s(a) > s(b),
  maximum: (a, b) => (s(a) > s(b) ? a : b),
  maximum_unsigned: (a, b) => (u(a) > u(b) ? a : b),
  minimum: (a, b) => (s(a) < s(b) ? a : b),
  minimum_unsigned: (a, b) => (u(a) < u(b) ? a : b),
  cmov_if_zero: (a, b) => (b === 0n ? a : OLD_VALUE),
  cmov_if_not_zero: (a, b) => (b !== 0n ? a : OLD_VALUE),
  load: (_, b) => b,
  load64: (_, b) => b,
  move_reg: (a) => a,
  count_set_bits: (a, _, n) => binary(a, n).replaceAll("0", "").length,
  count_leading_zero_bits: (a, _, n) => binary(a, n).replace(/1.*/, "").length,
  count_trailing_zero_bits: (a, _, n) => binary(a, n).replace(/.*1/, "").length,
  sign_extend_8: (a) => s(a, 8),
  sign_extend_16: (a) => s(a, 16),
  zero_extend_16: (a) => u(a, 16),
  reverse_byte: (a) => BigInt(`0b${binary(a, 64).match(/.{8}/g)!.reverse().join("")}`),
};

const BRANCHES: Record<string, (a: bigint, b: bigint) => boolean> = {
  eq: (a, b) => a === b,
  not_eq: (a, b) => a !== b,
  less: (a, b) => a < b,
  less_or_equal: (a, b) => a <= b,
  greater: (a, b) => a > b,
  greater_or_equal: (a, b) => a >= b,
};

const ofKind = (...kinds: string[]) =>
  OPCODES.filter(({ effect }) => kinds.includes(effect.kind)).map(({ name, format }) => ({
    name: name as OpcodeName,
    format,
  }));

const loadPair = (a: bigint, b: bigint): Line[] => [
  ["load_imm64", "s0", a],
  ["load_imm64", "s1", b],
];

describe("PolkaVM opcodes", () => {
  it("are the 138 of ReviveV1", () => {
    expect(new Set(OPCODES.map(({ code }) => code)).size).to.equal(138);
  });

  for (const { name, format } of ofKind("compute")) {
    it(`${name} is right on edge values`, () => {
      const model = COMPUTATIONS[name.replace(/_imm|_alt|_32|_64/g, "")];
      const bits = name.endsWith("_32") ? 32 : 64;
      const isSwapped = /_alt|cmov.*_imm/.test(name);
      const code = PAIRS.flatMap(([a, b]): Line[] => {
        const sources = { rrr: ["s0", "s1"], rri: ["s0", b], rr: ["s0"] }[format as string] ?? [b];
        return [...loadPair(a, b), ["load_imm64", "a0", OLD_VALUE], [name, "a0", ...sources], REPORT];
      });
      const expected = PAIRS.map(([a, full]) => {
        const b = format.includes("i") ? s(full, 32) : full;
        return u(s(BigInt(isSwapped ? model(b, a, bits) : model(a, b, bits)), bits));
      });
      expect(run({ code }).reports).to.deep.equal(expected);
    });
  }

  for (const { name, format } of ofKind("branch")) {
    it(`${name} is taken exactly when its condition holds`, () => {
      const holds = BRANCHES[name.replace(/branch_|_(un)?signed|_imm/g, "")];
      const read = name.includes("unsigned") ? u : s;
      const code = PAIRS.flatMap(([a, b], i): Line[] => [
        ...loadPair(a, b),
        ["load_imm", "a0", 1],
        [name, "s0", format === "rro" ? "s1" : b, `taken${i}`],
        ["load_imm", "a0", 0],
        `taken${i}:`,
        REPORT,
      ]);
      const expected = PAIRS.map(([a, b]) => BigInt(holds(read(a), read(format === "rro" ? b : s(b, 32)))));
      expect(run({ code }).reports).to.deep.equal(expected);
    });
  }

  const ADDRESS = rwAddress() + 3;
  // Only the low half of the base counts, and adding the offset wraps round.
  const SET_BASE: Line = ["load_imm64", "s0", 0x1234fffffff0n];
  const addressOperands = (name: string) => (name.includes("indirect") ? ["s0", ADDRESS + 0x10] : [ADDRESS]);
  const bitsOf = (name: string) => Number(/\d+$/.exec(name)![0]);

  for (const { name } of ofKind("load")) {
    it(`${name} reads unaligned bytes and extends them`, () => {
      const rwData = Buffer.from("000000f1f2f3f4f5f6f7f8ff", "hex");
      const extend = /_i\d/.test(name) ? s : u;
      const { reports } = run({ rwData, code: [SET_BASE, [name, "a0", ...addressOperands(name)], REPORT] });
      expect(reports).to.deep.equal([u(extend(0xf8f7f6f5f4f3f2f1n, bitsOf(name)))]);
    });
  }

  for (const { name } of ofKind("store")) {
    it(`${name} writes its bytes and no others`, () => {
      const value = -0x0b0c0d0f;
      const operands = name.includes("_imm") ? [...addressOperands(name), value] : ["s1", ...addressOperands(name)];
      const code: Line[] = [SET_BASE, ["load_imm", "s1", value], [name, ...operands]];
      const written = inSyscall({ code }, (machine) => Buffer.from(machine.view(ADDRESS - 1, 10)!).toString("hex"));
      expect(written).to.equal(`00${"f1f2f3f4ffffffff".slice(0, bitsOf(name) / 4)}`.padEnd(20, "0"));
    });
  }

  it("trap ends the run", () => {
    expect(endOf({ code: [["trap"], RETURN] })).to.deep.equal({ cause: "explicit" });
  });

  it("fallthrough goes on", () => {
    expect(endOf({ code: [["fallthrough"], RETURN] })).to.equal("finished");
  });

  const jumps: [Line, bigint][] = [
    [["jump", "there"], 7n],
    [["load_imm_and_jump", "a0", -2, "there"], u(-2n)],
    [["jump_indirect", "a0", -5], 7n],
    // The address comes from the register's old value.
    [["load_imm_and_jump_indirect", "a0", "a0", -2, -5], u(-2n)],
  ];
  for (const [jump, a0] of jumps) {
    it(`${jump[0]} goes to its target`, () => {
      const code: Line[] = [["load_imm", "a0", 7], jump, ["trap"], "there:", REPORT];
      expect(run({ code, jumpTable: ["there"] }).reports).to.deep.equal([a0]);
    });
  }
});

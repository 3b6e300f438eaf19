import { OPCODES, type Format, type OpcodeName } from "../../../plugin/chain/pvm/opcodes";
import { encodeBlob, littleEndian } from "./blob-writer";

export const REGISTERS = ["ra", "sp", "t0", "t1", "t2", "s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5"] as const;
export type Register = (typeof REGISTERS)[number];

export const RO_ADDRESS = 0x10000;
export const STACK_TOP = 0xfffe0000;
export const RETURN_ADDRESS = 0xffff0000;

/** Where read-write data starts: 0x20000 with no read-only data, 0x30000 with up to 64 KiB of it. */
export function rwAddress(roDataSize = 0): number {
  return 0x20000 + Math.ceil(roDataSize / 0x10000) * 0x10000;
}

/**
 * A label such as "loop:", the raw bytes of one instruction, or an opcode with its operands in polkavm's order:
 * registers first, with the destination or stored value leading, then immediates.
 *
 * A string operand is a register's name, an import's name (`ecalli`), a label to jump to, or, as any other immediate,
 * a label's address for an indirect jump.
 */
export type Line = `${string}:` | Uint8Array | readonly [OpcodeName, ...(string | number | bigint)[]];

export interface Source {
  code: readonly Line[];
  /** Labels to export. By default "deploy" and "call", each at the start of the code unless it is a label. */
  exports?: readonly string[];
  /** The first imports. Names used by `ecalli` are added after them. */
  imports?: readonly string[];
  /** The first items of the jump table, as labels or code offsets. Labels used as addresses are added after them. */
  jumpTable?: readonly (string | number)[];
  roData?: Uint8Array;
  rwData?: Uint8Array;
  /** By default the length of the data; for read-write data and the stack, at least 4 KiB. */
  roDataSize?: number;
  rwDataSize?: number;
  stackSize?: number;
  version?: number;
  /** Unless this is set, a `fallthrough` is added where a label needs one, and a `trap` if the code would run off. */
  verbatim?: boolean;
}

/** Finishes the run, unless `ra` has been overwritten. */
export const RETURN: Line = ["jump_indirect", "ra", 0];

const BY_NAME = new Map(OPCODES.map((opcode) => [opcode.name, opcode]));

/**
 * Builds a blob.
 *
 * @example
 * assemble({ code: ["deploy:", RETURN, "call:", ["load_imm", "a0", 1], ["ecalli", "seal_return"]] });
 */
export function assemble(source: Source): Uint8Array {
  const lines = source.verbatim ? source.code : terminateBlocks(source.code);
  const imports = [...(source.imports ?? [])];
  const jumpTable = [...(source.jumpTable ?? [])];
  const labels = new Map<string, number>();

  const encodeAll = (offsetOf: (label: string) => number) => {
    let offset = 0;
    return lines.flatMap((line) => {
      if (typeof line === "string") {
        labels.set(line.slice(0, -1), offset);
        return [];
      }
      const bytes = line instanceof Uint8Array ? [...line] : encodeLine(line, offset, offsetOf, imports, jumpTable);
      offset += bytes.length;
      return [bytes];
    });
  };
  const offsetOf = (label: string) => labels.get(label) ?? fail(`There is no label "${label}".`);
  // Jump offsets always take four bytes, so a first pass can place the labels.
  encodeAll(() => 0);
  const instructions = encodeAll(offsetOf);

  const { roData = new Uint8Array(), rwData = new Uint8Array() } = source;
  return encodeBlob({
    version: source.version ?? 0,
    roDataSize: source.roDataSize ?? roData.length,
    rwDataSize: source.rwDataSize ?? Math.max(rwData.length, 4096),
    stackSize: source.stackSize ?? 4096,
    roData,
    rwData,
    imports,
    exports:
      source.exports?.map((name) => [name, offsetOf(name)]) ??
      ["deploy", "call"].map((name) => [name, labels.get(name) ?? 0]),
    jumpTable: jumpTable.map((item) => (typeof item === "string" ? offsetOf(item) : item)),
    instructions,
  });
}

function terminateBlocks(code: readonly Line[]): Line[] {
  const lines: Line[] = [];
  let isMidBlock = false;
  let runsOff = true;
  for (const line of code) {
    if (typeof line === "string") {
      if (isMidBlock) lines.push(["fallthrough"]);
      [isMidBlock, runsOff] = [false, true];
    } else {
      const opcode = line instanceof Uint8Array ? OPCODES.find(({ code }) => code === line[0]) : BY_NAME.get(line[0]);
      [isMidBlock, runsOff] = [!opcode?.endsBlock, opcode?.fallsThrough ?? true];
    }
    lines.push(line);
  }
  return runsOff ? [...lines, ["trap"]] : lines;
}

function encodeLine(
  [name, ...operands]: Exclude<Line, string | Uint8Array>,
  offset: number,
  offsetOf: (label: string) => number,
  imports: string[],
  jumpTable: (string | number)[],
): number[] {
  const { code, format } = BY_NAME.get(name) ?? fail(`There is no opcode "${name}".`);
  if (operands.length !== format.length) fail(`${name} takes ${format.length} operands (${format}).`);
  const registers: number[] = [];
  const immediates: number[][] = [];
  operands.forEach((operand, i) => {
    if (format[i] === "r") {
      if (!REGISTERS.includes(operand as Register)) fail(`${name}: "${operand}" is not a register.`);
      registers.push(REGISTERS.indexOf(operand as Register));
    } else if (typeof operand !== "string") {
      immediates.push(format[i] === "w" ? littleEndian(operand, 8) : shortest(operand));
    } else if (format[i] === "o") {
      immediates.push(littleEndian(offsetOf(operand) - offset, 4));
    } else {
      immediates.push(shortest(name === "ecalli" ? intern(imports, operand) : 2 * (intern(jumpTable, operand) + 1)));
    }
  });
  return [code, ...leadingBytes(format, registers, immediates[0]?.length), ...immediates.flat()];
}

/** The bytes before the immediates: registers, and the first immediate's length where there are two. */
function leadingBytes(format: Format, [r0, r1, r2]: number[], firstLength: number): number[] {
  if (format === "rrr") return [r1 | (r2 << 4), r0];
  if (format === "rrii") return [r0 | (r1 << 4), firstLength];
  if (format === "rii" || format === "rio") return [r0 | (firstLength << 4)];
  if (format === "ii") return [firstLength];
  return r0 === undefined ? [] : [r0 | (r1 << 4)];
}

/** The fewest bytes that sign-extend to the value's low 32 bits. */
function shortest(value: number | bigint): number[] {
  const signed = BigInt.asIntN(32, BigInt(value));
  const length = [0, 1, 2, 3, 4].findIndex((bytes) => BigInt.asIntN(8 * bytes, signed) === signed);
  return littleEndian(signed, length);
}

function intern<Item>(list: Item[], item: Item): number {
  return list.includes(item) ? list.indexOf(item) : list.push(item) - 1;
}

function fail(message: string): never {
  throw new Error(message);
}

import { fromHex } from "../../../plugin/chain/bytes";
import type { Address } from "../../../plugin/protocol/types";
import type { Line, Source } from "../pvm/assembler";
import { assemble, RETURN, rwAddress } from "../pvm/assembler";

export const NONE = 0xffffffff;
/** 32 bytes of zeros, 32 of ones, and then a program's own `data`. */
export const [ZEROS, ONES, DATA] = [rwAddress(), rwAddress() + 32, rwAddress() + 64];
export const SCRATCH = rwAddress() + 1024;
export const ALL_GAS = 2n ** 64n - 1n;
export const ALLOW_REENTRY = 8;
export const READ_ONLY = 16;

export function syscall(name: string, ...args: (number | bigint)[]): Line[] {
  return [...args.map((arg, index): Line => ["load_imm64", `a${index}`, arg]), ["ecalli", name]];
}

export function pack(high: number, low: number): bigint {
  return (BigInt(high) << 32n) | BigInt(low);
}

/** A contract with an empty constructor, which runs `code` when it is called. */
export function program(code: Line[], data: Uint8Array = new Uint8Array(), source: Partial<Source> = {}): Uint8Array {
  const rwData = Buffer.concat([Buffer.alloc(32), Buffer.alloc(32, 0xff), data]);
  return assemble({ code: ["deploy:", RETURN, "call:", ...code, RETURN], rwData, ...source });
}

export const storeSlot = (): Line[] => syscall("set_storage_or_clear", 0, ZEROS, ONES);
export const revert = (): Line[] => syscall("seal_return", 1, ONES, 1);
export const endlessLoop = (): Line[] => ["loop:", ["jump", "loop"]];

/** Calls `callee` with no input, and then runs `after` with the call's code in a0. */
export function caller(callee: Address, after: Line[] = [], flags = ALLOW_REENTRY): Uint8Array {
  const call = syscall("call_evm", flags, DATA, ZEROS, ALL_GAS, 0, pack(SCRATCH, NONE));
  return program([...call, ...after], fromHex(callee));
}

import { concat, numberToBytes, toBytes, toHex } from "viem";

import type { Hex } from "../../plugin/protocol/types";
import { assemble, type Line, RETURN } from "../chain/pvm/assembler";

// The probe is a contract whose input is a script: a list of syscalls with their arguments. It makes them in order and
// returns every result and every buffer that they could write. Its constructor does the same, and an empty script does
// nothing. A probe calls another by passing it a script, so one blob can play every part in a scenario.

// prettier-ignore
export const SYSCALLS = [
  "call_data_size", "call_data_copy", "seal_return", "address", "balance", "balance_of", "base_fee", "block_author",
  "block_hash", "block_number", "call", "call_data_load", "call_evm", "caller", "chain_id", "code_hash", "code_size",
  "consume_all_gas", "delegate_call", "delegate_call_evm", "deposit_event", "ecdsa_to_eth_address", "gas_limit",
  "gas_price", "get_immutable_data", "get_storage", "get_storage_or_zero", "hash_keccak_256", "instantiate", "now",
  "origin", "ref_time_left", "return_data_copy", "return_data_size", "set_immutable_data", "set_storage",
  "set_storage_or_clear", "sr25519_verify", "terminate", "value_transferred",
] as const;

/** Bytes stand for a pointer to them, a pair for two halves of one register, high half first. */
export type Argument = number | bigint | Hex | Output | [high: Argument, low: Argument];
export type Syscall = [name: (typeof SYSCALLS)[number], ...Argument[]];
export type Input = Syscall[] | Hex;

/** A pointer to a buffer that the probe returns, with what it holds at first. */
interface Output {
  initial: Uint8Array;
}

const SCRIPT_ADDRESS = 0x20000;
const SCRIPT_BYTES = 128 * 1024;
/** A pointer to 132 KiB of zeros, for arguments too long to be part of a script. */
export const ZEROS = SCRIPT_ADDRESS + SCRIPT_BYTES;
const ZEROS_BYTES = 132 * 1024;

/** Eight registers' worth: the syscall's number from 1, six arguments, and where its result goes. */
const ENTRY_BYTES = 64;
const RESULT_BYTES = 8;

/** Filled beforehand, so that the bytes that a syscall leaves alone show. */
export function out(length: number): Output {
  return { initial: new Uint8Array(length).fill(0xaa) };
}

/** A buffer's capacity, which the syscall replaces with the length that it wrote. */
export function capacity(length: number): Output {
  return { initial: littleEndian(length, 4) };
}

export function littleEndian(value: number | bigint, size: number): Uint8Array {
  return numberToBytes(value, { size }).reverse();
}

/** Each variant has its own code hash. */
export function probeCode(variant = 0): Hex {
  const registers = ["t0", "a0", "a1", "a2", "a3", "a4", "a5"];
  const code: Line[] = [
    ["ecalli", "call_data_size"],
    ["move_reg", "a1", "a0"],
    ["load_imm", "a0", SCRIPT_ADDRESS],
    ["move_reg", "s0", "a0"],
    ["ecalli", "call_data_copy"],
    "next:",
    ...registers.map((register, index): Line => ["load_indirect_u64", register, "s0", 8 * index]),
    ...SYSCALLS.map((name, index): Line => ["branch_eq_imm", "t0", index + 1, `${name}_entry`]),
    RETURN,
    ...SYSCALLS.flatMap((name): Line[] => [`${name}_entry:`, ["ecalli", name], ["jump", "made"]]),
    "made:",
    ["load_indirect_u64", "t0", "s0", ENTRY_BYTES - 8],
    ["store_indirect_u64", "a0", "t0", 0],
    ["add_imm_64", "s0", "s0", ENTRY_BYTES],
    ["jump", "next"],
  ];
  return toHex(assemble({ code, rwDataSize: SCRIPT_BYTES + ZEROS_BYTES, stackSize: 4096 * variant }));
}

/** The input is laid out as the entries, then the outputs, then the bytes that arguments point to. */
export function encodeScript(input: Input): Hex {
  if (typeof input === "string") return input;
  if (input.length === 0) return "0x";
  const outputAddress = SCRIPT_ADDRESS + (input.length + 1) * ENTRY_BYTES;
  const length = outputLength(input);
  const outputs = new Section(outputAddress);
  const constants = new Section(outputAddress + length);

  const register = (argument: Argument): bigint => {
    if (Array.isArray(argument)) return (register(argument[0]) << 32n) | register(argument[1]);
    if (typeof argument === "string") return constants.add(toBytes(argument));
    return typeof argument === "object" ? outputs.add(argument.initial) : BigInt(argument);
  };
  const entry = ([name, ...given]: Syscall, result: Argument): Uint8Array[] => {
    const resultAddress = register(result);
    const registers = Array.from({ length: 6 }, (_, index) => register(given[index] ?? 0));
    return [SYSCALLS.indexOf(name) + 1, ...registers, resultAddress].map((value) => littleEndian(value, 8));
  };

  const entries = input.flatMap((syscall) => entry(syscall, out(RESULT_BYTES)));
  entries.push(...entry(["seal_return", 0, outputAddress, length], 0));
  return toHex(concat([...entries, ...outputs.chunks, ...constants.chunks]));
}

/** How much a probe returns when it has run the whole of `script`. */
export function outputLength(script: Syscall[]): number {
  const outputs = script.flat(3).filter((part): part is Output => typeof part === "object" && "initial" in part);
  return outputs.reduce((sum, output) => sum + output.initial.length, script.length * RESULT_BYTES);
}

class Section {
  readonly chunks: Uint8Array[] = [];

  constructor(private end: number) {}

  add(bytes: Uint8Array): bigint {
    this.chunks.push(bytes);
    this.end += bytes.length;
    return BigInt(this.end - bytes.length);
  }
}

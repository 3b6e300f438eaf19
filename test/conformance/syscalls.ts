import { concat, pad, size, toHex } from "viem";

import type { Address, Hex } from "../../plugin/protocol/types";
import {
  type Argument,
  capacity,
  encodeScript,
  type Input,
  littleEndian,
  out,
  outputLength,
  type Syscall,
} from "./probe";

// Shorthand for the syscalls that take many arguments.

export const SENTINEL = 0xffff_ffff;
export const UNLIMITED = 2n ** 64n - 1n;
/** No page is mapped here. */
export const BAD_POINTER = 0x1000;

export const FORWARD_INPUT = 1;
export const CLONE_INPUT = 2;
export const TAIL_CALL = 4;
export const ALLOW_REENTRY = 8;
export const READ_ONLY = 16;
export const TRANSIENT = 1;

export const REVERT: Syscall = ["seal_return", 1, "0xdeadbeef", 4];
/** Fails with `OutOfBounds`, which a caller sees as a trap. */
export const FAIL: Syscall = ["address", BAD_POINTER];

export function word(value: number | bigint): Hex {
  return pad(toHex(value));
}

/** A 256-bit number as it lies in a contract's memory. */
export function u256(value: number | bigint): Hex {
  return toHex(littleEndian(value, 32));
}

export function filled(length: number, byte = "5c"): Hex {
  return `0x${byte.repeat(length)}`;
}

export function store(slot: number, value: number, flags = 0): Syscall {
  return ["set_storage_or_clear", flags, word(slot), word(value)];
}

export function load(slot: number, flags = 0): Syscall {
  return ["get_storage_or_zero", flags, word(slot), out(32)];
}

/** A number is a fixed key, bytes are a variable one. */
export function setStorage(key: number | Hex, value: Hex, flags = 0): Syscall {
  return ["set_storage", flags, ...keyArguments(key), value, size(value)];
}

export function getStorage(key: number | Hex, length = 32, flags = 0): Syscall {
  return ["get_storage", flags, ...keyArguments(key), out(length), capacity(length)];
}

function keyArguments(key: number | Hex): Argument[] {
  return typeof key === "number" ? [word(key), SENTINEL] : [key, size(key)];
}

export function emit(topics: number, data: Hex = "0x01"): Syscall {
  return [
    "deposit_event",
    concat(["0x", ...Array.from({ length: topics }, (_, at) => word(at + 1))]),
    topics,
    data,
    size(data),
  ];
}

interface CallOptions {
  flags?: number;
  value?: bigint;
  /** The room for the callee's output: by default, all of a script's and 64 bytes of anything else. */
  room?: number;
  refTime?: bigint;
  proofSize?: bigint;
  deposit?: bigint;
  gas?: bigint;
}

export function call(to: Address, input: Input = [], options: CallOptions = {}): Syscall {
  const { flags = 0, value = 0n } = options;
  return ["call", [flags, to], ...weight(options), [deposit(options), u256(value)], ...buffers(input, options)];
}

export function callEvm(to: Address, input: Input = [], options: CallOptions = {}): Syscall {
  const { flags = ALLOW_REENTRY, value = 0n, gas = UNLIMITED } = options;
  return ["call_evm", flags, to, u256(value), gas, ...buffers(input, options)];
}

export function delegate(to: Address, input: Input = [], options: CallOptions = {}): Syscall {
  return ["delegate_call", [options.flags ?? 0, to], ...weight(options), deposit(options), ...buffers(input, options)];
}

export function delegateEvm(to: Address, input: Input = [], options: CallOptions = {}): Syscall {
  return ["delegate_call_evm", options.flags ?? 0, to, options.gas ?? UNLIMITED, ...buffers(input, options)];
}

export function instantiate(codeHash: Hex, input: Input = [], options: CallOptions & { salt?: Hex } = {}): Syscall {
  const [inputBuffer, outputBuffer] = buffers(concat([codeHash, encodeScript(input)]), {
    room: roomFor(input, options),
  });
  const funds: Argument = [deposit(options), u256(options.value ?? 0n)];
  return ["instantiate", ...weight(options), funds, inputBuffer, outputBuffer, [out(20), options.salt ?? SENTINEL]];
}

function weight({ refTime = UNLIMITED, proofSize = UNLIMITED }: CallOptions): Argument[] {
  return [refTime, proofSize];
}

function deposit(options: CallOptions): Hex {
  return u256(options.deposit ?? 2n ** 256n - 1n);
}

function buffers(input: Input, options: CallOptions): [Argument, Argument] {
  const data = encodeScript(input);
  const room = roomFor(input, options);
  return [
    [size(data), data],
    [capacity(room), out(room)],
  ];
}

function roomFor(input: Input, { room }: CallOptions): number {
  return room ?? (typeof input === "string" ? 64 : outputLength(input));
}

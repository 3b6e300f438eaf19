import type { Address } from "../../protocol/types";
import { toHex } from "../bytes";
import type { PalletError } from "../ledger/pallet-error";
import type { ArgumentIndex, Host, Machine } from "../pvm";
import type { CallStack } from "./call-stack";
import type { Code } from "./code";
import { reviveError, stateChangeDenied, trapped } from "./errors";
import type { Frame } from "./frame";
import type { Meter } from "./meter";
import { EMPTY_SUCCESS } from "./outcomes";
import type { Outcome } from "./types";
import type { Cost } from "./weights";
import { COSTS } from "./weights";
import type { World } from "./world";

/** As a pointer, it means "none". As a key's length, "32 bytes, fixed". As a result, "there was no value". */
export const SENTINEL = 0xffff_ffff;

const word = new DataView(new ArrayBuffer(32));
const wordBytes = new Uint8Array(word.buffer);

/** A frame's PolkaVM program while it runs: its registers and its memory, as syscalls use them. */
export class Guest implements Host {
  readonly stack: CallStack;
  readonly world: World;
  readonly meter: Meter;
  /** Absent once it has been forwarded to a callee. */
  input: Uint8Array | undefined;
  /** A syscall sets it to end the frame. */
  outcome: Outcome | undefined;
  machine!: Machine;
  private fuel = 0;

  constructor(
    readonly frame: Frame,
    private readonly code: Code,
  ) {
    this.stack = frame.stack;
    this.world = frame.stack.world;
    this.meter = frame.meter;
    this.input = frame.message.input;
  }

  run(): Outcome {
    const { executable, program } = this.code;
    const entry = this.frame.isConstructor ? "deploy" : "call";
    if (!program.exports.has(entry)) throw reviveError("CodeRejected", `The blob does not export "${entry}".`);
    this.fuel = this.meter.fuel;
    const exit = executable.run(entry, this.fuel, this);
    this.meter.burnFuel(this.fuel - exit.fuel);
    if (exit.kind === "trap") throw trapped(exit.trap, program);
    if (exit.kind === "out-of-fuel") throw this.meter.outOfFuel();
    return this.outcome ?? EMPTY_SUCCESS;
  }

  syscall(importIndex: number, machine: Machine): boolean {
    this.machine = machine;
    this.meter.burnFuel(this.fuel - machine.fuel);
    const syscall = this.code.syscalls[importIndex];
    if (syscall === undefined) throw reviveError("InvalidSyscall", `The blob has no import ${importIndex}.`);
    this.meter.charge(COSTS.syscall);
    if (syscall.writes !== undefined && this.frame.message.isReadOnly) throw stateChangeDenied(syscall.writes);
    if (syscall.cost !== undefined) this.meter.charge(syscall.cost);
    const result = syscall.run(this);
    if (result !== undefined) machine.setResult(result);
    machine.fuel = this.fuel = this.meter.fuel;
    return this.outcome === undefined;
  }

  arg(index: ArgumentIndex): number {
    return this.machine.arg(index);
  }

  argHigh(index: ArgumentIndex): number {
    return this.machine.argHigh(index);
  }

  /** Two whole registers, exact as far as any limit that could bind. */
  weightArgs(refTime: ArgumentIndex, proofSize: ArgumentIndex): Cost {
    return {
      refTime: this.argHigh(refTime) * 2 ** 32 + this.arg(refTime),
      proofSize: this.argHigh(proofSize) * 2 ** 32 + this.arg(proofSize),
    };
  }

  requireInput(): Uint8Array {
    if (this.input !== undefined) return this.input;
    throw reviveError("InputForwarded", "The contract used its call data after forwarding it. Clone it instead.");
  }

  /** Guest memory itself: use it at once, and do not keep it. */
  view(pointer: number, length: number): Uint8Array {
    return this.machine.view(pointer, length) ?? outOfBounds("read", pointer, length);
  }

  read(pointer: number, length: number): Uint8Array {
    return this.machine.read(pointer, length) ?? outOfBounds("read", pointer, length);
  }

  readAddress(pointer: number): Address {
    return toHex(this.view(pointer, 20));
  }

  readU256(pointer: number): bigint {
    wordBytes.set(this.view(pointer, 32));
    let value = 0n;
    for (let at = 24; at >= 0; at -= 8) value = (value << 64n) | word.getBigUint64(at, true);
    return value;
  }

  write(pointer: number, bytes: Uint8Array): void {
    if (!this.machine.write(pointer, bytes)) outOfBounds("write", pointer, bytes.length);
  }

  writeU32(pointer: number, value: number): void {
    if (!this.machine.writeU32(pointer, value)) outOfBounds("write", pointer, 4);
  }

  writeU256(pointer: number, value: bigint): void {
    if (value === 0n) return this.zero(pointer, 32);
    for (let at = 0; at < 32; at += 8, value >>= 64n) word.setBigUint64(at, value, true);
    this.write(pointer, wordBytes);
  }

  /** Writes the 32 bytes at `offset`, padded with zeros, as a number: that is, in reverse. */
  writeWordOf(pointer: number, bytes: Uint8Array, offset: number): void {
    for (let at = 0; at < 32; at++) wordBytes[31 - at] = offset + at < bytes.length ? bytes[offset + at] : 0;
    this.write(pointer, wordBytes);
  }

  zero(pointer: number, length: number): void {
    if (!this.machine.zero(pointer, length)) outOfBounds("write", pointer, length);
  }

  /** Fills a buffer whose capacity is at `lengthPointer` with as much as fits, and puts that length there. */
  writeBuffer(pointer: number, lengthPointer: number, bytes: Uint8Array, cost?: (length: number) => Cost): void {
    const capacity = this.machine.readU32(lengthPointer) ?? outOfBounds("read", lengthPointer, 4);
    const fitting = bytes.length > capacity ? bytes.subarray(0, capacity) : bytes;
    if (cost !== undefined) this.meter.charge(cost(fitting.length));
    this.write(pointer, fitting);
    this.writeU32(lengthPointer, fitting.length);
  }
}

function outOfBounds(access: "read" | "write", pointer: number, length: number): never {
  throw boundsError(`to ${access} ${length} bytes at 0x${pointer.toString(16)}, outside the memory it may ${access}`);
}

export function boundsError(request: string): PalletError {
  return reviveError("OutOfBounds", `The contract asked the chain ${request}.`);
}

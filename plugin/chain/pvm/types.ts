export type InstructionSet = "ReviveV1" | "Latest32" | "Latest64" | "JamV1";

/** A parsed blob. Its byte arrays are views of the blob, which must not change afterwards. */
export interface Program {
  /** Only ReviveV1 can be compiled. */
  readonly instructionSet: InstructionSet;
  readonly byteLength: number;
  /** Declared sizes in bytes, before rounding to pages. */
  readonly roDataSize: number;
  readonly rwDataSize: number;
  readonly stackSize: number;
  /** The initialised start of each data region. */
  readonly roData: Uint8Array;
  readonly rwData: Uint8Array;
  /** Syscall names by import index; `undefined` where the entry is malformed. */
  readonly imports: readonly (string | undefined)[];
  /** Code offsets by name. */
  readonly exports: ReadonlyMap<string, number>;
  readonly code: Uint8Array;
  /** One bit for each byte of code, set where an instruction starts. */
  readonly bitmask: Uint8Array;
  /** Code offsets. An indirect jump to address `2 * (i + 1)` goes to entry `i`. */
  readonly jumpTable: Uint32Array;
}

/** What a scan of the whole code finds. The counts cover the code up to `invalidOffset`, if there is one. */
export interface CodeSurvey {
  readonly instructionCount: number;
  readonly basicBlockCount: number;
  /** In instructions. */
  readonly largestBasicBlock: number;
  /** The first undefined opcode, gap in the code, or place where execution would run off its end. */
  readonly invalidOffset: number | undefined;
  /** The first `ecalli 0xffffffff`. */
  readonly maxEcalliOffset: number | undefined;
}

export interface InterpreterLimits {
  /** 20 where the interpreter is built for WebAssembly, 24 for a 64-bit machine. */
  readonly cacheEntryBytes: number;
  readonly maxCacheBytes: number;
}

/** The bytes that PolkaVM's own interpreter reckons a program needs. */
export interface MemoryEstimate {
  readonly baseline: number;
  readonly purgeable: number;
}

/** a0 to a5. */
export type ArgumentIndex = 0 | 1 | 2 | 3 | 4 | 5;

/** The guest as a syscall sees it. Valid only until that syscall returns. Addresses and lengths are u32. */
export interface Machine {
  /** A whole number below 2^53. The current basic block has been paid for already. */
  fuel: number;
  /** The low 32 bits of an argument register, unsigned. */
  arg(index: ArgumentIndex): number;
  /** The high 32 bits, unsigned. */
  argHigh(index: ArgumentIndex): number;
  arg64(index: ArgumentIndex): bigint;
  /** Sets a0. A number must be a whole one from 0 to 2^53. */
  setResult(value: number | bigint): void;
  /** Guest memory itself, not to be kept or written to; `undefined` if any of it is unreadable. */
  view(address: number, length: number): Uint8Array | undefined;
  /** A copy; `undefined` if any of it is unreadable. */
  read(address: number, length: number): Uint8Array | undefined;
  readU32(address: number): number | undefined;
  /** These three return false if any of the range is not writable. */
  write(address: number, bytes: Uint8Array): boolean;
  writeU32(address: number, value: number): boolean;
  zero(address: number, length: number): boolean;
}

export interface Host {
  /**
   * Runs `ecalli importIndex`, where the index is any u32 and may be past the program's imports. Returns true to
   * continue and false to stop the run. It may start other runs. An exception passes through `run`.
   */
  syscall(importIndex: number, machine: Machine): boolean;
}

export type Trap =
  /** The `trap` instruction. */
  | { readonly cause: "explicit" }
  | { readonly cause: "bad-jump" }
  /** An access just below the stack counts as a stack overflow. */
  | { readonly cause: "unmapped" | "read-only" | "stack-overflow"; readonly address: number };

/** `fuel` is what is left. A basic block that cannot be paid for in full is not started and costs nothing. */
export type Exit =
  | { readonly kind: "finished" | "out-of-fuel" | "stopped"; readonly fuel: number }
  | { readonly kind: "trap"; readonly fuel: number; readonly trap: Trap };

export interface Executable {
  readonly program: Program;
  /** Runs an export, which must be in `program.exports`, in fresh memory. `fuel` is a whole number below 2^53. */
  run(exportName: string, fuel: number, host: Host): Exit;
}

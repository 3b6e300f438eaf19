import {
  compileProgram,
  estimateMemory,
  InvalidProgramError,
  type Machine,
  parseProgram,
  type Program,
  surveyCode,
} from "../../../plugin/chain/pvm";
import { memoryMapOf } from "../../../plugin/chain/pvm/memory-map";

export interface Case {
  readonly blob: Uint8Array;
  readonly fuel: number;
}

/** Every syscall digests its index, the fuel and a0 to a5 first. An index not listed here sets a0 to the inverse of a1. */
export const SYSCALL = { digestMemory: 0, stop: 1, read: 2, write: 3, zero: 4, halveFuel: 5 };

const LIMITS = { cacheEntryBytes: 24, maxCacheBytes: 1024 * 1024 };
const MAX_BASELINE = 1536 * 1024;
const MAX_SYSCALLS = 200;
const LENGTH_MASK = 0x3fff;

/**
 * One line that says what became of a blob, as `oracle/src/bin/machine.rs` prints it for the polkavm crate: why it was
 * refused, or how its run ended, the fuel left, and a digest of its measurements and of all that its syscalls saw.
 */
export function observe({ blob, fuel }: Case): string {
  const program = unlessInvalid(() => parseProgram(blob));
  if (program === undefined) return "malformed";
  if (program.instructionSet !== "ReviveV1") return "foreign";
  const survey = surveyCode(program);
  if (survey.invalidOffset !== undefined) return `invalid ${survey.invalidOffset}`;
  const usage = unlessInvalid(() => estimateMemory(program, survey, LIMITS));
  if (usage === undefined || usage.baseline > MAX_BASELINE) return "oversized";

  const digest = new Digest();
  const { instructionCount, basicBlockCount, largestBasicBlock } = survey;
  digest.numbers(instructionCount, basicBlockCount, largestBasicBlock, usage.baseline, usage.purgeable);
  for (const name of program.imports) digest.bytes(Buffer.from(name ?? "?"));

  // The crate grows its stack by powers of two, and loses track of the bottom of a stack of any other size.
  const stackSize = memoryMapOf(program).stack.size;
  const isComparable = program.exports.has("call") && (stackSize & (stackSize - 1)) === 0;
  const outcome = isComparable ? run(program, fuel, digest) : "accepted";
  return `${outcome} ${digest.value.toString(16)}`;
}

function run(program: Program, fuel: number, digest: Digest): string {
  let syscalls = 0;
  const exit = compileProgram(program).run("call", fuel, {
    syscall: (index, machine) => syscall(program, machine, index, digest) && ++syscalls < MAX_SYSCALLS,
  });
  return `${exit.kind} ${exit.fuel}`;
}

function syscall(program: Program, machine: Machine, index: number, digest: Digest): boolean {
  digest.numbers(index, machine.fuel, ...([0, 1, 2, 3, 4, 5] as const).map((i) => machine.arg64(i)));
  const address = machine.arg(0);
  const length = machine.arg(1) & LENGTH_MASK;
  switch (index) {
    case SYSCALL.digestMemory: {
      const { ro, rw, stack } = memoryMapOf(program);
      for (const region of [ro, rw, stack]) digest.bytes(machine.view(region.address, region.size)!);
      break;
    }
    case SYSCALL.stop:
      return false;
    case SYSCALL.read:
      digest.bytes(machine.read(address, length) ?? Buffer.from("?"));
      break;
    case SYSCALL.write:
      digest.numbers(Number(machine.write(address, Buffer.alloc(length, 0xa5))));
      break;
    case SYSCALL.zero:
      digest.numbers(Number(machine.zero(address, length)));
      break;
    case SYSCALL.halveFuel:
      machine.fuel = Math.floor(machine.fuel / 2);
      break;
    default:
      machine.setResult(~machine.arg64(1));
  }
  return true;
}

function unlessInvalid<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch (error) {
    if (error instanceof InvalidProgramError) return undefined;
    throw error;
  }
}

/** FNV-1a. */
class Digest {
  value = 0x811c9dc5;

  bytes(bytes: Uint8Array): void {
    let hash = this.value;
    for (let i = 0; i < bytes.length; i++) hash = Math.imul(hash ^ bytes[i], 0x01000193);
    this.value = hash >>> 0;
  }

  numbers(...values: (number | bigint)[]): void {
    const bytes = Buffer.alloc(8 * values.length);
    values.forEach((value, i) => bytes.writeBigUInt64LE(BigInt(value), 8 * i));
    this.bytes(bytes);
  }
}

import { REGISTER_COUNT } from "./abi";
import type { Instruction } from "./decode";
import { GUARD_SIZE } from "./memory-map";
import { REG0 } from "./templates";

/**
 * Bytes, relative to one value of a base register, that several accesses reach and one check covers.
 *
 * A span is shorter than the space between regions, so its accesses are all allowed exactly when all of it lies in one
 * region that allows them. The check may trap a few instructions early, which nothing can observe: the block is paid
 * for already, a span never crosses a syscall, and a trap discards registers and memory.
 */
export interface Span {
  /** The instruction to check before. */
  readonly first: Instruction;
  start: number;
  end: number;
  isWritten: boolean;
}

/** For each instruction of a block, its span if it accesses memory through a register. */
export function findSpans(instructions: readonly Instruction[]): (Span | undefined)[] {
  const open = new Array<Span | undefined>(REGISTER_COUNT);
  return instructions.map((instruction) => {
    const { effect } = instruction.opcode;
    let span: Span | undefined;
    if ((effect.kind === "load" || effect.kind === "store") && effect.base !== undefined) {
      const base = effect.base === REG0 ? instruction.reg0 : instruction.reg1;
      span = open[base] = cover(open[base], instruction, effect.width);
      span.isWritten ||= effect.kind === "store";
    }
    if (effect.kind === "syscall") open.fill(undefined);
    else if (effect.kind !== "store") open[instruction.reg0] = undefined;
    return span;
  });
}

/** Widens `span` to the instruction's access, or starts another if that would make it too long. */
function cover(span: Span | undefined, instruction: Instruction, width: number): Span {
  const start = instruction.imm0;
  const end = start + width;
  if (span === undefined || Math.max(span.end, end) - Math.min(span.start, start) > GUARD_SIZE) {
    return { first: instruction, start, end, isWritten: false };
  }
  span.start = Math.min(span.start, start);
  span.end = Math.max(span.end, end);
  return span;
}

import { contains, GUARD_SIZE, type MemoryMap } from "./memory-map";
import type { Trap } from "./types";

/** Says why an access to `length` bytes from `start` was refused. */
export function explainFault({ stack, ro, rw }: MemoryMap, start: number, length: number): Trap {
  if (contains(ro, start, length)) return { cause: "read-only", address: start };
  const region = [stack, ro, rw].find((candidate) => contains(candidate, start, 1));
  const address = region === undefined ? start : region.address + region.size;
  const isJustBelowStack = address < stack.address && address >= stack.address - GUARD_SIZE;
  return { cause: isJustBelowStack ? "stack-overflow" : "unmapped", address };
}

/** A clause such as "it overflowed its stack". */
export function describeTrap(trap: Trap): string {
  switch (trap.cause) {
    case "explicit":
      return "it reached a trap instruction";
    case "bad-jump":
      return "it jumped to an invalid address";
    case "stack-overflow":
      return "it overflowed its stack";
    case "read-only":
      return `it wrote to read-only memory near 0x${trap.address.toString(16)}`;
    case "unmapped":
      return `it accessed unmapped memory at 0x${trap.address.toString(16)}`;
  }
}

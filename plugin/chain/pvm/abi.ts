// What translated code and the sandbox that runs it agree on.

export const REGISTER_COUNT = 13;
export const REGISTER = { ra: 0, sp: 1, a0: 7 } as const;
export const ARGUMENT_COUNT = 6;

/** An indirect jump here finishes the run. */
export const RETURN_ADDRESS = 0xffff0000;

/** Byte offsets in linear memory. The guest's own memory follows from `guest`. */
export const STATE = { registers: 0, fuel: 104, faultStart: 112, faultLength: 116, guest: 128 } as const;

/** The locals of every translated function. `next` is its parameter: an entry, or a status on the way out. */
export const LOCALS = { next: 0, address: 1, registers: 2, fuel: 15, x: 16, y: 17, count: 18 } as const;

/** An entry is a place that code can be entered at: its function's index above this bit, its own index below. */
export const ENTRY_BITS = 16;

/** How a run ends. Negative, to tell it from an entry. */
export const STATUS = {
  finished: -1,
  outOfFuel: -2,
  stopped: -3,
  trapInstruction: -4,
  badJump: -5,
  memoryFault: -6,
} as const;

/** Function indices in a translated module. */
export const FUNCTIONS = { hostSyscall: 0, syscall: 1, fault: 2, run: 3, firstChunk: 4 } as const;

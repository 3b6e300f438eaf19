import { InvalidProgramError } from "./errors";
import type { Program } from "./types";

const PAGE_SIZE = 0x1000;
/** Regions start or end on multiples of this, and at least this much unmapped space lies between any two. */
export const GUARD_SIZE = 0x10000;
const STACK_TOP = 0xfffe0000;

export interface Region {
  readonly address: number;
  readonly size: number;
  /** See `toOffset`. */
  readonly offset: number;
}

export interface MemoryMap {
  readonly stack: Region;
  readonly ro: Region;
  readonly rw: Region;
}

export function memoryMapOf({ roDataSize, rwDataSize, stackSize }: Program): MemoryMap {
  const rwAddress = 2 * GUARD_SIZE + roundUp(roDataSize, GUARD_SIZE);
  if (rwAddress + roundUp(rwDataSize, GUARD_SIZE) + GUARD_SIZE > STACK_TOP - roundUp(stackSize, GUARD_SIZE)) {
    throw new InvalidProgramError("its data and stack do not fit in the address space");
  }
  const stackAddress = STACK_TOP - roundUp(stackSize, PAGE_SIZE);
  const region = (address: number, size: number): Region => ({
    address,
    size: roundUp(size, PAGE_SIZE),
    offset: (address - stackAddress) >>> 0,
  });
  return {
    stack: region(stackAddress, stackSize),
    ro: region(GUARD_SIZE, roDataSize),
    rw: region(rwAddress, rwDataSize),
  };
}

/**
 * The distance up from the bottom of the stack, wrapping round the address space. The stack is at the top of that space
 * and the data at its bottom, so one subtraction packs all three regions into a small linear memory.
 */
export function toOffset(map: MemoryMap, address: number): number {
  return (address - map.stack.address) >>> 0;
}

export function contains(region: Region, address: number, length: number): boolean {
  return address >= region.address && address + length <= region.address + region.size;
}

export function isWritable(map: MemoryMap, address: number, length: number): boolean {
  return contains(map.stack, address, length) || contains(map.rw, address, length);
}

export function isReadable(map: MemoryMap, address: number, length: number): boolean {
  return isWritable(map, address, length) || contains(map.ro, address, length);
}

function roundUp(size: number, unit: number): number {
  return Math.ceil(size / unit) * unit;
}

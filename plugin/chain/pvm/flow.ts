import { ENTRY_BITS, STATUS } from "./abi";
import { decodeCode, type Instruction } from "./decode";
import type { Program } from "./types";

// Each chunk becomes one WebAssembly function. V8 compiles a function on its first call and optimises it once it is hot,
// so with small chunks cold code is never compiled and no optimising job is long. Sizes are in instructions.
const CHUNK_SIZE = 500;
/** Passing between chunks moves every register through memory, so a chunk may grow this far to keep a loop whole. */
const MAX_CHUNK_SIZE = 3000;

/** A basic block, or a piece of one that is very long or has an export in its middle. */
export interface Block {
  readonly instructions: Instruction[];
  /** The count of instructions before it. */
  readonly position: number;
  /** Fuel charged on arrival. The first piece of a basic block pays for all of it. */
  cost: number;
  /** Where its jump or branch goes; `undefined` if that is not a valid place to jump to. */
  target: Block | undefined;
  /** Where it falls through to. */
  successor: Block | undefined;
  chunk: number;
  /** Defined if it is entered from the host, from another chunk, or by a backward or indirect jump. */
  entry: number | undefined;
  /** Whether anything arrives other than by falling through or by its own jump back to its start. */
  isLabelled: boolean;
}

export interface EntryPoint {
  /** An entry, or the status to end with at once. */
  readonly entry: number;
  /** Fuel to charge first, when the entry is in the middle of a basic block. */
  readonly cost: number;
}

export interface ControlFlow {
  readonly chunks: readonly (readonly Block[])[];
  /** An entry or a status for each item of the program's jump table. */
  readonly jumpTable: Int32Array;
  readonly entryPoints: ReadonlyMap<string, EntryPoint>;
}

/** The program must have no invalid instruction. */
export function analyseFlow(program: Program): ControlFlow {
  const { blocks, jumpTargets, enterable } = findBlocks(program);
  blocks.forEach((block, i) => {
    const last = block.instructions[block.instructions.length - 1];
    block.successor = last.opcode.fallsThrough ? blocks[i + 1] : undefined;
    // Both ways out of a branch must be valid places to jump to.
    block.target = block.successor?.instructions[0].followsGap ? undefined : jumpTargets.get(last.target);
  });
  const chunks = cutIntoChunks(blocks);

  const entryCounts = chunks.map(() => 0);
  const entryOf = (block: Block | undefined): number => {
    if (block === undefined) return STATUS.badJump;
    block.isLabelled = true;
    return (block.entry ??= (block.chunk << ENTRY_BITS) | entryCounts[block.chunk]++);
  };
  for (const block of blocks) {
    const { target, successor } = block;
    if (successor !== undefined && successor.chunk !== block.chunk) entryOf(successor);
    if (target === undefined || target === block) continue;
    if (isAheadInChunk(block, target)) target.isLabelled = true;
    else entryOf(target);
  }
  const jumpTable = Int32Array.from(program.jumpTable, (offset) => entryOf(jumpTargets.get(offset)));
  const entryPoints = new Map<string, EntryPoint>();
  for (const [name, offset] of program.exports) {
    const { block, head } = enterable.get(offset) ?? {};
    entryPoints.set(name, { entry: entryOf(block), cost: head === undefined || head === block ? 0 : head.cost });
  }
  return { chunks, jumpTable, entryPoints };
}

export function isAheadInChunk(from: Block, to: Block): boolean {
  return to.chunk === from.chunk && to.position > from.position;
}

interface Blocks {
  readonly blocks: Block[];
  /** By code offset. */
  readonly jumpTargets: Map<number, Block>;
  /** By code offset: the exported blocks, each with the first piece of its basic block. */
  readonly enterable: Map<number, { block: Block; head: Block }>;
}

function findBlocks(program: Program): Blocks {
  const found: Blocks = { blocks: [], jumpTargets: new Map(), enterable: new Map() };
  const exported = new Set(program.exports.values());
  let position = 0;
  let startsBasicBlock = true;
  let isPastGap = false;
  let block: Block;
  let head: Block;
  decodeCode(program, (instruction) => {
    const { offset } = instruction;
    const isExported = exported.has(offset);
    if (startsBasicBlock || isExported || block.instructions.length === MAX_CHUNK_SIZE) {
      block = emptyBlock(position);
      found.blocks.push(block);
    }
    block.instructions.push(instruction);
    if (startsBasicBlock) head = block;
    isPastGap = instruction.followsGap || (isPastGap && !startsBasicBlock);
    if (startsBasicBlock && !isPastGap) found.jumpTargets.set(offset, block);
    if (isExported && !isPastGap) found.enterable.set(offset, { block, head });
    head.cost++;
    position++;
    startsBasicBlock = instruction.opcode.endsBlock;
  });
  return found;
}

function emptyBlock(position: number): Block {
  return {
    instructions: [],
    position,
    cost: 0,
    target: undefined,
    successor: undefined,
    chunk: 0,
    entry: undefined,
    isLabelled: false,
  };
}

function cutIntoChunks(blocks: readonly Block[]): Block[][] {
  // For the first block of each loop, the position of its last. A jump that links is a call, not a loop.
  const loopEnds = new Map<Block, number>();
  for (const { target, position, instructions } of blocks) {
    const { effect } = instructions[instructions.length - 1].opcode;
    if (target === undefined || (effect.kind === "jump" && effect.links)) continue;
    if (target.position < position && position - target.position < MAX_CHUNK_SIZE) loopEnds.set(target, position);
  }

  const chunks: Block[][] = [[]];
  let chunkStart = 0;
  let loopEnd = -1;
  for (const block of blocks) {
    if (block.position - chunkStart >= (block.position > loopEnd ? CHUNK_SIZE : MAX_CHUNK_SIZE)) {
      chunks.push([]);
      chunkStart = block.position;
    }
    block.chunk = chunks.length - 1;
    chunks[block.chunk].push(block);
    loopEnd = Math.max(loopEnd, loopEnds.get(block) ?? -1);
  }
  return chunks;
}

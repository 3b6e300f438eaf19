import { ENTRY_BITS, LOCALS, REGISTER_COUNT, RETURN_ADDRESS, STATE, STATUS } from "./abi";
import type { Instruction } from "./decode";
import { emitInstruction, emitRestore, emitSave, emitTemplate } from "./emit-instruction";
import { type Block, isAheadInChunk } from "./flow";
import type { MemoryMap } from "./memory-map";
import { findSpans } from "./spans";
import { CONTROL, I32, I64, LOCAL, VOID, type WasmWriter } from "./wasm";

export interface Layout {
  readonly map: MemoryMap;
  /** Where the resolved jump table is in linear memory. */
  readonly jumpTableOffset: number;
  readonly jumpTableLength: number;
}

// The outermost labels of a chunk's function, by nesting level. Those of its blocks follow, last block first.
const LEAVE = 0;
const DISPATCH = 1;
const INDIRECT = 2;

/**
 * Emits a function from an entry to the next entry outside the chunk, or to a status:
 *
 *     load registers
 *     block LEAVE { loop DISPATCH { block INDIRECT {
 *       block B { block A { br_table on `next`, or LEAVE } code of A } code of B
 *     } next = jump table[address]; br DISPATCH } }
 *     save registers; return next
 */
export function emitChunk(out: WasmWriter, layout: Layout, blocks: readonly Block[]): void {
  new ChunkEmitter(out, layout, blocks).emit();
}

class ChunkEmitter {
  private readonly levels = new Map<Block, number>();
  /** The level of the innermost open label. */
  private level = -1;

  constructor(
    private readonly out: WasmWriter,
    private readonly layout: Layout,
    private readonly blocks: readonly Block[],
  ) {}

  emit(): void {
    const { out, blocks } = this;
    out.bytes([2, LOCALS.registers - LOCALS.address, I32.type, LOCALS.count - LOCALS.registers, I64.type]);
    this.moveState(emitRestore);
    this.open(CONTROL.block);
    this.open(CONTROL.loop);
    this.open(CONTROL.block);
    for (const block of blocks.toReversed()) {
      if (block.isLabelled) this.levels.set(block, this.open(CONTROL.block));
    }
    this.dispatch();
    for (const block of blocks) {
      if (block.isLabelled) this.close();
      this.block(block);
    }
    const last = blocks[blocks.length - 1];
    if (last.successor !== undefined) this.jump(last, last.successor);
    this.close();
    this.resolveIndirectJump();
    this.close();
    this.close();
    this.moveState(emitSave);
    out.op(LOCAL.get, LOCALS.next).byte(CONTROL.end);
  }

  private moveState(move: typeof emitSave): void {
    for (let i = 0; i < REGISTER_COUNT; i++) move(this.out, LOCALS.registers + i, STATE.registers + 8 * i);
    move(this.out, LOCALS.fuel, STATE.fuel);
  }

  private dispatch(): void {
    const firstEntry = this.blocks[0].chunk << ENTRY_BITS;
    const depths: number[] = [];
    for (const [{ entry }, level] of this.levels) {
      if (entry !== undefined) depths[entry - firstEntry] = this.level - level;
    }
    this.out.op(LOCAL.get, LOCALS.next).i32(firstEntry).byte(I32.sub).op(CONTROL.brTable, depths.length);
    for (const depth of depths) this.out.unsigned(depth);
    this.out.unsigned(this.level - LEAVE);
  }

  private block(block: Block): void {
    const { instructions } = block;
    const isLoop = block.target === block;
    if (isLoop) this.levels.set(block, this.open(CONTROL.loop));
    if (block.cost > 0) this.charge(block.cost);
    const spans = findSpans(instructions);
    for (let i = 0; i < instructions.length; i++) emitInstruction(this.out, this.layout.map, instructions[i], spans[i]);
    this.endBlock(block, instructions[instructions.length - 1]);
    if (isLoop) this.close();
  }

  private charge(cost: number): void {
    const { out } = this;
    out.op(LOCAL.get, LOCALS.fuel).i64(cost).byte(I64.ltS).op(CONTROL.if, VOID);
    emitSave(out, LOCALS.fuel, STATE.fuel);
    out.i32(STATUS.outOfFuel).byte(CONTROL.return).byte(CONTROL.end);
    out.op(LOCAL.get, LOCALS.fuel).i64(cost).byte(I64.sub).op(LOCAL.set, LOCALS.fuel);
  }

  private endBlock(block: Block, last: Instruction): void {
    const { out } = this;
    const { effect } = last.opcode;
    switch (effect.kind) {
      case "trap":
        this.goTo(STATUS.trapInstruction, LEAVE);
        break;
      case "jump":
        if (effect.links) this.link(last);
        this.jump(block, block.target);
        break;
      case "jump-indirect":
        emitTemplate(out, effect.address, last);
        out.op(LOCAL.set, LOCALS.address);
        if (effect.links) this.link(last);
        this.branchTo(INDIRECT);
        break;
      case "branch":
        // A branch to an invalid place traps even when it is not taken.
        if (block.target === undefined) return this.jump(block, undefined);
        emitTemplate(out, effect.condition, last);
        this.open(CONTROL.if);
        this.jump(block, block.target);
        this.close();
        break;
    }
  }

  private link({ reg0, imm0 }: Instruction): void {
    this.out.i64(imm0).op(LOCAL.set, LOCALS.registers + reg0);
  }

  private jump(from: Block, to: Block | undefined): void {
    if (to === undefined) this.goTo(STATUS.badJump, LEAVE);
    else if (to === from || isAheadInChunk(from, to)) this.branchTo(this.levels.get(to)!);
    else this.goTo(to.entry!, to.chunk === from.chunk ? DISPATCH : LEAVE);
  }

  private resolveIndirectJump(): void {
    const { out, layout } = this;
    // Item i has the address 2 * (i + 1). Rotating makes an odd address too large, and so does subtracting from 0.
    out.op(LOCAL.get, LOCALS.address).i32(2).byte(I32.sub).i32(1).byte(I32.rotr).op(LOCAL.tee, LOCALS.next);
    out.i32(layout.jumpTableLength).byte(I32.ltU).op(CONTROL.if, I32.type);
    out.op(LOCAL.get, LOCALS.next).i32(2).byte(I32.shl).access(I32.load, layout.jumpTableOffset);
    out.byte(CONTROL.else).i32(STATUS.finished).i32(STATUS.badJump);
    out.op(LOCAL.get, LOCALS.address).i32(RETURN_ADDRESS).byte(I32.eq).byte(CONTROL.select);
    out.byte(CONTROL.end).op(LOCAL.set, LOCALS.next);
    this.branchTo(DISPATCH);
  }

  private goTo(next: number, level: number): void {
    this.out.i32(next).op(LOCAL.set, LOCALS.next);
    this.branchTo(level);
  }

  private branchTo(level: number): void {
    this.out.op(CONTROL.br, this.level - level);
  }

  private open(opcode: number): number {
    this.out.op(opcode, VOID);
    return ++this.level;
  }

  private close(): void {
    this.out.byte(CONTROL.end);
    this.level--;
  }
}

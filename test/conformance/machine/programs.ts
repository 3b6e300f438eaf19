import { type Opcode, type OpcodeName, OPCODES } from "../../../plugin/chain/pvm/opcodes";
import {
  assemble,
  type Line,
  REGISTERS,
  RETURN_ADDRESS,
  RO_ADDRESS,
  rwAddress,
  STACK_TOP,
} from "../../chain/pvm/assembler";
import { SYSCALL } from "./observe";
import type { Random } from "./random";

export interface Shape {
  readonly blocks: number;
  /** About one in this many addresses, jump targets and encodings is a bad or unusual one. */
  readonly hazardOdds: number;
}

const PAGE = 4096;
const ofKind = (...kinds: string[]) => OPCODES.filter(({ effect }) => kinds.includes(effect.kind));
const COMPUTATIONS = ofKind("compute");
const ACCESSES = ofKind("load", "store");
const TRANSFERS = ofKind("branch", "jump", "jump-indirect", "fallthrough");

/** A valid program of random instructions that shows its registers and memory to the host now and then, and at its end. */
export function randomProgram(random: Random, shape: Shape): Uint8Array {
  return new Generator(random, shape).assemble();
}

class Generator {
  private readonly sizes;
  private readonly regions;

  constructor(
    private readonly random: Random,
    private readonly shape: Shape,
  ) {
    const roDataSize = random.oneIn(50) ? 0x10001 : random.pick([1, 100, PAGE, PAGE + 1]);
    const rwDataSize = random.pick([200, PAGE, PAGE + 1]);
    const stackSize = random.pick([1, PAGE, 2 * PAGE]);
    this.sizes = { roDataSize, rwDataSize, stackSize };
    const paged = (size: number) => Math.ceil(size / PAGE) * PAGE;
    this.regions = {
      ro: { start: RO_ADDRESS, size: paged(roDataSize) },
      rw: { start: rwAddress(roDataSize), size: paged(rwDataSize) },
      stack: { start: STACK_TOP - paged(stackSize), size: paged(stackSize) },
    };
  }

  assemble(): Uint8Array {
    const { random, shape, sizes } = this;
    const code: Line[] = REGISTERS.map((register) => ["load_imm64", register, this.value()]);
    // With no `fallthrough` before it, this entry is in the middle of a basic block.
    if (!random.oneIn(8)) code.unshift("call:");
    else code.splice(random.below(code.length), 0, "call:");
    code.push(["fallthrough"]);
    for (let block = 0; block < shape.blocks; block++) {
      code.push(`block${block}:`, ...this.steps(), `middle${block}:`, ...this.steps(), ...this.transfer(block));
    }
    code.push(`block${shape.blocks}:`, ...this.checkpoint(), ["load_imm", "ra", RETURN_ADDRESS]);
    code.push(random.oneIn(8) ? ["trap"] : ["jump_indirect", "ra", 0]);
    return assemble({
      ...sizes,
      code,
      verbatim: true,
      exports: ["call"],
      imports: ["first", "second"],
      jumpTable: Array.from({ length: shape.blocks + 1 }, (_, block) => `block${block}`),
      roData: random.bytes(Math.min(sizes.roDataSize, 64)),
      rwData: random.bytes(random.below(64)),
    });
  }

  private steps(): Line[] {
    return Array.from({ length: this.random.below(6) }, () => this.step()).flat();
  }

  private step(): Line[] {
    const { random } = this;
    if (this.isHazard()) return [this.oddlyEncoded(random.pick(COMPUTATIONS))];
    if (random.oneIn(4)) return this.accesses();
    if (random.oneIn(25)) return this.syscall();
    if (random.oneIn(8)) return [["load_imm64", this.register(), this.value()]];
    return [this.instruction(random.pick(COMPUTATIONS))];
  }

  /** Several accesses through one base register, which one of them may well overwrite. */
  private accesses(): Line[] {
    const { random } = this;
    const register = this.register();
    const isWritten = !random.oneIn(3);
    const near = this.address(isWritten);
    const base = random.oneIn(4) ? this.value() : BigInt(near + random.between(-200, 200));
    const lines: Line[] = [["load_imm64", register, base]];
    for (let left = random.between(1, 4); left > 0; left--) {
      const opcode = random.pick(ACCESSES.filter(({ effect }) => isWritten || effect.kind === "load"));
      const address = BigInt(random.oneIn(6) ? this.address(isWritten) : near + random.below(9));
      const isIndirect = opcode.name.includes("indirect");
      const other = this.isHazard() ? register : random.pick(REGISTERS.filter((name) => name !== register));
      const where = isIndirect ? [register, address - base] : [address];
      const operands = opcode.name.startsWith("store_imm") ? [...where, this.value()] : [other, ...where];
      lines.push([opcode.name as OpcodeName, ...operands]);
      if (random.oneIn(40)) lines.push(["ecalli", SYSCALL.digestMemory]);
    }
    return lines;
  }

  private address(isWritten: boolean): number {
    const { random } = this;
    const { ro, rw, stack } = this.regions;
    if (this.isHazard()) {
      const { start, size } = random.pick([ro, rw, stack]);
      return random.pick([start, start + size, 0, RETURN_ADDRESS]) + random.between(-12, 4);
    }
    const { start, size } = random.pick(isWritten ? [rw, stack] : [ro, rw, stack]);
    return start + random.pick([0, size - 16, random.below(48), Math.min(PAGE - 8, size - 16)]);
  }

  private syscall(): Line[] {
    const { random } = this;
    if (random.oneIn(3)) return this.checkpoint();
    if (this.isHazard()) return [["ecalli", random.pick([SYSCALL.stop, -1, 0x7fffffff])]];
    return [
      ["load_imm", "a0", this.address(false) + random.pick([0, 0, -1, 16])],
      ["load_imm", "a1", random.pick([0, 1, 16, 17, PAGE, PAGE + 1])],
      ["ecalli", random.pick([SYSCALL.read, SYSCALL.write, SYSCALL.zero, SYSCALL.halveFuel, 99])],
    ];
  }

  private checkpoint(): Line[] {
    const stores = REGISTERS.map((register, i): Line => ["store_u64", register, this.regions.rw.start + 80 + 8 * i]);
    return [...stores, ["ecalli", SYSCALL.digestMemory]];
  }

  private transfer(from: number): Line[] {
    const { random, shape } = this;
    const distance = random.oneIn(8) ? -random.below(3) : random.between(1, 3);
    const to = random.oneIn(30) ? random.below(shape.blocks) : Math.max(0, Math.min(from + distance, shape.blocks));
    return [...(to <= from ? this.loopExit(from) : []), ...this.jump(from, to)];
  }

  /** Skips every other backward jump or so, which lets most programs get to their end. */
  private loopExit(from: number): Line[] {
    const [register, counter] = [this.register(), this.regions.rw.start + 192];
    return [
      ["load_u8", register, counter],
      ["add_imm_64", register, register, 91],
      ["store_u8", register, counter],
      ["branch_less_unsigned_imm", register, 240, `block${from + 1}`],
    ];
  }

  private jump(from: number, to: number): Line[] {
    const { random, shape } = this;
    const opcode = random.pick(TRANSFERS);
    if (this.isHazard() && random.oneIn(2)) return [this.oddlyEncoded(opcode)];
    if (opcode.effect.kind !== "jump-indirect") {
      const target = this.isHazard() ? random.pick([`middle${from}`, random.between(-9, 9), 1e6]) : `block${to}`;
      return [this.instruction(opcode, target)];
    }
    const address = this.isHazard() ? random.pick([0, 1, 3, 2 * shape.blocks + 4, RETURN_ADDRESS]) : 2 * (to + 1);
    const [register, base] = [this.register(), this.value()];
    const offset = BigInt(address) - base;
    return [
      ["load_imm64", register, base],
      opcode.effect.links
        ? ["load_imm_and_jump_indirect", this.register(), register, this.value(), offset]
        : ["jump_indirect", register, offset],
    ];
  }

  private instruction({ name, format }: Opcode, target: string | number = 0): Line {
    const operands = [...format].map((kind) => (kind === "r" ? this.register() : kind === "o" ? target : this.value()));
    return [name as OpcodeName, ...operands];
  }

  /** Operands that are cut short, padded, or name registers past the last. */
  private oddlyEncoded({ code }: Opcode): Line {
    const length = this.random.oneIn(4) ? this.random.between(23, 25) : this.random.below(12);
    return Uint8Array.of(code, ...this.random.bytes(length));
  }

  /** Mostly values at and around the edges of 8, 16, 32 and 64 bits, and of the shift amounts. */
  private value(): bigint {
    const { random } = this;
    if (random.oneIn(3)) return random.bytes(8).readBigInt64LE() >> BigInt(random.pick([0, 0, 32, 56]));
    const edge = 1n << BigInt(random.pick([0, 0, 5, 6, 7, 8, 15, 16, 31, 32, 63]));
    return (random.oneIn(2) ? edge : -edge) + BigInt(random.between(-1, 1));
  }

  private register() {
    return this.random.pick(REGISTERS);
  }

  private isHazard(): boolean {
    return this.random.oneIn(this.shape.hazardOdds);
  }
}

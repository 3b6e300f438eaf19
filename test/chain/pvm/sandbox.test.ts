import { expect } from "chai";

import type { Machine } from "../../../plugin/chain/pvm";
import { type Line, RETURN, RETURN_ADDRESS, RO_ADDRESS, rwAddress, STACK_TOP } from "./assembler";
import { compile, FUEL, inSyscall, REPORT } from "./harness";

const RW_ADDRESS = rwAddress(1);
const DATA = { roData: Uint8Array.of(1, 2, 3, 4), rwData: Uint8Array.of(5, 6, 7, 8) };
const inMachine = (check: (machine: Machine) => void) => inSyscall({ ...DATA, code: [] }, check);

describe("A PolkaVM run", () => {
  it("starts with the return address and the stack's top in their registers", () => {
    const code: Line[] = [
      ["move_reg", "a0", "ra"],
      ["move_reg", "a1", "sp"],
    ];
    const values = inSyscall({ code }, (machine) => [machine.arg64(0), machine.arg64(1), machine.arg64(2)]);
    expect(values).to.deep.equal([BigInt(RETURN_ADDRESS), BigInt(STACK_TOP), 0n]);
  });

  it("sees nothing of earlier runs, of the same program or another", () => {
    const other = compile({ roData: Buffer.alloc(9000, 0xee), stackSize: 0x8000, code: [REPORT] });
    const program = compile({ ...DATA, code: [REPORT, ["load_imm", "a3", 9], REPORT] });
    const places = [RO_ADDRESS, RO_ADDRESS + 4092, RW_ADDRESS, RW_ADDRESS + 4092, STACK_TOP - 4096, STACK_TOP - 4];
    const seen: unknown[] = [];
    const scribble = (_: number, machine: Machine) => {
      seen.push([machine.arg(3), ...places.map((address) => machine.readU32(address))]);
      for (const address of places) machine.writeU32(address, 0xffffffff);
      return true;
    };
    for (const executable of [program, program, other, program]) {
      seen.length = 0;
      executable.run("call", FUEL, { syscall: scribble });
      if (executable === program) expect(seen[0]).to.deep.equal([0, 0x04030201, 0, 0x08070605, 0, 0, 0]);
    }
  });

  it("nests 26 deep, each with its own memory, registers and fuel", () => {
    const program = compile({
      code: [
        ["ecalli", 0],
        ["store_indirect_u64", "a0", "sp", -8],
        ["move_reg", "s0", "a0"],
        ["ecalli", 1],
        ["load_indirect_u64", "a0", "sp", -8],
        ["move_reg", "a1", "s0"],
        ["ecalli", 2],
        RETURN,
      ],
    });
    const returned: number[][] = [];
    const enter = (depth: number) => {
      const syscall = (index: number, machine: Machine) => {
        if (index === 0) machine.setResult(depth);
        if (index === 1 && depth < 26) enter(depth + 1);
        if (index === 2) returned.unshift([machine.arg(0), machine.arg(1), machine.fuel]);
        return true;
      };
      program.run("call", 8 + depth, { syscall });
    };
    enter(1);
    expect(returned).to.deep.equal(Array.from({ length: 26 }, (_, i) => [i + 1, i + 1, i + 1]));
  });

  it("lets the host's exception through, and can run again", () => {
    const program = compile({ code: [REPORT, RETURN] });
    const fail = () => expect.fail("from the host");
    expect(() => program.run("call", FUEL, { syscall: fail })).to.throw("from the host");
    expect(program.run("call", FUEL, { syscall: () => true }).kind).to.equal("finished");
  });

  describe("in a syscall", () => {
    it("gives the import index and the arguments, unsigned", () => {
      const seen: unknown[] = [];
      const program = compile({
        code: [
          ["load_imm64", "a5", 0x80000001fffffffen],
          ["ecalli", -2],
        ],
      });
      program.run("call", FUEL, { syscall: (i, m) => seen.push(i, m.arg(5), m.argHigh(5), m.arg64(5)) > 0 });
      expect(seen).to.deep.equal([0xfffffffe, 0xfffffffe, 0x80000001, 0x80000001fffffffen]);
    });

    it("takes a result as a number or a bigint, and leaves a0 alone without one", () => {
      const results = [2 ** 53 - 1, 0xffffffff, 2n ** 64n - 1n, undefined, undefined];
      const seen: bigint[] = [];
      const syscall = (_: number, machine: Machine) => {
        const result = results[seen.push(machine.arg64(0)) - 1];
        if (result !== undefined) machine.setResult(result);
        return true;
      };
      compile({ code: results.map(() => REPORT) }).run("call", FUEL, { syscall });
      expect(seen).to.deep.equal([0n, 2n ** 53n - 1n, 0xffffffffn, 2n ** 64n - 1n, 2n ** 64n - 1n]);
    });

    it("lets the host take fuel, and stop", () => {
      const program = compile({ code: [REPORT, ["fallthrough"], RETURN] });
      const leaving = (fuel: number, goesOn: boolean) =>
        program.run("call", FUEL, { syscall: (_, machine) => ((machine.fuel = fuel), goesOn) });
      expect(leaving(5, true)).to.deep.equal({ kind: "finished", fuel: 4 });
      expect(leaving(0, true)).to.deep.equal({ kind: "out-of-fuel", fuel: 0 });
      expect(leaving(5, false)).to.deep.equal({ kind: "stopped", fuel: 5 });
    });

    it("reads, writes and zeroes memory, and a read is a copy", () => {
      inMachine((machine) => {
        const before = machine.read(RW_ADDRESS, 4)!;
        expect(machine.write(RW_ADDRESS, Uint8Array.of(9))).to.equal(true);
        expect(machine.zero(RW_ADDRESS + 2, 1)).to.equal(true);
        expect([...machine.view(RW_ADDRESS, 4)!]).to.deep.equal([9, 6, 0, 8]);
        expect([...before]).to.deep.equal([5, 6, 7, 8]);
      });
    });

    it("refuses what the guest could not access, and changes nothing", () => {
      inMachine((machine) => {
        for (const address of [0, RO_ADDRESS, RW_ADDRESS - 1, RW_ADDRESS + 4093, STACK_TOP - 3, 0xffffffff]) {
          const results = [machine.write(address, DATA.roData), machine.writeU32(address, 1), machine.zero(address, 4)];
          expect(results).to.deep.equal([false, false, false]);
          if (address !== RO_ADDRESS) expect(machine.read(address, 4) ?? machine.readU32(address)).to.equal(undefined);
        }
        expect(machine.read(RW_ADDRESS, 0xffffffff)).to.equal(undefined);
        expect([machine.readU32(RO_ADDRESS), machine.readU32(STACK_TOP - 4)]).to.deep.equal([0x04030201, 0]);
      });
    });

    it("allows an empty range at any address", () => {
      inMachine((machine) => {
        expect(machine.read(0, 0)).to.have.length(0);
        expect([machine.write(0, new Uint8Array()), machine.zero(0xffffffff, 0)]).to.deep.equal([true, true]);
      });
    });
  });
});

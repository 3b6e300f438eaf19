import { expect } from "chai";

import { describeTrap, type Trap } from "../../../plugin/chain/pvm";
import { type Line, RETURN, RO_ADDRESS, rwAddress, STACK_TOP } from "./assembler";
import { endOf, REPORT, run } from "./harness";

const SIZE = 0x2000;
// Each rounds up to two pages.
const SIZES = { roDataSize: 0x1001, rwDataSize: 0x1001, stackSize: 0x1001 };
const RW_ADDRESS = rwAddress(SIZE);
const STACK_BOTTOM = STACK_TOP - SIZE;
const REGIONS = { "read-only data": RO_ADDRESS, "read-write data": RW_ADDRESS, "the stack": STACK_BOTTOM };

const endWith = (...code: Line[]) => endOf({ ...SIZES, code: [...code, RETURN] });

/** How an 8-byte access ends, which must be the same for a constant address and for one in a register. */
function access(kind: "load" | "store", address: number) {
  const end = endWith([`${kind}_u64`, "a0", address]);
  expect(endWith(["load_imm", "s0", address - 8], [`${kind}_indirect_u64`, "a0", "s0", 8])).to.deep.equal(end);
  return end;
}

describe("PolkaVM memory", () => {
  for (const [name, start] of Object.entries(REGIONS)) {
    const end = start + SIZE;
    for (const kind of start === RO_ADDRESS ? (["load"] as const) : (["load", "store"] as const)) {
      it(`lets a ${kind} reach all of ${name}, across pages too, and not a byte more`, () => {
        for (const address of [start, start + 0xffd, end - 8]) expect(access(kind, address)).to.equal("finished");
        const below = start === STACK_BOTTOM ? "stack-overflow" : "unmapped";
        expect(access(kind, start - 1)).to.deep.equal({ cause: below, address: start - 1 });
        expect(access(kind, end - 7)).to.deep.equal({ cause: "unmapped", address: end });
      });
    }
  }

  it("refuses a store to read-only data", () => {
    expect(access("store", RO_ADDRESS + 8)).to.deep.equal({ cause: "read-only", address: RO_ADDRESS + 8 });
  });

  it("refuses addresses far from any region, and those that wrap round", () => {
    for (const address of [0, 0x400000, 0x7ffffffc, 0xfffffffc]) {
      expect(access("load", address)).to.deep.equal({ cause: "unmapped", address });
    }
  });

  it("has nothing to access in a program that declares no memory", () => {
    const code: Line[] = [["store_indirect_u8", "a0", "sp", -1], RETURN];
    expect(endOf({ code, stackSize: 0, rwDataSize: 0 })).to.include({ cause: "stack-overflow" });
  });

  it("names endless recursion a stack overflow", () => {
    const push: Line[] = [
      ["add_imm_64", "sp", "sp", -16],
      ["store_indirect_u64", "ra", "sp", 0],
    ];
    const trap = endWith("again:", ...push, ["jump", "again"]) as Trap;
    expect(describeTrap(trap)).to.equal("it overflowed its stack");
  });

  describe("with several accesses through one register", () => {
    const base = (address: number): Line => ["load_imm", "s0", address];
    const load = (offset: number): Line => ["load_indirect_u8", "a0", "s0", offset];

    it("checks each of them", () => {
      expect(endWith(base(RW_ADDRESS), load(0), load(SIZE - 1))).to.equal("finished");
      expect(endWith(base(RW_ADDRESS), load(0), load(SIZE))).to.include({ address: RW_ADDRESS + SIZE });
      expect(endWith(base(RW_ADDRESS), load(0), load(-1))).to.include({ address: RW_ADDRESS - 1 });
      expect(endWith(base(RO_ADDRESS), load(0), ["store_indirect_u8", "a0", "s0", 1])).to.include({
        cause: "read-only",
      });
    });

    it("lets them reach different regions", () => {
      expect(endWith(base(RO_ADDRESS), load(0), load(RW_ADDRESS - RO_ADDRESS))).to.equal("finished");
    });

    it("checks again once the register has changed", () => {
      const overwrite: Line = ["load_indirect_u8", "s0", "s0", 0];
      expect(endWith(base(RW_ADDRESS), overwrite, load(1))).to.deep.equal({ cause: "unmapped", address: 1 });
    });

    it("makes the syscalls that come before a fault", () => {
      const { exit, reports } = run({ ...SIZES, code: [base(RW_ADDRESS), load(0), REPORT, load(-1)] });
      expect(reports).to.have.length(1);
      expect(exit).to.have.deep.property("trap", { cause: "unmapped", address: RW_ADDRESS - 1 });
    });
  });
});

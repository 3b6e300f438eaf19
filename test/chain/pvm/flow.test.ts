import { expect } from "chai";

import { type Line, RETURN, RETURN_ADDRESS } from "./assembler";
import { endOf, FUEL, REPORT, run } from "./harness";

const INCREMENT: Line = ["add_imm_64", "a0", "a0", 1];
const BAD_JUMP = { cause: "bad-jump" };
const times = (count: number, ...lines: Line[]) => Array.from({ length: count }, () => lines).flat();

describe("PolkaVM control flow", () => {
  describe("jumps", () => {
    // With `verbatim`, "middle" does not start a basic block.
    const landing: Line[] = ["start:", INCREMENT, "middle:", RETURN];
    const jumpWith = (...code: Line[]) =>
      endOf({ code: [...code, ...landing], jumpTable: ["start", "middle", 5000], verbatim: true });

    it("trap unless they land on the start of a basic block", () => {
      expect(jumpWith(["jump", "start"])).to.equal("finished");
      for (const target of ["middle", 1, -1, 5000]) expect(jumpWith(["jump", target])).to.deep.equal(BAD_JUMP);
      expect(jumpWith(["load_imm_and_jump", "a0", 0, "middle"])).to.deep.equal(BAD_JUMP);
    });

    it("trap on a branch to a bad place even when it is not taken", () => {
      expect(jumpWith(["branch_eq_imm", "a0", 1, "start"])).to.equal("finished");
      expect(jumpWith(["branch_eq_imm", "a0", 1, "middle"])).to.deep.equal(BAD_JUMP);
    });

    it("trap on an indirect address that is zero, odd, past the table, or names a bad item", () => {
      expect(jumpWith(["jump_indirect", "a0", 2])).to.equal("finished");
      for (const address of [0, 1, 3, 4, 6, 8, 0x80000002, RETURN_ADDRESS + 2]) {
        expect(jumpWith(["jump_indirect", "a0", address]), `address ${address}`).to.deep.equal(BAD_JUMP);
      }
    });

    it("cannot land after more than 24 bytes of operands", () => {
      const after = (length: number) => endOf({ code: [["jump", "end"], new Uint8Array(1 + length), "end:", RETURN] });
      expect(after(24)).to.equal("finished");
      expect(after(25)).to.deep.equal(BAD_JUMP);
    });

    it("keep registers and fuel across a loop and a call that span many functions", () => {
      const code: Line[] = [
        ["load_imm", "s0", 3],
        "loop:",
        ...times(4000, INCREMENT, ["fallthrough"]),
        ["load_imm_and_jump", "t0", "back", "double"],
        "back:",
        ["add_imm_64", "s0", "s0", -1],
        ["branch_not_eq_imm", "s0", 0, "loop"],
        REPORT,
        RETURN,
        ...times(4000, ["trap"]),
        "double:",
        ["add_64", "a0", "a0", "a0"],
        ["jump_indirect", "t0", 0],
      ];
      const fuel = FUEL - 2 - 3 * (8000 + 5) - 2;
      expect(run({ code })).to.deep.equal({ exit: { kind: "finished", fuel }, reports: [56_000n] });
    });
  });

  describe("fuel", () => {
    const code: Line[] = [INCREMENT, REPORT, ["fallthrough"], INCREMENT, REPORT, INCREMENT, RETURN];

    it("is one for each instruction, and may be used to the last", () => {
      expect(run({ code }, 7)).to.deep.equal({ exit: { kind: "finished", fuel: 0 }, reports: [1n, 2n] });
    });

    it("is not spent on a block that cannot be paid for in full", () => {
      expect(run({ code }, 6)).to.deep.equal({ exit: { kind: "out-of-fuel", fuel: 3 }, reports: [1n] });
      expect(run({ code }, 0)).to.deep.equal({ exit: { kind: "out-of-fuel", fuel: 0 }, reports: [] });
    });

    it("is spent on a whole block that traps early", () => {
      expect(run({ code: [["load_u8", "a0", 0], INCREMENT, RETURN] }, 10).exit).to.include({ kind: "trap", fuel: 7 });
    });

    it("is spent on a whole block that is entered in its middle", () => {
      const source = { code: [INCREMENT, "call:", INCREMENT, REPORT, RETURN] as Line[], verbatim: true };
      expect(run(source, 4)).to.deep.equal({ exit: { kind: "finished", fuel: 0 }, reports: [1n] });
      expect(run(source, 3)).to.deep.equal({ exit: { kind: "out-of-fuel", fuel: 3 }, reports: [] });
    });

    it("is charged once for a very long block", () => {
      const source = { code: [REPORT, ...times(7000, INCREMENT), REPORT, RETURN] };
      expect(run(source, 7003)).to.deep.equal({ exit: { kind: "finished", fuel: 0 }, reports: [0n, 7000n] });
      expect(run(source, 7002).reports).to.deep.equal([]);
    });

    it("ends an endless loop", () => {
      const { exit } = run({ code: ["loop:", INCREMENT, INCREMENT, ["jump", "loop"]] });
      expect(exit).to.deep.equal({ kind: "out-of-fuel", fuel: FUEL % 3 });
    });

    it("stays exact up to 2^53", () => {
      expect(run({ code }, Number.MAX_SAFE_INTEGER).exit.fuel).to.equal(Number.MAX_SAFE_INTEGER - 7);
    });
  });
});

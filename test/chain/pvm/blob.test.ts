import { expect } from "chai";

import {
  blobLength,
  compileProgram,
  estimateMemory,
  hasProgramMagic,
  InvalidProgramError,
  parseProgram,
  surveyCode,
} from "../../../plugin/chain/pvm";
import { assemble, type Line, RETURN, type Source } from "./assembler";
import { compile } from "./harness";

const SOURCE: Source = {
  code: ["deploy:", RETURN, "call:", ["ecalli", "caller"], ["ecalli", "seal_return"], ["load_imm", "a0", "call"]],
  roData: Uint8Array.of(1, 2, 3),
  rwData: Uint8Array.of(4),
  rwDataSize: 70_000,
  stackSize: 32_768,
};

function withLengthFixed(bytes: Uint8Array): Uint8Array {
  const blob = Buffer.from(bytes);
  blob.writeBigUInt64LE(BigInt(blob.length), 5);
  return blob;
}

const survey = (...code: Line[]) => surveyCode(parseProgram(assemble({ code, verbatim: true })));

describe("A PolkaVM blob", () => {
  const blob = assemble(SOURCE);

  it("gives up its sizes, data, imports, exports and jump table", () => {
    const program = parseProgram(blob);
    expect(program).to.include({ instructionSet: "ReviveV1", roDataSize: 3, rwDataSize: 70_000, stackSize: 32_768 });
    expect([...program.roData, ...program.rwData]).to.deep.equal([1, 2, 3, 4]);
    expect(program.imports).to.deep.equal(["caller", "seal_return"]);
    expect(Object.fromEntries(program.exports)).to.deep.equal({ deploy: 0, call: 2 });
    expect([...program.jumpTable]).to.deep.equal([2]);
  });

  it("can be told from EVM code, and from the constructor arguments after it", () => {
    expect([hasProgramMagic(blob), hasProgramMagic(Buffer.from("60806040", "hex"))]).to.deep.equal([true, false]);
    expect(blobLength(Buffer.concat([blob, Buffer.alloc(32)]))).to.equal(blob.length);
    expect(blobLength(blob.subarray(0, 12))).to.equal(undefined);
  });

  it("may carry optional sections", () => {
    const extended = withLengthFixed(Uint8Array.of(...blob.subarray(0, -1), 128, 1, 7, 200, 0, 0));
    expect([...parseProgram(extended).code]).to.deep.equal([...parseProgram(blob).code]);
  });

  const malformed: Record<string, Uint8Array> = {
    "magic bytes": Buffer.from("60806040", "hex"),
    "version, 4,": assemble({ ...SOURCE, version: 4 }),
    "header declares": Uint8Array.of(...blob, 0),
    "section 7": withLengthFixed(Uint8Array.of(...blob.subarray(0, -1), 7, 0, 0)),
    "no code section": withLengthFixed(Uint8Array.of(...blob.subarray(0, 13), 0)),
    "read-only data is longer": assemble({ ...SOURCE, roDataSize: 2 }),
    "read-write data is longer": assemble({ ...SOURCE, rwDataSize: 0 }),
    "bitmask marks bytes past": Uint8Array.of(...blob.subarray(0, -2), 0xff, 0),
  };
  for (const [reason, bytes] of Object.entries(malformed)) {
    it(`is refused with the reason "${reason}"`, () => {
      expect(() => parseProgram(bytes)).to.throw(InvalidProgramError, reason);
    });
  }

  it("is refused wherever it is cut short", () => {
    for (let length = 0; length < blob.length; length++) {
      const start = blob.subarray(0, length);
      expect(() => parseProgram(length < 13 ? start : withLengthFixed(start))).to.throw(InvalidProgramError);
    }
  });

  describe("when surveyed", () => {
    it("counts instructions and basic blocks, which a syscall does not end", () => {
      expect(survey(["fallthrough"], ["ecalli", 0], ["ecalli", -1], RETURN)).to.deep.equal({
        instructionCount: 4,
        basicBlockCount: 2,
        largestBasicBlock: 3,
        invalidOffset: undefined,
        maxEcalliOffset: 2,
      });
    });

    it("finds an undefined opcode, a gap, running off the end, and empty code", () => {
      const sbrk = Uint8Array.of(101, 0);
      const padded = Uint8Array.of(51, ...new Uint8Array(25));
      expect(survey(["trap"], sbrk, ["trap"]).invalidOffset).to.equal(1);
      expect(survey(padded, ["trap"]).invalidOffset).to.equal(25);
      expect(survey(["fallthrough"]).invalidOffset).to.equal(1);
      expect(survey().invalidOffset).to.equal(0);
    });

    it("estimates memory in whole pages, with the interpreter's cache capped", () => {
      const program = parseProgram(blob);
      const estimate = (maxCacheBytes: number) =>
        estimateMemory(program, surveyCode(program), { cacheEntryBytes: 20, maxCacheBytes });
      const offsets = 4 * (program.code.length + 1);
      const baseline = blob.length - 4 + (1 + 18 + 8) * 4096;
      expect(estimate(1000)).to.deep.equal({ baseline, purgeable: 7 * 20 + offsets });
      expect(estimate(100).purgeable).to.equal(100 + offsets);
    });
  });

  describe("when compiled", () => {
    const refused: Record<string, Source> = {
      "instruction set is JamV1": { ...SOURCE, version: 3 },
      "invalid instruction at code offset 1": { code: [["fallthrough"]], verbatim: true },
      "bytes of memory": { ...SOURCE, rwDataSize: 2 ** 30 },
      "do not fit in the address space": { ...SOURCE, stackSize: 2 ** 32 - 1 },
    };
    for (const [reason, source] of Object.entries(refused)) {
      it(`is refused with the reason "${reason}"`, () => {
        expect(() => compile(source)).to.throw(InvalidProgramError, reason);
      });
    }

    it("runs the export that is asked for, and names one that is missing", () => {
      const executable = compileProgram(parseProgram(blob));
      const host = { syscall: () => false };
      expect(executable.run("deploy", 10, host).kind).to.equal("finished");
      expect(executable.run("call", 10, host).kind).to.equal("stopped");
      expect(() => executable.run("main", 10, host)).to.throw(InvalidProgramError, '"main"');
    });

    it("still runs after larger programs have pushed its translation out", () => {
      const executable = compileProgram(parseProgram(blob));
      const large = assemble({ code: [RETURN], roData: new Uint8Array(1024 * 1024) });
      const host = { syscall: () => false };
      const before = executable.run("call", 10, host);
      for (let i = 0; i < 9; i++) compileProgram(parseProgram(large)).run("call", 10, host);
      expect(executable.run("call", 10, host)).to.deep.equal(before);
    });
  });
});

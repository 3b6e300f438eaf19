import { expect } from "chai";

import { fromHex } from "../../../plugin/chain/bytes";
import { validateCode } from "../../../plugin/chain/revive";
import type { Line } from "../pvm/assembler";
import { palletErrorOf } from "./chain";
import { program, storeSlot, syscall } from "./programs";

describe("validateCode", () => {
  it("returns a valid blob's program", () => {
    expect(validateCode(program(storeSlot())).imports).to.deep.equal(["set_storage_or_clear"]);
  });

  const sized = (source: object) => program([], undefined, source);

  // prettier-ignore
  const cases: [string, () => Uint8Array, string, RegExp][] = [
    ["EVM bytecode", () => fromHex("0x6080604052"), "CodeRejected", /EVM bytecode.*resolc/],
    ["no code", () => new Uint8Array(), "CodeRejected", /abstract contract/],
    ["an unlinked object", () => fromHex("0x7f454c4602"), "CodeRejected", /libraries are linked/],
    ["a blob that is cut short", () => program([]).subarray(0, 40), "CodeRejected", /corrupt/],
    ["another instruction set", () => sized({ version: 2 }), "CodeRejected", /Latest64/],
    ["an unknown import", () => program(syscall("weight_to_fee")), "CodeRejected", /"weight_to_fee"/],
    ["an undefined opcode", () => program([Uint8Array.of(255)]), "InvalidInstruction", /code offset \d+/],
    ["a long basic block", () => program(Array<Line>(1000).fill(["load_imm", "a0", 1])), "BasicBlockTooLarge", /1,001 instructions.*limit is 1,000/],
    ["a large heap", () => sized({ rwDataSize: 2 ** 21 }), "StaticMemoryTooLarge", /limit is 1,572,864.*resolc\.settings\.memoryConfig/],
    ["a large blob", () => Buffer.concat([program([])], 2 ** 20 + 1), "BlobTooLarge", /1,048,577 bytes.*limit is 1,048,576/],
  ];
  for (const [problem, blob, name, detail] of cases) {
    it(`refuses ${problem}`, () => {
      const error = palletErrorOf(() => validateCode(blob()));
      expect(error.error).to.equal(name);
      expect(error.detail).to.match(detail);
    });
  }
});

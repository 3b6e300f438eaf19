import { rejects } from "node:assert/strict";

import { expect } from "chai";
import { parseAbi, parseAbiParameters } from "viem";

import { findMethod, parseArguments } from "../../../plugin/client/operations/abi-arguments";

const parse = (types: string, ...words: string[]) => parseArguments("f", parseAbiParameters(types), words);

describe("a method's arguments on the command line", () => {
  it("are read exactly", async () => {
    const big = 2n ** 200n;
    expect(
      await parse("uint256, int8, uint256, bool, string", `${big}`, "-128", "1.5 THE", "TRUE", " 0x1 "),
    ).to.deep.equal([big, -128n, 15n * 10n ** 17n, true, " 0x1 "]);
    expect(await parse("(uint256 a, bytes2[] b)[2]", `[{ "b": ["0x0102"], "a": "${big}" }, [1, []]]`)).to.deep.equal([
      [
        [big, ["0x0102"]],
        [1n, []],
      ],
    ]);
  });

  const REFUSALS: [string, string, RegExp][] = [
    ["uint8", "256", /within that type's range/],
    ["uint8", "-1", /within that type's range/],
    ["uint256", "1.5", /a whole number/],
    ["uint256", "", /a whole number/],
    ["uint256[]", "[12345678901234567890]", /in quotes if it is large/],
    ["uint256[2]", "[1]", /a JSON list of 2/],
    ["uint256[]", "1, 2", /must be JSON/],
    ["(uint8 a, uint8 b)", '{ "a": 1, "c": 2 }', /a JSON object or list of a, b/],
    ["address", "0xF39fd6e51aad88f6f4ce6ab8827279cfffb92266", /valid checksum/],
    ["bytes", "0x123", /an even number/],
    ["bool", "1", /true or false/],
  ];
  for (const [type, word, message] of REFUSALS) {
    it(`refuse ${JSON.stringify(word)} as ${type}`, () => rejects(parse(type, word), { message }));
  }

  it("tell overloads apart by their number, or else ask for a signature", () => {
    const abi = parseAbi(["function f(uint8)", "function f(bool)", "function f()"]);
    expect([findMethod(abi, "f", 0), findMethod(abi, "f(bool)", 1)]).to.deep.equal([abi[2], abi[1]]);
    expect(() => findMethod(abi, "f", 1)).to.throw("f(uint8), f(bool), f()");
  });
});

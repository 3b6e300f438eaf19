import { expect } from "chai";

import { fingerprint, linkedLibraries, withStableObjectNames } from "../../plugin/compiler/yul";

const program = (code, metadata = "aa") => `object "A" {\n code { ${code} }\n data ".metadata" hex"${metadata}"\n}`;

describe("Yul", () => {
  describe("fingerprint", () => {
    it("ignores AST ids, layout and source metadata", () => {
      const one = program(`setimmutable(_1, "7", fun_f_12()) sstore(0, loadimmutable("7"))`, "aa");
      const other = program(`setimmutable(_3, "19", fun_f_40())\n   sstore(0,loadimmutable("19"))`, "bb");
      expect(fingerprint(one)).to.equal(fingerprint(other));
    });

    const different = {
      "a number": ["sstore(0, 1)", "sstore(0, 2)"],
      "which variable is used": ["sstore(_1, _2) pop(_1)", "sstore(_1, _2) pop(_2)"],
      "which immutable is read": [
        `add(loadimmutable("1"), loadimmutable("1"))`,
        `add(loadimmutable("1"), loadimmutable("2"))`,
      ],
      "text that looks like a numbered name": [`mstore(0, "level_1")`, `mstore(0, "level_2")`],
      "text that looks like an immutable's id": [`mstore(0, "7")`, `mstore(0, "8")`],
      "spaces in text": [`mstore(0, "a b")`, `mstore(0, "a  b")`],
      "a library": [`pop(linkersymbol("L_1.sol:L"))`, `pop(linkersymbol("L_2.sol:L"))`],
    };
    for (const [what, [one, other]] of Object.entries(different)) {
      it(`changes with ${what}`, () => expect(fingerprint(program(one))).not.to.equal(fingerprint(program(other))));
    }
  });

  describe("withStableObjectNames", () => {
    const analysis = (id, file = "C.sol") => ({
      sources: { [file]: { id: 0, ast: { nodes: [{ nodeType: "ContractDefinition", name: "C", id }] } } },
    });
    const stable = (id, file?) =>
      withStableObjectNames(`object "C_${id}" { code { datasize("C_${id}_deployed") } }`, analysis(id, file) as never);

    it("names a contract by its file, whatever its AST id", () => {
      expect(stable(5)).to.equal(stable(812));
      expect(stable(5)).not.to.equal(stable(5, "Other.sol"));
    });

    it("drops comments, but not text that resembles one", () => {
      const yul = `/// @src 0:1:2 "a"\nmstore(/** @src 0:3:4 "x */ \\" y" */ 0, "https:///** a */")`;
      expect(withStableObjectNames(yul, {})).to.equal(`\nmstore( 0, "https:///** a */")`);
    });
  });

  it("lists each linked library once, with its name unescaped", () => {
    const yul = String.raw`linkersymbol("b.sol:B") linkersymbol("caf\xc3\xa9 100%.sol:A") linkersymbol("b.sol:B")`;
    expect(linkedLibraries(yul)).to.deep.equal(["b.sol:B", "café 100%.sol:A"]);
  });
});

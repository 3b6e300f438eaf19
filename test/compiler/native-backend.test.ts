import { expect } from "chai";

import { compileStandardJson, nativeCompiler } from "../../plugin/compiler";
import { nativeSolc } from "../hardhat/compile/stand-ins";
import { Project, solidity } from "../support/project";

/** Answers in the shape that resolc 1.3.0 gives to code it could not link, and logs which files each job selects. */
const RESOLC = `#!/usr/bin/env node
  if (process.argv[2] === "--version") return console.log("revive compiler version 1.3.0+commit.0");
  const fs = require("node:fs");
  const files = Object.keys(JSON.parse(fs.readFileSync(0, "utf8")).settings.outputSelection);
  fs.appendFileSync(__dirname + "/jobs.log", files + "\\n");
  const code = (object, missingLibraries) => ({ evm: { bytecode: { object } }, missingLibraries, factoryDependencies: {} });
  console.log(JSON.stringify({
    contracts: {
      "L.sol": { L: code("50564d00", []) },
      "Child.sol": { Child: code("7f454c46", ["L.sol:L"]) },
      "Parent.sol": { Parent: code("7f454c46", []) },
    },
    errors: [
      { severity: "warning", type: "Warning", message: "Child.sol:Child is unlinked. Consider providing missing libraries." },
      { severity: "warning", type: "Warning", message: "Vague.", sourceLocation: { file: "L.sol", start: -1, end: -1 } },
    ],
  }));
`;

describe("a native resolc 1.x", function () {
  this.timeout(60_000);
  let project: Project;
  let output;

  before(async () => {
    project = new Project({ resolc: RESOLC, solc: nativeSolc() });
    const files = {
      "L.sol": "library L { function f() public {} }",
      "Child.sol": `import "./L.sol"; contract Child { function f() external { L.f(); } }`,
      "Parent.sol": `import "./Child.sol"; contract Parent { function f() external { new Child(); } }`,
    };
    const sources = Object.fromEntries(
      Object.entries(files).map(([name, body]) => [name, { content: solidity(body) }]),
    );
    const [solc, resolc] = await Promise.all(["solc", "resolc"].map((name) => nativeCompiler(project.path(name))));
    output = await compileStandardJson({ language: "Solidity", sources }, { solc, resolc });
  });
  after(() => project.remove());

  it("gets a job per file, with a parent and its child in one", () => {
    expect(project.read("jobs.log").trim().split("\n")).to.have.members(["L.sol", "Child.sol,Parent.sol"]);
  });

  it("never has its ELF objects taken for blobs", () => {
    for (const name of ["Child", "Parent"]) {
      const { evm, missingLibraries } = output.contracts[`${name}.sol`][name];
      expect([evm.bytecode.object, missingLibraries]).to.deep.equal(["", ["L.sol:L"]]);
    }
    expect(output.contracts["L.sol"].L.evm.bytecode.object).to.equal("50564d00");
  });

  it("has its warnings given once, without a location that points nowhere", () => {
    expect(output.errors.map((each) => [each.formattedMessage, each.sourceLocation])).to.deep.equal([
      ["Warning: Vague.\n", undefined],
    ]);
  });
});

import { expect } from "chai";

import { Project, solidity } from "../support/project";

const HEAP_SIZE = 2_000_000;

describe("hardhat theseus size", function () {
  this.timeout(120_000);
  let project: Project;
  let result;

  before(async () => {
    project = new Project({
      "hardhat.config.js": `require("hardhat-theseus");
        module.exports = { solidity: "0.8.24", resolc: { settings: { memoryConfig: { heapSize: ${HEAP_SIZE} } } } };`,
      "contracts/A.sol": solidity("interface I {} contract A { uint public x; }"),
    });
    result = await project.hardhat("theseus", "size", "--json");
  });
  after(() => project.remove());

  it("prints only JSON, though it had to compile first", () => {
    const { limits, contracts } = JSON.parse(result.stdout);
    const { bytecode } = JSON.parse(project.read("artifacts-pvm/contracts/A.sol/A.json"));
    expect(limits.blobBytes).to.equal(1_048_576);
    expect(contracts).to.have.length(1);
    expect(contracts[0]).to.include({ contract: "contracts/A.sol:A", blobBytes: bytecode.length / 2 - 1 });
    expect(contracts[0].staticMemoryBytes).to.be.above(HEAP_SIZE);
  });

  it("was preceded by a compile warning with both numbers", () => {
    const used = JSON.parse(result.stdout).contracts[0].staticMemoryBytes.toLocaleString("en-US");
    expect(result.stderr).to.include("Warning: contracts/A.sol:A cannot be deployed to Theseus.");
    expect(result.stderr).to.include(`has ${used} bytes, and the limit is 1,572,864`);
  });

  it("prints a table with the limits, and fails when one is exceeded", async () => {
    const { status, stdout } = await project.hardhat("theseus", "size");
    expect(stdout).to.match(/contracts\/A\.sol:A .*\n.*The chain's limit .* 1048576 .* 1572864 /);
    expect(stdout).to.include("Lower heapSize or stackSize");
    expect(status).to.equal(1);
  });

  it("refuses an EVM network", async () => {
    const { stderr } = await project.hardhat("theseus", "size", "--network", "hardhat");
    expect(stderr).to.include("does not run PolkaVM code");
  });
});

import { expect } from "chai";

import { QuickArtifacts } from "../../../plugin/hardhat/compile/quick-artifacts";
import { Project } from "../../support/project";

describe("QuickArtifacts", () => {
  it("gives each caller its own copy, and sees a file that another process rewrote", async () => {
    const write = (bytecode) => project.write({ "built/A.sol/A.json": JSON.stringify({ abi: [], bytecode }) });
    const project = new Project();
    try {
      const artifacts = new QuickArtifacts(project.path("built"));
      write("0x01");
      (await artifacts.readArtifact("A")).abi.push("changed");
      expect(await artifacts.readArtifact("A")).to.deep.include({ abi: [], bytecode: "0x01" });
      write("0x0203");
      expect((await artifacts.readArtifact("A")).bytecode).to.equal("0x0203");
    } finally {
      project.remove();
    }
  });
});

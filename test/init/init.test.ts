import { expect } from "chai";
import fs from "node:fs";
import path from "node:path";

import { Project } from "../support/project";

const CLI = path.resolve(__dirname, "../..", require("../../package.json").bin["hardhat-theseus"]);

describe("npx hardhat-theseus init", function () {
  this.timeout(300_000);
  let project;
  afterEach(() => project.remove());

  it("makes an empty folder a project whose tests pass", async () => {
    project = new Project();
    for (const name of ["hardhat.config.js", "package.json"]) fs.rmSync(project.path(name));

    expect((await project.node(CLI, "init")).stdout)
      .to.contain("Wrote hardhat.config.js")
      .and.not.to.contain("Install");

    const { status, output } = await project.hardhat("test");
    expect(output).to.contain("2 passing").and.not.to.contain("Warning");
    expect(status).to.equal(0);
  });

  it("changes no file of an existing project, and says what its config lacks", async () => {
    const own = {
      "hardhat.config.ts": 'export default { solidity: "0.8.24" };\n',
      "contracts/YesNoOracle.sol": "// mine\n",
      "agents/yes-no/THESEUS.md": "mine\n",
    };
    project = new Project(own);

    const { stdout } = await project.node(CLI, "init");

    for (const [name, content] of Object.entries(own)) expect(project.read(name)).to.equal(content);
    expect(
      ["hardhat.config.js", "agents/yes-no/tools.yaml"].filter((name) => fs.existsSync(project.path(name))),
    ).to.deep.equal([]);
    expect(project.read("test/YesNoOracle.ts")).to.contain('import hre from "hardhat";');
    expect(stdout).to.contain('Add this line to hardhat.config.ts: import "hardhat-theseus";');
  });

  it("writes CommonJS files in an ES module package, as Hardhat 2 needs", async () => {
    project = new Project({ "package.json": '{ "type": "module" }' });
    fs.rmSync(project.path("hardhat.config.js"));
    expect((await project.node(CLI, "init")).stdout)
      .to.contain("hardhat.config.cjs")
      .and.to.contain("YesNoOracle.cjs");
  });

  it("refuses any other command", async () => {
    project = new Project();
    expect(await project.node(CLI, "int")).to.include({ status: 1, stdout: "" });
  });
});

import { expect } from "chai";

import { Project } from "../support/project";

describe("declaring the tasks", function () {
  this.timeout(120_000);

  it("loads none of their work", async () => {
    const project = new Project({
      "hardhat.config.js": `require("hardhat-theseus");
        process.on("exit", () => console.error(Object.keys(require.cache).join("\\n")));
        module.exports = { solidity: "0.8.24" };`,
    });
    const { stdout, stderr } = await project.hardhat("help", "theseus").finally(() => project.remove());
    expect(stdout).to.contain("register").and.contain("doctor");
    expect(stderr.match(/(?<=dist.)(tasks|plugin.client.operations).*/g)?.sort()).to.deep.equal([
      "tasks/index.js",
      "tasks/node.js",
    ]);
  });
});

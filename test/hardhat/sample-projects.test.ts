import { expect } from "chai";
import fs from "node:fs";
import path from "node:path";

import { Project } from "../support/project";

const SAMPLES = path.join(path.dirname(require.resolve("hardhat/package.json")), "sample-projects");

/** A toolbox only loads other plugins. These load the ones that the samples use, and none of the heavy rest. */
function toolbox(name: string, plugins: string[]) {
  const folder = `node_modules/@nomicfoundation/${name}`;
  return {
    [`${folder}/index.js`]: plugins.map((plugin) => `require("@nomicfoundation/${plugin}");`).join("\n"),
    [`${folder}/network-helpers.js`]: `module.exports = require("@nomicfoundation/hardhat-network-helpers");`,
  };
}

describe("Hardhat's Lock sample", function () {
  this.timeout(240_000);
  let project: Project;

  before(() => {
    project = new Project({
      ...toolbox("hardhat-toolbox", ["hardhat-ethers", "hardhat-chai-matchers"]),
      ...toolbox("hardhat-toolbox-viem", ["hardhat-ignition-viem"]),
    });
    for (const sample of ["javascript", "typescript-viem"]) {
      fs.cpSync(path.join(SAMPLES, sample), project.root, { recursive: true });
    }
    fs.rmSync(project.path("hardhat.config.js"));
    const imports = `import "hardhat-theseus";\nimport "@nomicfoundation/hardhat-toolbox";\n`;
    project.write({ "hardhat.config.ts": imports + project.read("hardhat.config.ts") });
    // The sample asks for a later solc than the plugin's.
    project.uninstall("solc");
    fs.renameSync(project.path("node_modules/solc-sample"), project.path("node_modules/solc"));
  });
  after(() => project.remove());

  it("passes unedited, under ethers and under viem", async () => {
    const { status, output } = await project.hardhat("test", "test/Lock.js", "test/Lock.ts");
    expect(output).to.contain("to PolkaVM").and.contain("17 passing");
    expect(status, output).to.equal(0);
  });

  it("deploys with Ignition", async () => {
    // The module's own unlock time is a fixed date.
    const parameters = JSON.stringify({ LockModule: { unlockTime: 2 ** 40 } });
    const { output } = await project.hardhat(
      "ignition",
      "deploy",
      "ignition/modules/Lock.ts",
      "--parameters",
      parameters,
    );
    expect(output).to.match(/successfully deployed.*LockModule#Lock - 0x/s);
  });
});

import { expect } from "chai";
import fs from "node:fs";
import path from "node:path";

import { scaffold } from "../../plugin/init/scaffold";
import { spawnNode } from "../support/node";
import { Project, solidity } from "../support/project";

const read = (name: string) => fs.readFileSync(path.join(__dirname, "../..", name), "utf8");

describe("the commands in docs/tasks.md", function () {
  this.timeout(600_000);

  it("run in a project that has not been compiled, whose console.log keeps out of their results", async () => {
    const node = await spawnNode();
    const config = {
      solidity: "0.8.24",
      networks: { "theseus-devnet": { url: node.ethUrl } },
      theseus: { networks: { "theseus-devnet": { substrateUrl: node.substrateUrl } } },
    };
    const project = new Project({
      "hardhat.config.js": `require("hardhat-theseus"); module.exports = ${JSON.stringify(config)};`,
      "contracts/Talker.sol": solidity(
        'import "hardhat/console.sol"; contract Talker { constructor() { console.log("Hello"); } }',
      ),
    });
    try {
      scaffold(project.root);
      let printed;
      for (const [, network, line] of read("docs/tasks.md").matchAll(
        /^export HARDHAT_NETWORK=(\S+)|^npx hardhat (.*)/gm,
      )) {
        if (network !== undefined) project.env.HARDHAT_NETWORK = network;
        else {
          const { status, stdout, output } = await project.hardhat(
            ...line.match(/"[^"]*"|\S+/g)!.map((word) => word.replaceAll('"', "")),
          );
          expect(status, output).to.equal(0);
          expect((printed = stdout)).not.to.contain("Compiled");
        }
      }
      // The placeholder answer is no verdict, so the oracle stores `Unclear`.
      expect(printed).to.equal("3\n");

      const { stdout, stderr } = await project.hardhat(
        "theseus",
        "deploy",
        "Talker",
        "--json",
        "--network",
        "theseus-embedded",
      );
      expect(JSON.parse(stdout).contract).to.contain("Talker");
      expect(stderr).to.contain("Hello");
    } finally {
      project.remove();
      await node.close();
    }
  });
});

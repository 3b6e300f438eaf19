import { expect } from "chai";
import hre from "hardhat";
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";

import { installedResolcs } from "../../plugin/compiler";
import { chainOptionsOf } from "../../plugin/hardhat/chain-options";
import { callNode, startTestNode, type TestNode } from "../support/node";
import { Project } from "../support/project";

const TESTS = ["test/reverts.js", "test/factories.js"];
const IGNITE = ["ignition", "deploy", "ignition/modules/Family.js"];

describe("a project with ethers, the chai matchers, Ignition and hardhat-deploy", function () {
  this.timeout(240_000);
  let project: Project;

  async function succeed(...args: string[]) {
    const { status, output } = await project.hardhat(...args);
    expect(status, output).to.equal(0);
    return output;
  }

  const journals = () => fs.readdirSync(project.path("ignition/deployments"));

  before(async () => {
    project = new Project();
    fs.cpSync(path.join(__dirname, "../fixtures/other-plugins"), project.root, { recursive: true });
    fs.cpSync(path.join(__dirname, "../contracts/debugging"), project.path("contracts"), { recursive: true });
    await succeed("compile");
  });
  after(() => project.remove());

  it("passes its tests in parallel workers beside a script, and keeps no record of their deployments", async () => {
    const [tests, script] = await Promise.all([
      succeed("test", "--no-compile", "--parallel", ...TESTS),
      succeed("run", "--no-compile", "scripts/family.js"),
    ]);
    expect(tests).to.contain("11 passing").and.contain("made with fault 0");
    expect(script).to.equal("generation 3\n");
    expect([journals(), fs.existsSync(project.path("deployments"))]).to.deep.equal([[], false]);
  });

  it("shows a broken test file's own error", async () => {
    project.write({ "test/broken.js": "describe('x', () => {\n  missing();\n});\n" });
    const { status, stderr } = await project.hardhat("test", "--no-compile", "test/broken.js");
    expect(stderr).to.match(/ReferenceError: missing is not defined.*broken\.js:2/s);
    expect(status).to.equal(1);
  });

  it("has the chain in its console", async () => {
    const args = project.hardhatArgs("console", "--no-compile");
    const session = promisify(execFile)(process.execPath, args, { cwd: project.root, env: project.env });
    session.child.stdin.end(
      "ethers.provider.getNetwork().then(({ chainId }) => console.log(chainId, theseus.isSimulated))",
    );
    expect((await session).stdout).to.contain("40999n true");
  });

  describe("against a node", () => {
    let node: TestNode;
    const onNode = (...args: string[]) => succeed(...args, "--network", "theseus-devnet");

    async function restartNode(options = {}) {
      await node?.close();
      const chain = { host: { getContracts: chainOptionsOf(hre).host.getContracts } };
      node = await startTestNode({ chain, ...options });
      project.env.NODE_URL = node.ethUrl;
      // A strict node does not tell its Substrate URL.
      if ("strict" in options) project.env.SUBSTRATE_URL = node.substrateUrl;
      else delete project.env.SUBSTRATE_URL;
    }

    beforeEach(() => restartNode());
    after(() => node.close());

    it("passes the same tests", async () => {
      expect(await onNode("test", "--no-compile", ...TESTS)).to.contain("11 passing");
    });

    it("deploys with Ignition unprompted, once for each start of the node, and spares a real journal", async () => {
      const realJournal = "ignition/deployments/chain-40999/journal.jsonl";
      project.write({ [realJournal]: "real" });
      async function ignite() {
        const output = await onNode(...IGNITE);
        const [, grandchild] = /Family#Grandchild - (0x\w+)/.exec(output);
        expect(await callNode(node.ethUrl, "eth_getCode", grandchild, "latest")).to.match(/^0x50564d/);
        return output;
      }

      expect(await ignite()).to.contain("Executed Family#Parent");
      expect(await ignite()).to.contain("Nothing new to deploy");
      await restartNode();
      expect(await ignite()).to.contain("Executed Family#Parent");
      expect(project.read(realJournal)).to.equal("real");
    });

    it("neither trusts nor resets what was deployed on another real chain", async () => {
      const ignite = [...IGNITE, "--deployment-id", "real"];
      const journal = () => project.read("ignition/deployments/real/journal.jsonl");
      project.env.TRUSTED_RESOLC = installedResolcs(__dirname)[0].version;
      project.env.HARDHAT_IGNITION_CONFIRM_DEPLOYMENT = project.env.HARDHAT_IGNITION_CONFIRM_RESET = "true";
      await restartNode({ strict: true });
      node.chain.miner.mineEvery(50);
      await onNode(...ignite);
      await onNode("deploy", "--no-compile", "--reset");
      expect(await onNode(...ignite)).to.contain("Nothing new to deploy");

      const [before, { head }] = [journal(), node.chain.runtime.blocks];
      await restartNode({ strict: true });
      await node.chain.miner.mine(head);
      for (const args of [
        [...ignite, "--reset"],
        ["deploy", "--no-compile"],
      ]) {
        const { status, stderr } = await project.hardhat(...args, "--network", "theseus-devnet");
        expect(stderr).to.contain("records a deployment that theseus-devnet does not have");
        expect(status).to.equal(1);
      }
      expect([journal(), node.chain.runtime.blocks.head]).to.deep.equal([before, head]);
    });
  });
});

import { expect } from "chai";

import { installedResolcs } from "../../plugin/compiler";
import { spawnNode } from "../support/node";
import { byName, expectedFindings, SINGLE_READINGS } from "./readings";
import { CommandWorkspace } from "./workspace";

describe("hardhat theseus doctor --probe", function () {
  this.timeout(600_000);
  let project, node;
  before(() => (project = new CommandWorkspace({ substrateUrl: "ws://127.0.0.1:1" })));
  after(() => project.remove());
  afterEach(() => node.close());

  for (const changes of [{}, ...SINGLE_READINGS]) {
    const assumed = Object.entries(changes)
      .map((entry) => entry.join("="))
      .join();
    it(`reports a node with ${assumed || "the defaults"}`, async () => {
      project.connect((node = await spawnNode("--assume", assumed)));
      const { status, stdout, stderr } = await project.run("doctor --probe --json");
      expect(byName(JSON.parse(stdout).probe.assumptions), stderr).to.deep.equal(expectedFindings(changes));
      expect(status).to.equal(/pallet|callbackSender=asker/.test(assumed) ? 1 : 0);
    });
  }

  it("on a real chain needs a trusted compiler and a confirmation, and tells how to test as that chain behaves", async () => {
    node = await spawnNode("--strict", "--block-time", "0.1", "--assume", "output=wrapped");
    const { version } = installedResolcs(__dirname)[0];
    project.connect(node);
    if (version.startsWith("0.")) await project.fails(/The probe was compiled by resolc/, "doctor --probe");
    project.connect(node, { resolc: { version } });
    await project.fails(/two agents with 5 THE each[^]*--yes/, "doctor --probe");
    const report = await project.text("doctor --probe --yes");
    expect(report)
      .to.match(/^! +output +bare +wrapped/m)
      .and.contain('assumptions: {"output":"wrapped"}');
    expect(report).to.match(/agentCanPoseAsCallback +true +unknown/);
  });
});

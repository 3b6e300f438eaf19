import { expect } from "chai";
import hre from "hardhat";

import { EmbeddedSimulation } from "../../plugin/chain";
import { PLANCK_PER_THE } from "../../plugin/client";
import { probeChain } from "../../plugin/client/operations/probe";
import { transientRecords } from "../../plugin/client/operations/records";
import { inject } from "../../plugin/testing/inject";
import { measureEmbedded, scriptErrands } from "../../tasks/support/probe";
import { startTestNode } from "../support/node";
import { operatorOn } from "./operator";
import { byName, expectedFindings, MIXED_READINGS } from "./readings";

describe("the probe, on a node that shows only what a real one does", function () {
  this.timeout(300_000);
  let node, setup, backstage;

  before(async () => {
    const { abi, bytecode } = await hre.artifacts.readArtifact("AssumptionProbe");
    const contract = { name: "AssumptionProbe", abi, bytecode: bytecode as `0x${string}` };
    const embeddedRefTimeOfWork = await measureEmbedded(contract);
    setup = { contract, endowment: 5n * PLANCK_PER_THE, timeout: 200_000, embeddedRefTimeOfWork };
  });
  afterEach(() => node.close());

  async function start(assumptions: object, options: object = {}) {
    node = await startTestNode({ strict: true, shuffleSeed: 3, chain: { assumptions }, ...options });
    backstage = new EmbeddedSimulation(node.chain);
  }
  async function probe(
    script = (cast) => scriptErrands(backstage, cast),
    operator = operatorOn(node, transientRecords()),
  ) {
    return byName((await probeChain(operator, { ...setup, script })).findings);
  }

  for (const changes of MIXED_READINGS) {
    it(`finds ${JSON.stringify(changes)}`, async () => {
      await start(changes);
      expect(await probe()).to.deep.equal(expectedFindings(changes));
    });
  }

  it("finds the defaults with no Ethereum URL, and pays for nothing twice when it is run again", async () => {
    await start({}, { port: undefined });
    const records = transientRecords();
    const expected = { ...expectedFindings({}), callbackLogs: null };
    expect(await probe(undefined, operatorOn(node, records))).to.deep.equal(expected);
    const { count } = node.chain.runtime.runs;
    expect(await probe(undefined, operatorOn(node, records))).to.deep.equal(expected);
    expect([node.chain.runtime.runs.count, node.chain.runtime.agents.all().length]).to.deep.equal([count, 2]);
  });

  it("claims nothing of what a failing model and an earlier run hide", async () => {
    await start({ firstRequestId: 1 });
    const fail = async ({ plain, poser }) => {
      for (const agent of [plain, poser]) await backstage.setScript(agent, inject.failedRun().script);
    };
    await probe(fail);
    const hidden = [
      "agentCanPoseAsCallback",
      "describeUnlocksTools",
      "firstRequestId",
      "input",
      "output",
      "latencyBlocks",
      "ttlBounds",
    ];
    expect(await probe(fail)).to.deep.equal({ ...expectedFindings({}), ...byName(hidden.map((name) => ({ name }))) });
  });
});

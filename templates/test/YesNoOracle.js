const assert = require("node:assert/strict");
const hre = require("hardhat");

const Verdict = { None: 0, Yes: 1, No: 2, Unclear: 3 };

describe("YesNoOracle", () => {
  it("stores the agent's verdict", async () => {
    const agent = await hre.theseus.registerAgent("agents/yes-no", { respond: "It is, at sea level.\n**YES**" });
    const oracle = await hre.viem.deployContract("YesNoOracle", [agent.id]);

    const { requestId } = await hre.theseus.waitForCallback(oracle.write.ask(["Is 100 °C water's boiling point?"]));

    assert.equal(await oracle.read.verdicts([requestId]), Verdict.Yes);
  });

  it("takes no verdict from a failed run", async function () {
    if (!hre.theseus.isSimulated) this.skip();
    const agent = await hre.theseus.registerAgent("agents/yes-no", { respond: hre.theseus.inject.failedRun() });
    const oracle = await hre.viem.deployContract("YesNoOracle", [agent.id]);

    const { requestId, success } = await hre.theseus.waitForCallback(oracle.write.ask(["Is water wet?"]));

    assert.equal(success, false);
    assert.equal(await oracle.read.verdicts([requestId]), Verdict.Unclear);
  });
});

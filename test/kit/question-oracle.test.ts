import { expect } from "chai";
import hre from "hardhat";
import { parseEventLogs } from "viem";
import { isolateTests, Status } from "./support";

describe("QuestionOracle", () => {
  async function deploy() {
    const agent = await hre.theseus.registerAgent("agents/oracle", { respond: ({ prompt }) => `Re: ${prompt}` });
    return { agent, oracle: await hre.viem.deployContract("QuestionOracle", [agent.id]) };
  }
  let { agent, oracle } = {} as Awaited<ReturnType<typeof deploy>>;

  isolateTests();
  before(async () => ({ agent, oracle } = await deploy()));

  const ask = (question: string) => hre.theseus.waitForCallback(oracle.write.ask([question]));

  for (const output of ["bare", "wrapped"] as const) {
    it(`stores and announces a ${output} answer as text`, async () => {
      await hre.theseus.assume({ output });
      const { requestId, logs } = await ask("Did it rain? 🌧");

      const answer = "Re: Did it rain? 🌧";
      expect(await oracle.read.answers([requestId])).to.equal(answer);
      const [event] = parseEventLogs({ abi: oracle.abi, eventName: "QuestionAnswered", logs });
      expect(event.args).to.deep.equal({ requestId, answer });
    });
  }

  it("stores nothing for a failed run", async () => {
    await agent.respond(hre.theseus.inject.failedRun());
    const { requestId } = await ask("Did it rain?");
    expect(await oracle.read.agentRequestStatus([requestId])).to.equal(Status.Failed);
    expect(await oracle.read.answers([requestId])).to.equal("");
  });

  it("stores a 2 kB answer with under a third of each default limit", async () => {
    const answer = "x".repeat(2048);
    await agent.respond(answer);
    const { requestId, cost, request } = await ask("Say a lot.");

    expect(await oracle.read.answers([requestId])).to.equal(answer);
    for (const limit of ["refTime", "proofSize", "storageDeposit"] as const) {
      expect(Number(cost[limit]), limit).to.be.within(1, Number(request.callback!.limits[limit]) / 3);
    }
  });
});

import { expect } from "chai";
import hre from "hardhat";
import { rejection } from "../support/callbacks";
import { isolateTests, requestIdOf, revertOf, timeOut } from "./support";

enum Stage {
  Unknown,
  Drafting,
  Reviewing,
  Approved,
  Rejected,
  Failed,
}

describe("ReviewedOracle", () => {
  async function deploy() {
    const author = await hre.theseus.registerAgent("agents/oracle", { respond: "Paris." });
    const reviewer = await hre.theseus.registerAgent("agents/reviewer", { respond: "It is so.\nVERDICT: YES" });
    return { author, reviewer, oracle: await hre.viem.deployContract("ReviewedOracle", [author.id, reviewer.id]) };
  }
  let { author, reviewer, oracle } = {} as Awaited<ReturnType<typeof deploy>>;

  isolateTests();
  before(async () => ({ author, reviewer, oracle } = await deploy()));

  const QUESTION = "What is the capital of France?";
  async function outcomeOf(question = QUESTION) {
    const [{ requestId }] = await hre.theseus.followCallbacks(oracle.write.ask([question]));
    return oracle.read.answerTo([requestId]);
  }

  it("asks the reviewer from the first callback, and shows the draft only once it is approved", async () => {
    const { requestId, nextRequestIds } = await hre.theseus.waitForCallback(oracle.write.ask([QUESTION]));
    expect(await oracle.read.answerTo([requestId])).to.deep.equal([Stage.Reviewing, ""]);

    const { request } = await hre.theseus.waitForCallback(nextRequestIds[0]);
    expect(request).to.include({
      agent: reviewer.id,
      prompt: `Review this draft.\n\n<question>\n${QUESTION}\n</question>\n\n<draft>\nParis.\n</draft>`,
    });
    expect(await oracle.read.answerTo([requestId])).to.deep.equal([Stage.Approved, "Paris."]);
  });

  it("keeps questions apart when their answers cross", async () => {
    await author.respond(hre.theseus.inject.outOfOrder("Paris.", "Lyon."));
    await reviewer.respond(({ prompt }) => (prompt.includes("Paris") ? "YES" : "NO"));
    const hashes = [await oracle.write.ask([QUESTION]), await oracle.write.ask([QUESTION])];
    const outcomes = [];
    for (const hash of hashes) {
      outcomes.push(await oracle.read.answerTo([(await hre.theseus.followCallbacks(hash))[0].requestId]));
    }
    expect(outcomes).to.deep.equal([
      [Stage.Approved, "Paris."],
      [Stage.Rejected, ""],
    ]);
  });

  it("fails on an unclear or failed review, and on a failed or overlong draft", async () => {
    const { failedRun, oversizedAnswer } = hre.theseus.inject;
    for (const [agent, reply] of [
      [reviewer, "Not yes."],
      [reviewer, failedRun("YES")],
      [author, failedRun()],
      [author, oversizedAnswer(601)],
    ] as const) {
      await reviewer.respond("YES");
      await agent.respond(reply);
      expect(await outcomeOf()).to.deep.equal([Stage.Failed, ""]);
    }
  });

  it("carries the longest texts within the default limits at twice the cost, and refuses a longer question", async () => {
    await hre.theseus.assume({ callbackCostFactor: 2 });
    for (const text of ["<".repeat(600), "語".repeat(200)]) {
      await author.respond(text);
      expect(await outcomeOf(text)).to.deep.equal([Stage.Approved, text]);
    }
    expect(await revertOf(oracle.abi, oracle.write.ask(["?".repeat(601)]))).to.deep.equal(["TextTooLong", 601n, 600n]);
  });

  it("fails at its time-out when callbacks come from Root, which cannot make a request", async () => {
    await hre.theseus.assume({ callbackSender: "root" });
    const questionId = await requestIdOf(oracle.write.ask([QUESTION]));
    expect((await rejection(hre.theseus.waitForCallback(questionId))).name).to.equal("CallbackRevertedError");
    await timeOut(oracle, questionId);
    expect(await oracle.read.answerTo([questionId])).to.deep.equal([Stage.Failed, ""]);
  });
});

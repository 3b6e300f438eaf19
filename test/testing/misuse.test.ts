import { expect } from "chai";
import hre from "hardhat";

import { isolateTests, rejection, setUpConsumer } from "../support/callbacks";

describe("the helpers, misused from JavaScript", () => {
  const { theseus } = hre;
  const JUDGE = { name: "Judge", prompt: "You judge." };
  isolateTests();

  const mistakes = {
    'no option "timeoutBlock". Did you mean "timeoutBlocks"?': ({ ask }) =>
      theseus.waitForCallback(ask(), { timeoutBlock: 2 } as never),
    'respond has no option "delay"': ({ agent }) => agent.respond("5", { delay: 50 }),
    'startRun has no option "amount"': ({ agent }) => agent.startRun("Hi", { amount: 1n }),
    'impersonate has no option "balanc"': ({ agent }) => theseus.impersonate(agent, { balanc: "5 THE" } as never),
    "registerAgent takes an object of options, such as { respond: … }": () =>
      theseus.registerAgent(JUDGE, (() => "5") as never),
    "A request id is a bigint": () => theseus.answerRequest(0 as never, "4"),
    "call it: inject.failedRun()": async ({ agent, ask }) => {
      await agent.respond(theseus.inject.failedRun);
      return theseus.waitForCallback(ask());
    },
  };
  for (const [message, mistake] of Object.entries(mistakes)) {
    it(`say: ${message}`, async () => {
      expect((await rejection(mistake(await setUpConsumer()), "InvalidArgumentError")).message).to.contain(message);
    });
  }

  it("say when an answer comes after the consumer's deadline", async () => {
    const agent = await theseus.registerAgent(JUDGE, { respond: "YES", delayBlocks: 5000 });
    const oracle = await hre.viem.deployContract("QuestionOracle", [agent.id]);
    const { message } = await rejection(theseus.waitForCallback(oracle.write.ask(["Well?"])), "CallbackRevertedError");
    expect(message).to.contain("after the consumer's deadline").and.contain("runBlocks");
  });
});

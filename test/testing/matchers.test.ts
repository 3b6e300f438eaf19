import chai4 from "chai";
import chaiAsPromised from "chai-as-promised";
import * as currentChai from "chai-current";
import { Contract } from "ethers";
import hre from "hardhat";
import { theseusMatchers } from "hardhat-theseus/chai";
import { zeroAddress } from "viem";

import { matchesValue } from "../../plugin/testing/matchers/values";
import { blockNumber, isolateTests, Mode, rejection, setUpConsumer } from "../support/callbacks";

for (const [version, chai] of Object.entries({ "chai 4": chai4, "current chai": currentChai as typeof chai4 })) {
  describe(`the matchers, under ${version}`, () => {
    const { expect } = chai;
    let agent, consumer, ask;
    isolateTests();

    before(() => chai.use(theseusMatchers));
    beforeEach(async () => ({ agent, consumer, ask } = await setUpConsumer()));

    async function fails(assertion, ...parts) {
      const error = await rejection(assertion);
      expect(error).to.be.instanceOf(chai.AssertionError);
      for (const part of parts) expect(error.message).to.contain(part);
    }

    it("match a request by agent and prompt, and mine nothing", async () => {
      const hash = await ask(["One?", "Two?"]);
      const head = await blockNumber();
      await expect(hash).to.requestAgent(agent);
      await expect(hash).to.requestAgent(agent.ss58, "Two?");
      await expect(hash).to.requestAgent(agent.id, /^One/g);
      await expect(hash).not.to.requestAgent(agent, (prompt) => prompt.includes("Three"));
      await expect(hash).not.to.requestAgent(`0x${"11".repeat(32)}`);
      await fails(expect(hash).to.requestAgent(agent, "Three?"), 'prompt "Three?"', 'prompt "One?"', 'prompt "Two?"');
      await fails(expect(hash).not.to.requestAgent(agent), "Did not expect a request");
      expect(await blockNumber()).to.equal(head);
    });

    it("tell a transaction that asked nothing from one that is unknown", async () => {
      await expect(ask([])).not.to.requestAgent(agent);
      await fails(expect(ask([])).to.callBackWith("YES"), "No agent was requested");
      await rejection(expect(`0x${"22".repeat(32)}`).not.to.requestAgent(agent), "NoRequestError");
    });

    it("match an answer, of a transaction, an id, a request or a wait", async () => {
      const hash = await ask();
      const request = await hre.theseus.getRequest(hash);
      for (const subject of [hash, request.requestId, request, hre.theseus.waitForCallbacks(hash)]) {
        await expect(subject).to.callBackWith("YES");
      }
      await expect(hash).to.callBackWith(Buffer.from("YES"));
      await expect(hash).not.to.callBackWith(/no/i);
      await expect(hash).not.to.callBackWithFailure();
      await fails(expect(hash, "the verdict").to.callBackWith("NO"), "the verdict: Expected", 'the answer "YES"');
      await fails(expect(ask("?", { callback: zeroAddress })).to.callBackWith("YES"), "names no callback");
    });

    it("do not take a failed run for an empty answer", async () => {
      await agent.respond(hre.theseus.inject.failedRun("model down"));
      const hash = await ask();
      await expect(hash).to.callBackWithFailure();
      await fails(expect(hash).to.callBackWith(""), "success: false (", "model down");
    });

    it("point at the line that asserted", async () => {
      const { stack } = await rejection(expect(ask()).to.callBackWith("NO"));
      expect(stack.match(/^ +at .*/m)[0]).to.contain("matchers.test.ts");
    });

    it("show an agent's text as text", async () => {
      await agent.respond("#{this}\u009b2J\n");
      await fails(expect(ask()).to.callBackWith("YES"), String.raw`"#{this}\u009b2J\n"`);
    });

    it("match an event by contract, name and arguments", async () => {
      const hash = await ask();
      await expect(hash).to.emitInCallback(consumer, "CalledBack");
      await expect(hash).to.emitInCallback(consumer, "CalledBack", [0, 0n, true, () => true]);
      await expect(hash).to.emitInCallback(consumer, "CalledBack", { success: true });
      await expect(hash).to.emitInCallback(new Contract(consumer.address, consumer.abi), "CalledBack", {
        success: true,
      });
      await expect(hash).not.to.emitInCallback(consumer, "CalledBack", [0n, 0n, false, 0n]);
      await expect(hash).not.to.emitInCallback({ abi: consumer.abi, address: agent.address }, "CalledBack");
      await fails(
        expect(hash).to.emitInCallback(consumer, "CalledBack", { success: false }),
        "CalledBack({ success: false })",
        "emitted CalledBack(0, 0, true, 0)",
      );
    });

    it("match a revert by custom error, message or panic", async () => {
      await fails(expect(ask()).to.revertInCallbackWithCustomError("Refused"), 'called back with the answer "YES"');
      await consumer.write.setMode([Mode.RevertCustom, 0n]);
      const hash = await ask();
      await expect(hre.theseus.waitForCallback(hash)).to.revertInCallbackWithCustomError("Refused", [1n, "no"]);
      await expect(hash).not.to.revertInCallbackWithCustomError("Refused", [1n, "yes"]);
      await fails(expect(hash).to.revertInCallbackWith("not today"), 'reverted: Refused(1, "no")');
      await consumer.write.setMode([Mode.RevertMessage, 0n]);
      await expect(ask()).to.revertInCallbackWith("not today");
      await consumer.write.setMode([Mode.Panic, 0n]);
      await expect(ask()).to.revertInCallbackWith(/underflow/);
    });

    it("fail a negation when the callback never ran to its end", async () => {
      const starved = await ask("?", { refTime: 1000n });
      await fails(expect(starved).not.to.emitInCallback(consumer, "CalledBack"), "Cannot rule out", "out of refTime");
      await agent.respond(hre.theseus.inject.expiry());
      await fails(expect(ask()).not.to.revertInCallbackWith(/./), "expired");
    });

    it("refuse a misspelt name or a missing argument, even when negated", async () => {
      const hash = await ask();
      for (const [assert, message] of [
        [(not) => not.emitInCallback(consumer, "Calledback"), "It declares: CalledBack"],
        [(not) => not.emitInCallback(consumer.address, "CalledBack"), "takes a viem contract"],
        [(not) => not.revertInCallbackWithCustomError("Refuse"), 'no error "Refuse"'],
        [(not) => not.callBackWith(), "An answer to expect"],
        [(not) => not.callBackWith(async () => true), "cannot be async"],
        [(not) => not.emitInCallback(consumer, "CalledBack", { succes: true }), "does not fit CalledBack(requestId, "],
        [(not) => not.emitInCallback(consumer, "CalledBack", [0]), "does not fit CalledBack(requestId, "],
        [(not) => not.revertInCallbackWithCustomError("Refused", [0]), "does not fit Refused(requestId, why)"],
      ] as const) {
        expect((await rejection(assert(expect(hash).not), "InvalidArgumentError")).message).to.contain(message);
      }
    });

    it("take a predicate's truthy result, and a failure's reason", async () => {
      await fails(
        expect(ask()).not.to.callBackWith((text) => text.match(/Y/)),
        "Did not expect",
      );
      await agent.respond(hre.theseus.inject.failedRun("overloaded"));
      await expect(ask()).to.callBackWithFailure(/overload/);
      await fails(expect(ask()).to.callBackWithFailure("other"), "overloaded");
    });

    it("chain, and fail when any link does", async () => {
      await expect(ask()).to.requestAgent(agent).and.callBackWith("YES").and.not.callBackWithFailure();
      await fails(expect(ask()).to.requestAgent(agent, "Other?").and.callBackWith("YES"), "Other?");
      await fails(expect(ask()).to.requestAgent(agent).and.callBackWith("NO"), '"NO"');
    });

    it("still fail beside chai-as-promised, whichever is loaded first", async () => {
      chai.use(chaiAsPromised);
      await expect(ask()).to.callBackWith("YES");
      await fails(expect(ask()).to.callBackWith("NO"), "Expected");
      await fails(expect(ask()).to.eventually.not.callBackWith("YES"), "Did not expect");

      chai.use((...plugin) => theseusMatchers(...plugin));
      await fails(expect(ask()).not.to.callBackWith("YES"), "Did not expect");
      const hash = Promise.resolve(await ask());
      expect(() => expect(hash).to.eventually.not.callBackWith("YES")).to.throw('Remove "eventually"');
      await expect(hash).to.eventually.be.a("string");
    });
  });
}

describe("the matchers' comparison of ABI values", () => {
  const address = `0x${"ab".repeat(20)}`;

  it("reads values as a test writes them", () => {
    for (const [actual, expected, isMatch] of [
      [address, address.replaceAll("ab", "AB"), true],
      [address, { account: { address } }, true],
      [address, {}, false],
      [{ to: address, amounts: [1n, 2n] }, [{ address }, [1, 2n]], true],
      [{ to: address }, { too: undefined }, false],
      [1n, "1", false],
      [1n, 1.5, false],
      ["Yes", "yes", false],
    ]) {
      chai4.expect(matchesValue(actual, expected), `${actual} and ${expected}`).to.equal(isMatch);
    }
  });
});

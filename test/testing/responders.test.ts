import { expect } from "chai";
import hre from "hardhat";
import { encodeAgentInput } from "hardhat-theseus/client";
import { setTimeout as sleep } from "node:timers/promises";

import { isolateTests, Mode, rejection, rpc, setUpConsumer } from "../support/callbacks";

describe("responders", () => {
  isolateTests();
  const textOf = async (transaction) => (await hre.theseus.waitForCallback(transaction)).text;

  it("are told about the run", async () => {
    let seen;
    const { agent, ask } = await setUpConsumer({ respond: (run) => ((seen = run), Uint8Array.of(1, 2)) });
    const { requestId, output } = await hre.theseus.waitForCallback(ask("hi"));
    expect(seen).to.include({
      prompt: "hi",
      input: encodeAgentInput({ prompt: "hi" }),
      requestId,
      runId: 0n,
      agent: agent.id,
    });
    expect(output).to.equal("0x0102");
  });

  it("may read the chain, send a transaction and wait for another request", async () => {
    const { agent, consumer, ask } = await setUpConsumer();
    await agent.respond(async ({ prompt }) => {
      if (prompt === "inner") return "from inside";
      await consumer.write.setMode([Mode.Store, 7n]);
      return `${await consumer.read.asksLeft()} ${await textOf(ask("inner"))}`;
    });
    expect(await textOf(ask("outer"))).to.equal("7 from inside");
  });

  it("keep their block however slow they are, in a wait and in hardhat_mine", async () => {
    const { ask } = await setUpConsumer({ respond: () => sleep(15, "slow") });
    const waited = await hre.theseus.waitForCallback(ask());
    expect(waited.blockNumber - waited.request.requestedAt).to.equal(10n);

    const hash = await ask();
    await rpc("hardhat_mine", "0xa");
    expect((await hre.theseus.getRequest(hash)).status).to.equal("completed");
  });

  it("do not hold up other requests while they hang", async () => {
    const { ask } = await setUpConsumer({
      respond: ({ prompt }) => (prompt === "hang" ? new Promise(() => {}) : "fine"),
    });
    const hanging = await ask("hang");
    expect(await textOf(ask("other"))).to.equal("fine");

    const error = await rejection(hre.theseus.waitForCallback(hanging, { timeout: 10 }), "CallbackTimeoutError");
    expect(error.reason).to.contain("responder has not returned");
  });

  it("throw to the waiter, and no callback is made", async () => {
    const broken = new RangeError("my test is wrong");
    const { agent, ask } = await setUpConsumer({ respond: () => Promise.reject(broken) });
    const hash = await ask();
    expect(await rejection(hre.theseus.waitForCallback(hash))).to.equal(broken);
    expect((await hre.theseus.getRequest(hash)).attempt).to.equal(undefined);

    await agent.respond(() => undefined);
    await rejection(hre.theseus.waitForCallback(ask()), "InvalidArgumentError");
  });

  it("apply to the requests made after they are set", async () => {
    const { agent, ask } = await setUpConsumer({ respond: "first" });
    const early = await ask();
    await agent.respond("second");
    expect([await textOf(ask()), await textOf(early)]).to.deep.equal(["second", "first"]);
  });

  it("can answer in the very next block", async () => {
    const { ask } = await setUpConsumer({ respond: async () => "quick", delayBlocks: 1 });
    const { blockNumber, request } = await hre.theseus.waitForCallback(ask());
    expect(blockNumber - request.requestedAt).to.equal(1n);
  });

  it("are asked again after a revert to a snapshot, and the first reply is dropped", async () => {
    const replies = [];
    const { ask } = await setUpConsumer({ respond: () => new Promise((resolve) => replies.push(resolve)) });
    const hash = await ask();
    const snapshot = await rpc("evm_snapshot");
    await rejection(hre.theseus.waitForCallback(hash, { timeout: 0 }), "CallbackTimeoutError");
    await rpc("evm_revert", snapshot);

    const waiting = textOf(hash);
    while (replies.length < 2) await new Promise(setImmediate);
    replies[0]("stale");
    replies[1]("fresh");
    expect(await waiting).to.equal("fresh");
  });

  describe("inject", () => {
    it("a failed run", async () => {
      const { ask } = await setUpConsumer({ respond: () => hre.theseus.inject.failedRun("model down") });
      expect(await hre.theseus.waitForCallback(ask())).to.include({ success: false, reason: "model down" });
    });

    it("no answer", async () => {
      const { ask } = await setUpConsumer({ respond: hre.theseus.inject.neverAnswer() });
      expect(await rejection(hre.theseus.waitForCallback(ask()), "CallbackTimeoutError")).to.include({
        status: "running",
      });
    });

    it("an answer that is not UTF-8", async () => {
      const { ask } = await setUpConsumer({ respond: hre.theseus.inject.invalidUtf8() });
      const { output } = await hre.theseus.waitForCallback(ask());
      expect(() => new TextDecoder("utf-8", { fatal: true }).decode(Buffer.from(output.slice(2), "hex"))).to.throw();
    });

    it("a sequence, which a snapshot rewinds along with the ids", async () => {
      const { sequence, delay } = hre.theseus.inject;
      const { ask } = await setUpConsumer({
        respond: sequence(
          "one",
          delay(3, ({ prompt }) => prompt),
        ),
      });
      const snapshot = await rpc("evm_snapshot");
      const first = await hre.theseus.waitForCallback(ask());
      expect([first.text, await textOf(ask("two"))]).to.deep.equal(["one", "two"]);
      await rejection(hre.theseus.waitForCallback(ask()), "SequenceExhaustedError");

      await rpc("evm_revert", snapshot);
      expect(await hre.theseus.getPendingRequests()).to.deep.equal([]);
      expect(await hre.theseus.waitForCallback(ask())).to.include({
        text: "one",
        requestId: first.requestId,
        runId: 0n,
      });
    });

    it("an inactive or unfunded agent, whose request runs once that is mended", async () => {
      const { agent, ask } = await setUpConsumer();
      await agent.deactivate();
      await agent.setBalance(0n);
      const hash = await ask();
      await rpc("hardhat_mine", "0x14");
      expect(await hre.theseus.getRequest(hash)).to.include({ status: "queued", reason: "the agent is inactive" });

      await agent.activate();
      expect((await hre.theseus.getRequest(hash)).reason).to.contain("unfunded");
      await agent.setBalance("5 THE");
      expect(await textOf(hash)).to.equal("YES");
    });

    it("answers by hand, in any order", async () => {
      const { ask } = await setUpConsumer({ respond: hre.theseus.inject.manual() });
      const waiting = hre.theseus.waitForCallbacks(await ask(["a", "b"]));
      const [a, b] = await hre.theseus.getPendingRequests();
      expect([a.prompt, b.prompt]).to.deep.equal(["a", "b"]);

      await hre.theseus.answerRequest(b.requestId, "B");
      expect((await hre.theseus.getPendingRequests()).map(({ prompt }) => prompt)).to.deep.equal(["a"]);
      await hre.theseus.answerRequest(a.requestId, hre.theseus.inject.failedRun());

      expect((await waiting).map(({ success }) => success)).to.deep.equal([false, true]);
      await rejection(hre.theseus.answerRequest(b.requestId, "again"), "RequestNotPendingError");
    });
  });
});

import { expect } from "chai";
import { encodeFunctionData, keccak256, parseEventLogs, stringToHex, zeroAddress, zeroHash } from "viem";

import { LiveBackend } from "../../../plugin/client/live/backend";
import { createTheseusClient } from "../../../plugin/client";
import { inject } from "../../../plugin/testing/inject";
import { Mode, rejection } from "../../support/callbacks";
import { type RealChain, startRealChain } from "../real-chain";

for (const withEthereum of [false, true]) {
  describe(`a wait on a real chain ${withEthereum ? "with" : "without"} an Ethereum URL`, () => {
    let real: RealChain, oracle;
    const resultOf = (sent) => real.client.waitForCallback(real.afterRuns(sent));

    before(async () => {
      real = await startRealChain({ withEthereum });
      oracle = await real.deploy("QuestionOracle", [real.agent.id]);
    });
    beforeEach(() => real.respond(({ prompt }) => `${prompt}!`));
    after(() => real.node.close());

    it("finds an AgentConsumer's request, answer and logs, and claims no cost", async () => {
      const hash = await oracle.write.ask(["Rain"]);
      const request = await real.client.getRequest(hash);
      expect(request).to.include({ prompt: "Rain", requester: oracle.address, agent: real.agent.id, status: "queued" });
      const [result] = await Promise.all([real.client.waitForCallback(hash), real.mine(10)]);

      const exact = (await real.backstage.getRequest(request.requestId))!;
      expect(result).to.deep.include({ text: "Rain!", runId: exact.runId, logs: exact.attempt!.logs, cost: undefined });
      expect(result.request).to.deep.include({
        callback: exact.callback,
        expiresAt: exact.expiresAt,
        result: exact.result,
      });
    });

    it("serves a client that starts after the delivery, has no key and knows only the hash or the id", async () => {
      const hash = await real.afterRuns(oracle.write.ask(["Late"]), 40);
      const stranger = () =>
        createTheseusClient({ substrateUrl: real.node.substrateUrl, ethereumUrl: real.node.ethUrl });
      const { requestId, text } = await stranger().waitForCallback(hash);
      expect(text).to.equal("Late!");
      expect((await stranger().waitForCallback(requestId)).text).to.equal("Late!");
    });

    it("keeps apart several requests of a consumer that is not built on the kit", async () => {
      const results = await real.client.waitForCallbacks(real.afterRuns(real.ask(["a", "b", "c"])));
      expect(results.map(({ text }) => text)).to.deep.equal(["a!", "b!", "c!"]);
      for (const { logs, requestId } of results) {
        const events = parseEventLogs({ abi: real.consumer.abi, logs: logs as never });
        expect(events.map(({ args }) => args.requestId)).to.deep.equal([requestId]);
      }
    });

    it("leaves out a request that a revert undid", async () => {
      const terms = { callback: zeroAddress, value: 0n, refTime: 0n, proofSize: 0n, deposit: 0n, ttl: 5 };
      const { abi, address, write } = real.consumer;
      const data = encodeFunctionData({ abi, functionName: "askAndRevert", args: [real.agent.id, ["0x"], terms] });
      const error = await rejection(resultOf(write.attempt([address, data, false])), "NoRequestError");
      expect(error.message).to.contain("made no agent request");
    });

    it("loses nothing when the socket drops, again and again, while the blocks pass", async () => {
      const hash = await oracle.write.ask(["Storm"]);
      const seen: string[] = [];
      const onLogs = (events) => seen.push(...events.map(({ args }) => args.answer));
      const stop = await real.client.watchCallbackEvents({ abi: oracle.abi, eventName: "QuestionAnswered", onLogs });
      const wait = real.client.waitForCallback(hash);
      for (let block = 0; block < 12; block++) {
        await new Promise((resolve) => setTimeout(resolve, 15));
        real.node.dropSockets();
        await real.mine(1);
      }
      expect((await wait).text).to.equal("Storm!");
      while (seen.length === 0) await new Promise((resolve) => setTimeout(resolve, 10));
      stop();
      expect(seen).to.deep.equal(["Storm!"]);
    });
  });
}

describe("what a real chain's wait concludes", () => {
  let real: RealChain;
  const resultOf = (sent, blocks?) => real.client.waitForCallback(real.afterRuns(sent, blocks));

  before(async () => (real = await startRealChain()));
  beforeEach(() => real.respond("YES"));
  afterEach(() => real.consumer.write.setMode([Mode.Store, 0n]));
  after(() => real.node.close());

  it("a failed run, with its reason", async () => {
    await real.respond(inject.failedRun("no model"));
    expect(await resultOf(real.ask())).to.include({ success: false, reason: "no model" });
  });

  it("the run's result, for a request that names no callback", async () => {
    expect(await resultOf(real.ask(["?"], { callback: zeroAddress }))).to.deep.include({ text: "YES", logs: [] });
  });

  it("a revert, with the reason that a dry run gives", async () => {
    await real.consumer.write.setMode([Mode.RevertCustom, 0n]);
    const error = await rejection(resultOf(real.ask()), "CallbackRevertedError");
    expect(error.errorName).to.equal("Refused");
    expect(error.message).to.contain("from a dry run");
  });

  it("a limit that was too low, with the figures", async () => {
    const weight = await rejection(resultOf(real.ask(["?"], { proofSize: 1000n })), "CallbackOutOfWeightError");
    expect(weight).to.include({ dimension: "proofSize", allowed: 1000n });
    expect((await rejection(resultOf(real.ask(["?"], { deposit: 1n })), "CallbackDepositError")).allowed).to.equal(1n);
  });

  it("no success for a callback that reverted in the same block as one to the same contract that ran", async () => {
    const consumer = await real.deploy("KitConsumer");
    await real.respond(inject.sequence(inject.delay(11, "refuse"), "fine"));
    const [refused, fine] = [await consumer.write.ask([real.agent.id]), await consumer.write.ask([real.agent.id])];
    await real.mine(16);
    const { request } = await rejection(real.client.waitForCallback(refused), "CallbackRevertedError");
    expect((await real.client.waitForCallback(fine)).blockNumber).to.equal(request.result.blockNumber);
  });

  it("that a silent callback ran only if the contract's state shows it", async () => {
    const quiet = await real.deploy("QuietConsumer");
    const { request, requestId } = await resultOf(real.ask(["?"], { callback: quiet.address }));
    expect(request.attempt).to.include({ evidence: "state" });
    expect(await quiet.read.answers([requestId])).to.equal(keccak256(stringToHex("YES")));

    await real.respond(inject.failedRun());
    const error = await rejection(resultOf(real.ask(["?"], { callback: quiet.address })), "CallbackUnconfirmedError");
    expect(error.request.result.success).to.equal(false);
  });

  it("an expiry, with what can be seen of its cause", async () => {
    await real.backstage.setAgentActive(real.agent.id, false);
    const error = await rejection(resultOf(real.ask(["?"], { ttl: 3 })), "RequestExpiredError");
    await real.backstage.setAgentActive(real.agent.id, true);
    expect(error.reason).to.equal("the agent is inactive");
  });

  it("the last known status when time or blocks run out, and no timer is left", async () => {
    await real.respond(inject.neverAnswer());
    const hash = await real.afterRuns(real.ask(), 5);
    const timers = () => process.getActiveResourcesInfo().filter((name) => name === "Timeout").length;
    const before = timers();
    for (const limit of [{ timeout: 50 }, { timeoutBlocks: 3 }]) {
      const error = await rejection(real.client.waitForCallback(hash, limit), "CallbackTimeoutError");
      expect(error.status).to.equal("running");
    }
    expect(timers()).to.be.at.most(before);
  });

  it("the requests that an AgentConsumer makes inside a callback", async () => {
    const oracle = await real.deploy("ReviewedOracle", [real.agent.id, real.agent.id]);
    await real.respond(inject.sequence("A draft.", "YES"));
    const results = await real.client.followCallbacks(real.afterRuns(oracle.write.ask(["?"]), 22));
    expect(results.map(({ text, request }) => [text, request.isPartial])).to.deep.equal([
      ["A draft.", undefined],
      ["YES", true],
    ]);
  });

  it("nothing about a hash or an id that it cannot find, and says how far it looked", async () => {
    const byHash = await rejection(real.client.waitForCallback(zeroHash, { timeout: 10 }), "NoRequestError");
    expect(byHash.message).to.contain("256 blocks");
    expect((await rejection(real.client.getRequest(999n), "NoRequestError")).message).to.contain(
      "no index of requests",
    );
  });
});

describe("a real chain's wait under other assumptions", () => {
  it("finds the run when run ids are global, and the callback when Root sends it or an expiry does", async () => {
    const assumptions = { runIdScope: "global", callbackSender: "root", output: "wrapped", expiry: "callback" };
    const real = await startRealChain({ assumptions });
    try {
      const other = await real.client.registerAgent({ name: "Other", prompt: "You differ." }, { endowment: "9 THE" });
      const oracle = await real.deploy("QuestionOracle", [other.id]);
      await real.respond(({ prompt }) => prompt);
      await real.respond(inject.expiry(), other.id);
      const expired = await oracle.write.ask(["?"]);
      const results = await real.client.waitForCallbacks(real.afterRuns(real.ask(["a", "b"]), 102));
      expect(results.map(({ runId, text }) => [runId, text])).to.deep.equal([
        [1n, "a"],
        [2n, "b"],
      ]);
      const { success, request } = await real.client.waitForCallback(expired);
      expect([success, request.status]).to.deep.equal([false, "expired"]);
    } finally {
      await real.node.close();
    }
  });
});

describe("a wait whose node stops", () => {
  it("says to check the node, and not to wait longer", async () => {
    const { client, ask, node } = await startRealChain();
    const backend = new LiveBackend(client.substrate);
    const {
      requests: [request],
    } = await backend.getTransactionRequests(await ask(), { timeout: 30_000 }).finally(node.close);
    const wait = backend.waitForRequest(request, { timeout: 50 });
    expect((await rejection(wait, "ConnectionError")).message).to.contain("that the node is running");
  });
});

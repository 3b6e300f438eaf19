import { expect } from "chai";
import hre from "hardhat";
import { agentsAbi, AGENTS_ADDRESS, ZERO_ADDRESS } from "hardhat-theseus/client";
import { encodeFunctionData, parseEventLogs, stringToHex } from "viem";

import { blockNumber, isolateTests, Mode, rejection, rpc, setUpConsumer } from "../support/callbacks";

describe("waitForCallback", () => {
  isolateTests();

  it("returns the round trip of a consumer written from the spec alone", async () => {
    const { consumer, ask } = await setUpConsumer({ respond: ({ prompt }) => `${prompt} Sí` });
    const hash = await ask("Did it rain?");
    const askedAt = await blockNumber();

    const result = await hre.theseus.waitForCallback(hash);

    expect(result).to.include({ success: true, text: "Did it rain? Sí", blockNumber: askedAt + 10n, runId: 0n });
    expect(await consumer.read.outputs([result.requestId])).to.equal(stringToHex("Did it rain? Sí"));
    expect(await blockNumber()).to.equal(askedAt + 10n);
    for (const figure of Object.values(result.cost)) expect(figure > 0n).to.equal(true);
  });

  it("returns the callback's logs, which eth_getLogs does not show", async () => {
    const { consumer, ask } = await setUpConsumer();
    const { logs, requestId } = await hre.theseus.waitForCallback(ask());

    const [event] = parseEventLogs({ abi: consumer.abi, logs });
    expect(event.args).to.include({ requestId, success: true });
    expect(await consumer.getEvents.CalledBack({}, { fromBlock: 0n })).to.deep.equal([]);
  });

  it("resolves when it starts after the delivery, and mines nothing", async () => {
    const { ask } = await setUpConsumer();
    const hash = await ask();
    await rpc("hardhat_mine", "0x64");
    const head = await blockNumber();

    expect(await hre.theseus.waitForCallback(hash)).to.include({ text: "YES", blockNumber: head - 90n });
    expect(await blockNumber()).to.equal(head);
  });

  it("serves many waits at once, and leaves no timer behind", async () => {
    const { ask } = await setUpConsumer({ respond: async ({ prompt }) => `re: ${prompt}` });
    const timers = () => process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length;
    const before = timers();
    const prompts = Array.from({ length: 50 }, (_, index) => `q${index}`);

    const results = await Promise.all(prompts.map((prompt) => hre.theseus.waitForCallback(ask(prompt))));

    expect(results.map(({ text }) => text)).to.deep.equal(prompts.map((prompt) => `re: ${prompt}`));
    expect(timers()).to.be.at.most(before);
  });

  it("waits as long as the agent takes", async () => {
    const { ask } = await setUpConsumer({ delayBlocks: 40 });
    const { blockNumber: calledBackAt, request } = await hre.theseus.waitForCallback(ask());
    expect(calledBackAt - request.requestedAt).to.equal(40n);
  });

  it("gives the last known status when its blocks run out, and can wait again", async () => {
    const { ask } = await setUpConsumer({ delayBlocks: 40 });
    const hash = await ask();

    const error = await rejection(hre.theseus.waitForCallback(hash, { timeoutBlocks: 5 }), "CallbackTimeoutError");

    expect(error.status).to.equal("running");
    expect(error.message).to.contain(`due in block ${error.request.requestedAt + 40n}`);
    expect(await blockNumber()).to.equal(error.request.requestedAt + 5n);
    expect((await hre.theseus.waitForCallback(hash)).text).to.equal("YES");
  });

  it("returns one result a request, in request order", async () => {
    const { ask } = await setUpConsumer({ respond: hre.theseus.inject.outOfOrder("a", "b", "c") });
    const hash = await ask(["1", "2", "3"]);

    const results = await hre.theseus.waitForCallbacks(hash);

    expect(results.map(({ text }) => text)).to.deep.equal(["a", "b", "c"]);
    expect(results[0].blockNumber > results[1].blockNumber && results[1].blockNumber > results[2].blockNumber).to.equal(
      true,
    );
    await rejection(hre.theseus.waitForCallback(hash), "MultipleRequestsError");
  });

  it("follows the requests made inside callbacks, up to a limit", async () => {
    const { consumer, ask } = await setUpConsumer({ respond: ({ runId }) => `run ${runId}` });
    await consumer.write.setMode([Mode.AskAgain, 2n]);
    const results = await hre.theseus.followCallbacks(ask());
    expect(results.map(({ text }) => text)).to.deep.equal(["run 0", "run 1", "run 2"]);
    expect(results[0].nextRequestIds).to.deep.equal([results[1].requestId]);

    await consumer.write.setMode([Mode.AskAgain, 99n]);
    expect((await rejection(hre.theseus.followCallbacks(ask(), { maxRequests: 3 }))).message).to.contain("maxRequests");
  });

  it("returns the run's result for a wallet's own request, which names no callback", async () => {
    const { argsOf } = await setUpConsumer();
    const [wallet] = await hre.viem.getWalletClients();
    const [agent, [input]] = argsOf();
    const args = [agent, input, ZERO_ADDRESS, 0n, 0n, 0n, 0n, 50] as const;

    const result = await hre.theseus.waitForCallback(
      wallet.writeContract({ address: AGENTS_ADDRESS, abi: agentsAbi, functionName: "requestAgent", args }),
    );

    expect(result).to.deep.include({ text: "YES", logs: [] });
  });

  it("fails the run when the input is no prompt, and names the form", async () => {
    const { consumer, argsOf } = await setUpConsumer();
    const [agent, , terms] = argsOf();
    const result = await hre.theseus.waitForCallback(consumer.write.ask([agent, [stringToHex("bare")], terms]));
    expect(result.success).to.equal(false);
    expect(result.reason).to.contain("StructuredValue");
  });

  describe("rejects with NoRequestError", () => {
    it("for a transaction that asked nothing", async () => {
      const { ask } = await setUpConsumer();
      await rejection(hre.theseus.waitForCallback(ask([])), "NoRequestError");
    });

    it("for a request that was rolled back with its frame, whose ids are then given out again", async () => {
      const { consumer, argsOf, ask } = await setUpConsumer();
      const { requestId } = await hre.theseus.getRequest(ask());
      const data = encodeFunctionData({ abi: consumer.abi, functionName: "askAndRevert", args: argsOf() });

      await rejection(
        hre.theseus.waitForCallback(consumer.write.attempt([consumer.address, data, false])),
        "NoRequestError",
      );

      expect(await hre.theseus.getRequest(ask())).to.include({ requestId: requestId + 1n, runId: 1n });
    });

    it("for a transaction that reverted, with its reason", async () => {
      const { consumer, argsOf } = await setUpConsumer();
      await rejection(consumer.write.askAndRevert(argsOf()));
      const { transactions } = await (await hre.viem.getPublicClient()).getBlock();

      const error = await rejection(hre.theseus.waitForCallback(transactions[0]), "NoRequestError");
      expect(error.message).to.contain("changed my mind");
    });

    it("for an unknown hash or id", async () => {
      await rejection(hre.theseus.waitForCallback(`0x${"11".repeat(32)}`), "NoRequestError");
      await rejection(hre.theseus.waitForCallback(999_999n), "NoRequestError");
    });
  });

  it("refuses what is no transaction hash", async () => {
    await rejection(hre.theseus.waitForCallback(undefined), "InvalidArgumentError");
    await rejection(hre.theseus.waitForCallback(`0x${"11".repeat(32)}`, { timeout: -1 }), "InvalidArgumentError");
  });

  it("says so when a snapshot takes its request away", async () => {
    const { ask } = await setUpConsumer({ respond: hre.theseus.inject.manual() });
    const snapshot = await rpc("evm_snapshot");
    const waiting = hre.theseus.waitForCallback(await ask());
    await new Promise(setImmediate);

    await Promise.all([rejection(waiting, "RequestRewoundError"), rpc("evm_revert", snapshot)]);
  });
});

import { expect } from "chai";
import hre from "hardhat";

import { blockNumber, isolateTests, Mode, rejection, setUpConsumer } from "../support/callbacks";

describe("a callback that fails", () => {
  isolateTests();

  async function failure(name, { mode = Mode.Store, terms = {}, ...agentOptions } = {}) {
    const { consumer, ask } = await setUpConsumer(agentOptions);
    await consumer.write.setMode([mode, 0n]);
    const error = await rejection(hre.theseus.waitForCallback(ask("Well?", terms)), name);
    expect(await consumer.read.outputs([error.requestId]), "rolled back").to.equal("0x");
    return error;
  }

  it("gives a revert's message", async () => {
    expect(await failure("CallbackRevertedError", { mode: Mode.RevertMessage })).to.include({ reason: "not today" });
  });

  it("decodes a custom error from the project's artifacts", async () => {
    const error = await failure("CallbackRevertedError", { mode: Mode.RevertCustom });
    expect(error).to.deep.include({ errorName: "Refused", args: [error.requestId, "no"] });
    expect(error.message).to.contain(`Refused(${error.requestId}, "no")`);
  });

  it("names a panic", async () => {
    expect((await failure("CallbackRevertedError", { mode: Mode.Panic })).reason).to.contain("underflow");
  });

  for (const [dimension, limit] of [
    ["refTime", 1_000_000n],
    ["proofSize", 2000n],
  ] as const) {
    it(`gives the ${dimension} that it needs, which then suffices`, async () => {
      const error = await failure("CallbackOutOfWeightError", { terms: { [dimension]: limit } });
      expect(error).to.include({ dimension, allowed: limit });

      const { ask } = await setUpConsumer();
      const { cost } = await hre.theseus.waitForCallback(ask("Well?", { [dimension]: error.used }));
      expect(Number(cost[dimension])).to.be.closeTo(Number(error.used), Number(error.used) / 10);
    });
  }

  it("says that no limit would do for an endless loop", async () => {
    const error = await failure("CallbackOutOfWeightError", { mode: Mode.Loop });
    expect(error.dimension).to.equal("refTime");
    expect(error.message).to.contain("the most that any limit gives");
  });

  it("gives the deposit that it needs, which then suffices", async () => {
    const error = await failure("CallbackDepositError", { terms: { deposit: 1n } });
    expect(error.allowed).to.equal(1n);

    const { ask } = await setUpConsumer();
    const { cost } = await hre.theseus.waitForCallback(ask("Well?", { deposit: error.used }));
    expect(cost.storageDeposit).to.equal(error.used);
  });

  it("says when the agent cannot pay the deposit", async () => {
    const error = await failure("CallbackDepositError", { endowment: "0.02 THE", salt: "poor" });
    expect(error.message).to.contain("Fund the agent");
    expect(error.used > error.allowed).to.equal(true);
  });

  it("names the limit that an oversized answer breaks", async () => {
    const { oversizedAnswer } = hre.theseus.inject;
    expect((await failure("CallbackOutOfWeightError", { respond: oversizedAnswer(8192) })).dimension).to.equal(
      "proofSize",
    );
    expect((await failure("CallbackRevertedError", { respond: oversizedAnswer(200_000) })).message).to.contain(
      "131,072",
    );
  });

  it("explains a request that an unfunded agent lets expire", async () => {
    const error = await failure("RequestExpiredError", { endowment: 0n, salt: "unfunded" });
    expect(error.reason).to.contain("unfunded");
    expect(await blockNumber()).to.equal(error.request.expiresAt + 1n);
  });

  it("reaches the end of the longest TTL at once", async () => {
    await failure("RequestExpiredError", { respond: hre.theseus.inject.expiry(), terms: { ttl: 2 ** 31 } });
  });

  it("returns the callback's value to the requester", async () => {
    const { consumer, ask } = await setUpConsumer();
    const [wallet] = await hre.viem.getWalletClients();
    const client = await hre.viem.getPublicClient();
    await wallet.sendTransaction({ to: consumer.address, value: 5n });
    await consumer.write.setMode([Mode.RevertMessage, 0n]);

    const hash = await ask("Well?", { value: 1n });
    expect(await client.getBalance(consumer)).to.equal(4n);
    await rejection(hre.theseus.waitForCallback(hash), "CallbackRevertedError");
    expect(await client.getBalance(consumer)).to.equal(5n);
  });
});

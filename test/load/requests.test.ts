import { expect } from "chai";
import hre from "hardhat";
import { hexToString } from "viem";

import { MAX_CALL_DATA_BYTES } from "../../plugin/protocol/limits";
import { isolateTests, rejection, setUpConsumer } from "../support/callbacks";

describe("under load", function () {
  this.timeout(120_000);
  isolateTests();

  it("answers 1,000 pending requests, each with its own answer", async () => {
    const { consumer, ask } = await setUpConsumer({
      respond: async ({ prompt }) => `Re: ${prompt}`,
      delayBlocks: 2000,
    });
    const hashes = [];
    for (let at = 0; at < 1000; at++) hashes.push(await ask(`Question ${at}`));
    expect(await hre.theseus.getPendingRequests()).to.have.length(1000);

    const results = await Promise.all(hashes.map((hash) => hre.theseus.waitForCallback(hash)));

    for (const [at, { requestId }] of results.entries()) {
      expect(hexToString(await consumer.read.outputs([requestId]))).to.equal(`Re: Question ${at}`);
    }
    expect(await hre.theseus.getPendingRequests()).to.deep.equal([]);
  });

  describe("an answer", () => {
    // The selector, four head words and a length come before it, and it is padded to a word.
    const LONGEST = Math.floor((MAX_CALL_DATA_BYTES - 4 - 5 * 32) / 32) * 32;

    async function answerWith(bytes) {
      const { ask } = await setUpConsumer({ respond: hre.theseus.inject.oversizedAnswer(bytes) });
      const [{ account }] = await hre.viem.getWalletClients();
      return hre.theseus.waitForCallback(ask("Well?", { callback: account.address }));
    }

    it("arrives whole at the most that a call can carry", async () => {
      expect((await answerWith(LONGEST)).text).to.have.length(LONGEST);
    });

    it("names the limit when it is one byte longer", async () => {
      const { ask } = await setUpConsumer({ respond: hre.theseus.inject.oversizedAnswer(LONGEST + 1) });
      const { message } = await rejection(hre.theseus.waitForCallback(ask()), "CallbackRevertedError");
      expect(message).to.include("131,072");
    });

    it("fails its run past the most that a model can write", async () => {
      const { success, reason } = await answerWith(2 ** 20 + 1);
      expect(success).to.equal(false);
      expect(reason).to.include("limited to 1048576");
    });
  });
});

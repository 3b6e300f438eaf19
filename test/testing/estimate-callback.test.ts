import { expect } from "chai";
import hre from "hardhat";

import { blockNumber, isolateTests, Mode, rejection, setUpConsumer } from "../support/callbacks";

describe("estimateCallback", () => {
  isolateTests();
  const answer = "x".repeat(500);

  it("predicts the cost, changes nothing, and recommends limits that hold at twice the cost", async () => {
    const { consumer, ask } = await setUpConsumer({ respond: answer });
    const hash = await ask();
    const head = await blockNumber();

    const { cost, recommended, limits } = await hre.theseus.estimateCallback(hash, answer);

    const { requestId } = await hre.theseus.getRequest(hash);
    expect([await blockNumber(), await consumer.read.outputs([requestId]), limits.proofSize]).to.deep.equal([
      head,
      "0x",
      2_500_000n,
    ]);
    expect((await hre.theseus.waitForCallback(hash)).cost).to.deep.equal(cost);

    await hre.theseus.assume({ callbackCostFactor: 2 });
    const { storageDeposit: deposit, ...weight } = recommended;
    expect((await hre.theseus.waitForCallback(ask("Well?", { ...weight, deposit }))).success).to.equal(true);
  });

  it("measures past the request's own limits", async () => {
    const { ask } = await setUpConsumer();
    const { cost } = await hre.theseus.estimateCallback(ask("Well?", { proofSize: 1n }), answer);
    expect(cost.proofSize > 1n).to.equal(true);
  });

  it("rejects when the callback would revert", async () => {
    const { consumer, ask } = await setUpConsumer();
    await consumer.write.setMode([Mode.RevertMessage, 0n]);
    await rejection(hre.theseus.estimateCallback(ask(), answer), "CallbackRevertedError");
  });
});

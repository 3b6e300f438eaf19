import { expect } from "chai";
import hre from "hardhat";
import { readAgent, ToolError } from "hardhat-theseus/client";
import { parseEventLogs, parseUnits } from "viem";

import { rejection } from "../support/callbacks";
import { isolateTests } from "./support";

const MAX_AGE = 900n;

/** Does what the agent's prompt asks of a model. */
async function reportPrice({ definition, tools }) {
  const [address] = definition.systemPrompt.match(/0x[0-9a-f]{40}/i);
  try {
    const page = await tools.call("web_fetch", { url: definition.systemPrompt.match(/https:\S+/)[0] });
    const price = parseUnits(JSON.parse(page).data.amount, 8);
    await tools.call("contracts.call", { address, function: "report(uint128)", args: [price] });
    return `Reported ${price}.`;
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    return error.message;
  }
}

describe("PriceFeed", () => {
  let agent, feed, amount;
  const price = async () => (await feed.read.latestPrice())[0];
  const refusal = async () => (await rejection(feed.read.latestPrice())).message;
  const web_fetch = () => {
    if (amount === undefined) throw new ToolError("503 Service Unavailable");
    return JSON.stringify({ data: { amount } });
  };

  isolateTests();
  beforeEach(async () => {
    amount = "3150.25";
    agent = await hre.theseus.registerAgent("agents/price-feed", { respond: reportPrice, tools: { web_fetch } });
    feed = await hre.viem.deployContract("PriceFeed", [agent.address, MAX_AGE]);
    // Each needs the other's address, so the agent learns the feed's last.
    await agent.update({ prompt: readAgent("agents/price-feed").prompt.replace("FEED_ADDRESS", feed.address) });
  });

  it("has no price until the first heartbeat, and a new one after each", async () => {
    expect(await refusal()).to.contain("NoPrice");
    const first = await agent.waitForHeartbeat();
    expect(await price()).to.equal(315025000000n);
    expect(parseEventLogs({ abi: feed.abi, logs: first.transcript[1].logs })[0].args).to.deep.equal({
      price: 315025000000n,
    });

    amount = "2999";
    const second = await agent.waitForHeartbeat();
    expect(await price()).to.equal(299900000000n);
    expect(second.queuedAt - first.queuedAt).to.equal(50n);
  });

  it("keeps its price when the source is down or gives zero", async () => {
    await agent.waitForHeartbeat();
    amount = undefined;
    expect((await agent.waitForHeartbeat()).text).to.contain("503");
    amount = "0";
    expect((await agent.waitForHeartbeat()).text).to.contain("ZeroPrice()");
    expect(await price()).to.equal(315025000000n);
  });

  it("goes stale when the agent runs out of funds, and recovers once it is funded", async () => {
    await agent.waitForHeartbeat();
    await agent.setBalance("0.02 THE");
    await agent.waitForHeartbeat();
    await agent.waitForHeartbeat();
    expect(await agent.getBalance()).to.equal(0n);

    // Heartbeats are 300 s apart, so three are skipped before the last price is too old.
    for (let skipped = 1; skipped <= 4; skipped++) {
      expect(await price()).to.equal(315025000000n);
      const { reason } = await rejection(agent.waitForHeartbeat(), "HeartbeatSkippedError");
      expect(reason).to.equal("InsufficientAgentBalance");
    }
    expect(await refusal()).to.contain("StalePrice");

    const [wallet] = await hre.viem.getWalletClients();
    await wallet.sendTransaction({ to: agent.address, value: parseUnits("1", 18) });
    amount = "3200";
    await agent.waitForHeartbeat();
    expect(await price()).to.equal(320000000000n);
  });

  it("gets no first price from an agent that can pay for a run but not for the storage", async () => {
    await agent.setBalance("0.01 THE");
    expect((await agent.waitForHeartbeat()).transcript[1].error).to.contain("StorageDepositNotEnoughFunds");
    expect(await refusal()).to.contain("NoPrice");
  });

  it("takes a price from nobody else", async () => {
    expect((await rejection(feed.write.report([1n]))).message).to.contain("NotAgent");
  });
});

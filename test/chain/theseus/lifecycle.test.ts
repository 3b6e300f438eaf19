import { expect } from "chai";
import hre from "hardhat";

import { HEARTBEAT_PROMPT } from "../../../plugin/protocol/assumptions";
import { blockNumber, isolateTests, rejection, rpc, setUpConsumer } from "../../support/callbacks";
import { registerActor, RUN_FEE, THE } from "./tools/support";

const { inject } = hre.theseus;
const mine = (blocks) => rpc("hardhat_mine", `0x${blocks.toString(16)}`);
const registerScheduled = (schedule, options = {}) =>
  registerActor("Scheduled", { respond: "Tick.", ...options }, { mode: "autonomous", schedule });
const errorOf = async (promise) => (await rejection(promise, "DispatchError")).error;

describe("an agent's mode", () => {
  isolateTests();

  for (const [mode, cost] of [
    ["managed", 0n],
    ["autonomous", RUN_FEE],
    ["sovereign", RUN_FEE],
  ] as const) {
    it(`decides who pays for a called run: ${mode}`, async () => {
      const agent = await registerActor("Actor", { mode, respond: "Yes." });
      const before = await agent.getBalance();
      expect(await agent.run("Well?", { value: "2 THE" })).to.include({
        text: "Yes.",
        trigger: "Extrinsic",
        prompt: "Well?",
      });
      expect(await agent.getBalance()).to.equal(before + 2n * THE - cost);
    });
  }

  it("gives a sovereign agent no owner, and a managed one no schedule", async () => {
    const [sovereign, managed] = [await registerActor("Free", { mode: "sovereign" }), await registerActor()];
    expect(await errorOf(sovereign.update({ active: false }))).to.equal("NotAgentOwner");
    expect(await errorOf(managed.update({ schedule: 5 }))).to.equal("ManagedAgentCannotSchedule");
    await rejection(managed.waitForHeartbeat(), "NoHeartbeatError");
  });
});

describe("heartbeats", () => {
  const outcomesOf = async (agent) => (await agent.getHeartbeats()).map(({ seq, skipped }) => skipped ?? seq);
  isolateTests();

  it("start a run at each interval, at the agent's expense, also inside hardhat_mine", async () => {
    const agent = await registerScheduled(100);
    const [registeredAt, before] = [await blockNumber(), await agent.getBalance()];
    expect(await agent.waitForHeartbeat()).to.include({
      trigger: "Heartbeat",
      prompt: HEARTBEAT_PROMPT,
      text: "Tick.",
    });
    await mine(250);
    expect((await agent.getHeartbeats()).map(({ blockNumber }) => blockNumber - registeredAt)).to.deep.equal([
      100n,
      200n,
      300n,
    ]);
    expect(await agent.getBalance()).to.equal(before - 3n * RUN_FEE);
  });

  it("are skipped while a run is in progress, whatever started it", async () => {
    const agent = await registerScheduled(4, { delayBlocks: 6 });
    await agent.startRun("Go.");
    const { reason, message } = await rejection(agent.waitForHeartbeat(), "HeartbeatSkippedError");
    expect([reason, message.includes("allow_parallel")]).to.deep.equal(["PreviousRunInProgress", true]);
    await mine(12);
    expect(await outcomesOf(agent)).to.deep.equal(["PreviousRunInProgress", 1n, "PreviousRunInProgress", 2n]);
  });

  it("overlap under allow_parallel", async () => {
    const agent = await hre.theseus.registerAgent("test/chain/theseus/parallel", { respond: "Tick." });
    await mine(12);
    expect((await agent.getRuns()).map(({ status }) => status)).to.deep.equal(["running", "running", "running"]);
  });

  it("are skipped while the agent cannot pay", async () => {
    const agent = await registerScheduled(5);
    await agent.setBalance(2n * RUN_FEE - 1n);
    await mine(10);
    await agent.setBalance(RUN_FEE);
    await mine(5);
    expect(await outcomesOf(agent)).to.deep.equal([0n, "InsufficientAgentBalance", 1n]);
  });

  it("are not skipped because a responder is slow in real time", async () => {
    const agent = await registerScheduled(5, {
      respond: () => new Promise((resolve) => setTimeout(resolve, 20, "Tick.")),
    });
    await agent.startRun("Go.");
    expect((await agent.waitForHeartbeat()).seq).to.equal(1n);
  });

  it("follow an update of the schedule, and wait while the agent is inactive", async () => {
    const agent = await registerActor("Later", { mode: "autonomous" });
    await agent.update({ schedule: 7 });
    const updatedAt = await blockNumber();
    expect((await agent.waitForHeartbeat()).queuedAt).to.equal(updatedAt + 7n);

    await agent.update({ active: false });
    await rejection(agent.waitForHeartbeat(), "NoHeartbeatError");
    await mine(1_000_000);
    await agent.update({ active: true });
    await agent.update({ schedule: 0 });
    await mine(100);
    expect(await outcomesOf(agent)).to.deep.equal([0n, 1n]);
  });

  it("hand the next wait an exception that a responder threw while nobody waited", async () => {
    const bug = new Error("bug");
    const agent = await registerScheduled(5, { respond: () => Promise.reject(bug) });
    await mine(8);
    expect(await rejection(agent.waitForHeartbeat())).to.equal(bug);
  });

  it("refuse at once a stretch of blocks that would hold too many of them", async () => {
    await registerScheduled(5);
    const { agent, ask } = await setUpConsumer();
    await agent.setBalance(0n);
    const [hash, before] = [await ask("Well?", { ttl: 2 ** 32 - 1 }), await blockNumber()];
    await rejection(hre.theseus.waitForCallback(hash), "TooManyHeartbeatsError");
    expect((await rejection(mine(250_005))).message).to.contain('50001 heartbeats of "Scheduled"');
    expect(await blockNumber()).to.equal(before);
  });

  it("are rewound by a snapshot", async () => {
    const agent = await registerScheduled(5);
    const snapshot = await rpc("evm_snapshot");
    const first = await agent.waitForHeartbeat();
    await mine(20);
    await rpc("evm_revert", snapshot);
    expect(await agent.getHeartbeats()).to.deep.equal([]);
    expect(await agent.waitForHeartbeat()).to.deep.equal(first);
  });
});

describe("a run in flight", () => {
  isolateTests();

  it("keeps the prompt that it started with through an update", async () => {
    const agent = await registerActor("Actor", {
      respond: ({ definition }) => definition.systemPrompt,
      delayBlocks: 5,
    });
    const seq = await agent.startRun("Go.");
    await agent.update({ prompt: "You rest." });
    expect([(await agent.waitForRun(seq)).text, (await agent.run("Go.")).text]).to.deep.equal([
      "You act.",
      "You rest.",
    ]);
  });

  it("finishes after its agent is deactivated, though no other starts", async () => {
    const agent = await registerActor("Actor", { respond: "Done.", delayBlocks: 5 });
    const seq = await agent.startRun("Go.");
    await agent.update({ active: false });
    expect(await errorOf(agent.startRun("Go."))).to.equal("AgentInactive");
    expect((await agent.waitForRun(seq)).text).to.equal("Done.");
  });

  it("makes no callback once it is cancelled", async () => {
    const { agent, consumer, ask } = await setUpConsumer();
    const hash = await ask();
    await agent.cancelRun(0n);
    expect((await rejection(hre.theseus.waitForCallback(hash), "RequestExpiredError")).message).to.contain(
      "was cancelled",
    );
    await mine(20);
    expect(await consumer.read.outputs([0n])).to.equal("0x");
    expect(await errorOf(agent.cancelRun(0n))).to.equal("RunAlreadyEnded");
  });

  it("refunds its budget when it is cancelled, and its waiting caller goes on", async () => {
    const helper = await registerActor("Helper", { respond: inject.manual() });
    const args = { to: helper.id, message: { prompt: "Help." }, value: THE, wait: true };
    const caller = await registerActor("Caller", {
      respond: ({ tools }) => tools.call("agents.call", args).catch(({ message }) => message),
    });
    const [before, seq] = [await caller.getBalance(), await caller.startRun("Go.")];
    await mine(5);
    await helper.cancelRun(0n);
    expect((await caller.waitForRun(seq)).text).to.contain("run is cancelled");
    expect(await caller.getBalance()).to.equal(before - RUN_FEE);
  });

  it("is given up on after timeoutBlocks, or at once if it will never answer", async () => {
    const agent = await registerActor("Actor", {
      respond: inject.sequence("Late.", inject.neverAnswer(), inject.expiry()),
      delayBlocks: 9,
    });
    expect((await rejection(agent.run("Go.", { timeoutBlocks: 3 }), "RunUnfinishedError")).status).to.equal("running");
    expect((await rejection(agent.run("Go."), "RunUnfinishedError")).reason).to.contain("never to answer");
    expect((await rejection(agent.run("Go."), "RunUnfinishedError")).reason).to.contain("never to start");
  });

  it("cannot be named by a number or a seq that is unknown, nor its agent updated with bad values", async () => {
    const agent = await registerActor();
    expect(await errorOf(agent.waitForRun(0n))).to.equal("RunNotFound");
    await rejection(agent.waitForRun(0), "InvalidArgumentError");
    for (const changes of [{ systemPrompt: "x" }, { schedule: 1.5 }, { active: "no" }]) {
      await rejection(agent.update(changes), "InvalidArgumentError");
    }
  });
});

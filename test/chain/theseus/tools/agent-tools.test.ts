import { expect } from "chai";
import hre from "hardhat";

import { isolateTests, rejection, setUpConsumer } from "../../../support/callbacks";
import { act, refusal, registerActor, RUN_FEE, STRANGER, THE, use } from "./support";

const { inject } = hre.theseus;
const to = (agent, changes = {}) => ({
  to: agent.ss58,
  message: { prompt: "Well?" },
  value: THE,
  wait: true,
  ...changes,
});
/** A responder that asks another agent, and answers with its answer or the refusal. */
const relay =
  (target, changes?) =>
  ({ tools }) =>
    tools.call("agents.call", to(target, changes)).then(
      ({ answer }) => answer ?? "sent",
      ({ message }) => message,
    );

describe("the agent.* and agents.* tools", () => {
  let agent, other;
  isolateTests();
  beforeEach(async () => {
    agent = await registerActor();
    other = await registerActor("Other", { respond: ({ prompt, trigger }) => `${trigger}: ${prompt}`, delayBlocks: 5 });
  });

  it("agent.set_metadata replaces even a sovereign agent's profile, within its limits", async () => {
    const sovereign = await registerActor("Sovereign", { mode: "sovereign" });
    await use(sovereign, "agent.set_metadata", { description: "Free.", tags: ["a"] });
    expect(await refusal(sovereign, "agent.set_metadata", { tags: Array(9).fill("a") })).to.contain("TooManyTags");
    expect(await use(agent, "agents.get_info", { agent_id: sovereign.id })).to.include({
      description: "Free.",
      mode: "sovereign",
    });
  });

  it("agents.get_info gives an agent's card", async () => {
    const narrow = await registerActor("Narrow", {}, { nativeTools: ["chain.balance"] });
    expect(await use(agent, "agents.get_info", { agent_id: narrow.address })).to.deep.equal({
      name: "Narrow",
      description: "",
      mode: "managed",
      active: true,
      version: 1,
      protocolVersion: "1.0",
      capabilities: ["chain.balance", "capabilities.list", "capabilities.describe", "capabilities.search"],
      inputSchema: { type: "object", properties: { prompt: { type: "string" } }, required: ["prompt"] },
    });
    expect(await refusal(agent, "agents.get_info", { agent_id: STRANGER })).to.contain("AgentNotFound");
  });

  it("agents.get_inbox lists unanswered messages from contracts and agents", async () => {
    await agent.respond(inject.manual());
    const { consumer, argsOf } = await setUpConsumer();
    await consumer.write.ask([agent.id, ...argsOf().slice(1)]);
    const { task_id } = await use(other, "agents.call", to(agent, { wait: false }));
    const { messages } = await use(agent, "agents.get_inbox");
    expect(messages.map(({ source }) => source)).to.deep.equal([
      { contract: consumer.address.toLowerCase() },
      { agent: other.ss58 },
    ]);
    expect(messages[1]).to.deep.include({ task_id, queued_at: Number((await agent.getRuns())[1].queuedAt) });
    expect(await refusal(agent, "agents.get_inbox", { agent_id: other.id })).to.contain("Unrecognized key");
  });

  describe("agents.call", () => {
    it("waits for the other agent's answer", async () => {
      expect(await use(agent, "agents.call", to(other))).to.deep.equal({
        task_id: `${other.ss58}:0`,
        answer: "Agent: Well?",
      });
    });

    it("by default only starts the other run", async () => {
      expect(await use(agent, "agents.call", to(other, { wait: undefined }))).to.deep.equal({
        task_id: `${other.ss58}:0`,
      });
      expect((await other.getRuns())[0].status).to.equal("running");
      expect((await other.waitForRun(0n)).text).to.equal("Agent: Well?");
    });

    it("waits for several agents at once, and gives results in the order of the calls", async () => {
      const quick = await registerActor("Quick", { respond: "quick" });
      const results = await act(agent, (tools) =>
        Promise.all([other, quick].map((each) => tools.call("agents.call", to(each)))),
      );
      expect(results.map(({ answer }) => answer)).to.deep.equal(["Agent: Well?", "quick"]);
    });

    it("escrows a managed agent's budget, and refunds what its run did not cost", async () => {
      const [mine, theirs] = [await agent.getBalance(), await other.getBalance()];
      await use(agent, "agents.call", to(other, { wait: false }));
      expect(await agent.getBalance()).to.equal(mine - THE);
      await other.waitForRun(0n);
      expect([await agent.getBalance(), await other.getBalance()]).to.deep.equal([mine - RUN_FEE, theirs]);
    });

    it("refunds the whole budget if the run never starts", async () => {
      const before = await agent.getBalance();
      await other.respond(inject.expiry());
      expect(await refusal(agent, "agents.call", to(other))).to.contain("run is expired");
      expect(await agent.getBalance()).to.equal(before);
    });

    it("pays a self-funded agent outright", async () => {
      const free = await registerActor("Free", { mode: "autonomous", respond: "Thanks." });
      const [mine, theirs] = [await agent.getBalance(), await free.getBalance()];
      await use(agent, "agents.call", to(free));
      expect([await agent.getBalance(), await free.getBalance()]).to.deep.equal([mine - THE, theirs + THE - RUN_FEE]);
    });

    it("refuses a small budget, an unknown or inactive agent, and reports a failed run", async () => {
      expect(await refusal(agent, "agents.call", to(other, { value: undefined }))).to.contain("InsufficientRunBudget");
      expect(await refusal(agent, "agents.call", to(other, { value: 10n ** 20n }))).to.contain("FundsUnavailable");
      expect(await refusal(agent, "agents.call", to(other, { to: STRANGER }))).to.contain("AgentNotFound");
      expect(await refusal(agent, "agents.call", to(other, { message: "hi" }))).to.contain("message");
      expect(await other.getRuns()).to.deep.equal([]);
      await other.respond(inject.failedRun("out of ideas"));
      expect(await refusal(agent, "agents.call", to(other))).to.contain("run failed: out of ideas");
      await other.deactivate();
      expect(await refusal(agent, "agents.call", to(other))).to.contain("AgentInactive");
    });

    it("may not re-enter an agent that waits, though it may call back one that does not", async () => {
      expect(await refusal(agent, "agents.call", to(agent))).to.contain('Re-entry: "Actor" is waiting');
      await other.respond(relay(agent, { wait: false }));
      await agent.respond(relay(other));
      expect((await agent.run("Go.")).text).to.contain('Re-entry: "Actor" is waiting');
      await agent.respond(inject.sequence(relay(other, { wait: false }), "Again."));
      await agent.run("Go.");
      expect((await other.waitForRun(1n)).text).to.equal("sent");
    });

    it("stops at the hop limit", async () => {
      const [third, fourth] = [await registerActor("Third"), await registerActor("Fourth", { respond: "End." })];
      await Promise.all([agent.respond(relay(other)), other.respond(relay(third)), third.respond(relay(fourth))]);
      expect((await agent.run("Go.")).text).to.contain("may have 2 hops, and this would be hop 3");
      await hre.theseus.assume({ maxAgentHops: 3 });
      expect((await agent.run("Go.")).text).to.equal("End.");
    });

    it("hands the waiter an exception from the other responder, or why it will never answer", async () => {
      const bug = new Error("bug");
      await agent.respond(relay(other));
      await other.respond(inject.sequence(() => Promise.reject(bug), inject.neverAnswer()));
      expect(await rejection(agent.run("Go."))).to.equal(bug);
      const { message } = await rejection(agent.run("Go."), "RunUnfinishedError");
      expect(message).to.contain('it waits for "Other", whose run is running: the agent is scripted never to answer');
    });
  });
});

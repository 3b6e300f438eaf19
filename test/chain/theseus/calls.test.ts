import { expect } from "chai";

import { EmbeddedChain } from "../../../plugin/chain";
import { fromHex } from "../../../plugin/chain/bytes";
import { DEV_SUBSTRATE_ACCOUNTS } from "../../../plugin/chain/dev-accounts";
import * as calls from "../../../plugin/chain/theseus/calls";
import { hashPayload } from "../../../plugin/protocol/agent-id";
import { RUN_FEE } from "../../../plugin/protocol/assumptions";
import { encodeCompiledAgent } from "../../../plugin/protocol/compiled-agent";
import { encodeAgentInput } from "../../../plugin/protocol/structured-value";
import { toScript } from "../../../plugin/testing/responder";
import { sampleAgent, sampleTool } from "../../protocol/sample-agent";

const { "//Alice": alice, "//Bob": bob, "//Charlie": charlie } = DEV_SUBSTRATE_ACCOUNTS;
const THE = 10n ** 12n;
const input = (prompt) => fromHex(encodeAgentInput({ prompt }));

describe("the Agents pallet's calls", () => {
  let chain, runtime;
  const send = (call, ...args) => chain.miner.mineWith(() => call(runtime, ...args));
  const errorOf = (call, ...args) => send(call, ...args).then(expect.fail, ({ error }) => error);
  const lastEvents = () => runtime.blocks.eventsOf(runtime.blocks.head).filter(({ pallet }) => pallet === "Agents");
  const register = async (mode, endowment = THE) => {
    const payload = encodeCompiledAgent(sampleAgent({ name: mode }));
    return (await send(calls.registerShipAgent, alice, { mode, endowment, payload, salt: "0x" })).account;
  };

  beforeEach(() => ({ runtime } = chain = new EmbeddedChain()));

  it("starts a called run at once and ends it after the latency", async () => {
    const agent = await register("sovereign");
    await send(calls.callAgent, bob, agent, 5n, input("hi"));
    expect(lastEvents()[0].fields).to.deep.equal({ run_id: { agent, seq: 0n }, trigger: "Extrinsic" });
    expect(runtime.balances.free(agent)).to.equal(THE + 5n - RUN_FEE);
    await chain.miner.mine(10);
    expect(lastEvents().map(({ name }) => name)).to.deep.equal(["RunCompleted"]);
  });

  it("loads no tools for a responder that uses none", async () => {
    const agent = await register("sovereign");
    runtime.scripts.set(
      agent,
      toScript(async () => "YES"),
    );
    await send(calls.callAgent, bob, agent, 0n, input("hi"));
    await chain.miner.mine(10);
    expect([runtime.runs.get(0).result.success, runtime.toolbox]).to.deep.equal([true, undefined]);
  });

  it("has the caller pay for a managed agent's run", async () => {
    const agent = await register("managed", 0n);
    const before = runtime.balances.free(bob);
    await send(calls.callAgent, bob, agent, 0n, input("hi"));
    expect(before - runtime.balances.free(bob)).to.equal(RUN_FEE);
  });

  it("refuses to call an agent that is unknown, unfunded or inactive", async () => {
    const agent = await register("autonomous", 0n);
    expect(await errorOf(calls.callAgent, bob, bob, 0n, input("hi"))).to.equal("AgentNotFound");
    expect(await errorOf(calls.callAgent, bob, agent, 0n, input("hi"))).to.equal("InsufficientRunBudget");
    await send(calls.updateAgent, alice, agent, { active: false });
    expect(await errorOf(calls.callAgent, bob, agent, THE, input("hi"))).to.equal("AgentInactive");
    expect(runtime.runs.nextSeq(agent)).to.equal(0n);
  });

  it("lets only the owner update, and bumps the version only for a new graph", async () => {
    const [agent, sovereign] = [await register("autonomous"), await register("sovereign")];
    expect(await errorOf(calls.updateAgent, bob, agent, {})).to.equal("NotAgentOwner");
    expect(await errorOf(calls.updateAgent, alice, sovereign, {})).to.equal("NotAgentOwner");

    await send(calls.updateAgent, alice, agent, { name: "New", scheduleIntervalBlocks: 500 });
    expect(runtime.agents.get(agent)).to.include({ name: "New", version: 1 });
    expect(runtime.agents.get(agent).schedule.intervalBlocks).to.equal(500);
    const compiled = encodeCompiledAgent(sampleAgent());
    await send(calls.updateAgent, alice, agent, { compiled, scheduleIntervalBlocks: 0 });
    const compiledHash = hashPayload(compiled);
    expect(runtime.agents.get(agent)).to.include({ name: "New", version: 2, compiledHash, schedule: undefined });
  });

  it("holds an update to the rules of a registration", async () => {
    const agent = await register("managed");
    const refusalOf = (update) => errorOf(calls.updateAgent, alice, agent, update);
    expect(await refusalOf({ scheduleIntervalBlocks: 5 })).to.equal("ManagedAgentCannotSchedule");
    expect(await refusalOf({ tools: [sampleTool("chain.balance", "byo")] })).to.equal("ToolNameCollidesWithNative");
    expect(await refusalOf({ compiled: "0x00" })).to.equal("InvalidMessageEncoding");
  });

  it("lets the owner or the agent itself set a profile of bounded size", async () => {
    const agent = await register("sovereign");
    const profile = { description: "Judges.", avatarUri: "", tags: ["law"] };
    expect(await errorOf(calls.setAgentMetadata, alice, agent, profile)).to.equal("NotAgentOwner");
    const wordy = { ...profile, tags: ["é".repeat(17)] };
    expect(await errorOf(calls.setAgentMetadata, agent, agent, wordy)).to.equal("TagTooLong");
    await send(calls.setAgentMetadata, agent, agent, profile);
    expect(runtime.agents.get(agent).profile).to.deep.equal(profile);
  });

  it("lets the caller or the owner cancel a run, once", async () => {
    const agent = await register("managed");
    const key = { agent, seq: 0n };
    expect(await errorOf(calls.cancelRun, bob, key)).to.equal("RunNotFound");
    await send(calls.callAgent, bob, agent, 0n, input("hi"));
    expect(await errorOf(calls.cancelRun, charlie, key)).to.equal("NotAgentOwner");
    await send(calls.cancelRun, bob, key);
    await chain.miner.mine(20);
    expect(runtime.runs.find(key).status).to.equal("cancelled");
    expect(await errorOf(calls.cancelRun, alice, key)).to.equal("RunAlreadyEnded");
  });

  it("resumes only a run that waits, with the new input", async () => {
    const agent = await register("managed");
    const key = { agent, seq: 0n };
    const respond = ({ prompt }) => ({ kind: "answer", output: Buffer.from(prompt) });
    runtime.scripts.set(agent, { steps: [{ kind: "manual" }], rest: { kind: "function", respond } });
    await send(calls.callAgent, bob, agent, 0n, input("first"));
    await send(calls.resumeAgentRun, bob, key, input("hi"));
    expect(await errorOf(calls.resumeAgentRun, bob, key, input("again"))).to.equal("RunNotWaitingForInput");
    await chain.miner.mine(10);
    expect(runtime.runs.find(key).result.output).to.equal("0x6869");
  });
});

import { expect } from "chai";

import { readAgent } from "../../../../plugin/agents";
import { ToolError } from "../../../../plugin/protocol/tool-calls";
import { connectSimulation } from "../../../../plugin/testing/remote-simulation";
import { registerTestAgent } from "../../../../plugin/testing/test-agent";
import { rejection } from "../../../support/callbacks";
import { callNode, startTestNode } from "../../../support/node";
import { connectPolkadotJs, include, THE } from "../substrate/polkadot-js";

describe("Tools and heartbeats on a node, from a test", function () {
  this.timeout(60_000);
  let node, connection, api, alice, snapshot;
  const register = (name, options = {}, fields = {}) =>
    registerTestAgent(
      connection,
      { name, prompt: "You act.", nativeTools: "all", ...fields },
      { delayBlocks: 1, ...options },
    );
  const head = async () => Number(await callNode(node.ethUrl, "eth_blockNumber"));

  /** The Agents pallet's events during `work`, as a stock Substrate client decodes them. */
  async function eventsDuring(work) {
    const events = [];
    const first = (await head()) + 1;
    await work();
    for (let block = first, last = await head(); block <= last; block++) {
      for (const { event } of await api.query.system.events.at(await api.rpc.chain.getBlockHash(block))) {
        if (event.section === "agents") events.push({ event: event.method, ...event.data.toHuman() });
      }
    }
    return events;
  }

  before(async () => {
    node = await startTestNode();
    const simulation = connectSimulation(node.substrateUrl);
    connection = { backend: simulation, simulation, isSimulated: true, getErrorAbi: async () => [], warn() {} };
    ({ api, alice } = await connectPolkadotJs(node.substrateUrl));
  });
  beforeEach(async () => (snapshot = await callNode(node.ethUrl, "evm_snapshot")));
  afterEach(() => callNode(node.ethUrl, "evm_revert", snapshot));
  after(async () => {
    await api.disconnect();
    await node.close();
    expect(node.lines.join("\n")).not.to.include("Internal error");
  });

  it("serve a responder and its supplied tools in the test's process", async () => {
    const web_search = ({ q }) => (q === "rain" ? ["wet"] : Promise.reject(new ToolError("no results")));
    const agent = await registerTestAgent(connection, readAgent("test/chain/theseus/tools/researcher"), {
      tools: { web_search },
      async respond({ tools, definition }) {
        await tools.call("capabilities.describe", { name: definition.skills[0].name });
        const [found, missed] = await Promise.allSettled(["rain", "?"].map((q) => tools.call("web_search", { q })));
        return `${(await tools.list()).length} ${found.value} ${missed.reason instanceof ToolError}`;
      },
    });
    let run;
    const events = await eventsDuring(async () => (run = await agent.run("Go.")));
    expect(run.text).to.equal("5 wet true");
    expect(run.transcript[1].settledAt).to.equal(run.transcript[2].settledAt);
    expect(events.find(({ event }) => event === "SkillActivated")).to.include({ name: "quoting" });
    expect(node.lines.join("\n")).to.contain('run 0 of "Researcher": web_search {"q":"rain"} -> ["wet"]');
  });

  it("repeat no call after a revert to the middle of a run", async () => {
    const payee = await register("Payee", { endowment: THE });
    const before = await payee.getBalance();
    const pay = (tools) => tools.call("chain.transfer", { to: payee.id, amount: THE });
    const agent = await register("Payer", {
      respond: ({ tools }) =>
        pay(tools)
          .then(() => pay(tools))
          .then(() => "Paid."),
    });
    const seq = await agent.startRun("Go.");
    await callNode(node.ethUrl, "evm_mine");
    const middle = await callNode(node.ethUrl, "evm_snapshot");
    await callNode(node.ethUrl, "evm_mine");
    await callNode(node.ethUrl, "evm_revert", middle);
    expect((await agent.waitForRun(seq)).transcript).to.have.length(2);
    expect(await payee.getBalance()).to.equal(before + 2n * THE);
  });

  it("show effects, pauses and an escrow over Substrate RPC", async () => {
    const helper = await register("Helper", { respond: "Here." });
    const agent = await register("Caller");
    await agent.respond(
      ({ tools }) =>
        tools
          .call("agents.call", { to: helper.id, message: { prompt: "Help." }, value: THE, wait: true })
          .then(({ answer }) => answer),
      { delayBlocks: 3 },
    );
    const events = await eventsDuring(async () => {
      await agent.startRun("Go.");
      await agent.respond(({ tools }) => tools.call("chain.balance").then(() => "Read."), { delayBlocks: 2 });
      await agent.startRun("Go.");
      await agent.waitForRun(0n);
    });
    const named = (name) => events.filter(({ event }) => event === name);
    expect(named("RunStarted").map(({ trigger }) => trigger)).to.deep.equal(["Extrinsic", "Extrinsic", "Agent"]);
    expect(named("EffectQueued")[0]).to.include({ toolCallId: "0", tool: "agents.call" });
    expect(named("RunPaused")[0]).to.include({ reason: "WaitingForResource" });
    expect(named("EffectSettled").map(({ tool, details }) => `${tool} ${details}`)).to.deep.equal([
      "chain.balance Inline",
      "agents.call Queued",
    ]);
    expect(named("BudgetEscrowed")[0]).to.include({ from: agent.ss58, amount: "1,000,000,000,000" });
    expect(named("BudgetRefunded")[0]).to.include({ to: agent.ss58, amount: "990,000,000,000" });
  });

  it("show a schedule that an extrinsic sets, both skips and a cancellation over Substrate RPC", async () => {
    const agent = await register("Scheduled", { respond: "Tick.", delayBlocks: 50 }, { mode: "autonomous" });
    const events = await eventsDuring(async () => {
      await include(api.tx.agents.updateAgent(agent.ss58, null, null, null, null, null, null, 5), alice);
      await rejection(agent.waitForHeartbeat({ timeoutBlocks: 1 }), "RunUnfinishedError");
      await rejection(agent.waitForHeartbeat(), "HeartbeatSkippedError");
      await agent.cancelRun(0n);
      await agent.setBalance(0n);
      await rejection(agent.waitForHeartbeat(), "HeartbeatSkippedError");
    });
    expect(events.map(({ event, trigger, reason }) => `${event} ${trigger ?? reason ?? ""}`.trim())).to.deep.equal([
      "Updated",
      "RunStarted Heartbeat",
      "ScheduledRunSkipped PreviousRunInProgress",
      "RunCancelled",
      "ScheduledRunSkipped InsufficientAgentBalance",
    ]);
  });
});

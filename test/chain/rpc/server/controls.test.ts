import { once } from "node:events";

import { expect } from "chai";
import hre from "hardhat";
import { createPublicClient, createWalletClient, http } from "viem";
import { WebSocket } from "ws";

import { DEV_ADDRESSES } from "../../../../plugin/chain/dev-accounts";
import { registerAgent } from "../../../../plugin/client/register-agent";
import { theseus } from "../../../../plugin/client/viem-chain";
import { waitForCallback, waitForCallbacks } from "../../../../plugin/client/wait-for-callback";
import { encodeAgentInput } from "../../../../plugin/protocol/structured-value";
import { inject } from "../../../../plugin/testing/inject";
import { connectSimulation } from "../../../../plugin/testing/remote-simulation";
import { toEnding, toScript } from "../../../../plugin/testing/responder";
import { rejection } from "../../../support/callbacks";
import { callNode, startTestNode } from "../../../support/node";
import { Project } from "../../../support/project";
import { samplePayload } from "../substrate/polkadot-js";

describe("A node's controls, from a test", function () {
  this.timeout(30_000);
  let node, simulation, context, agent, ask, reader, snapshot;
  const respond = (responder) => simulation.setScript(agent.id, toScript(responder));

  before(async () => {
    node = await startTestNode();
    simulation = connectSimulation(node.substrateUrl);
    context = { backend: simulation, isSimulated: true, getErrorAbi: async () => [], warn() {} };
    agent = await registerAgent(context, { name: "Judge\u001b[2J", prompt: "You judge." });

    const { abi, bytecode } = await hre.artifacts.readArtifact("SpecConsumer");
    const options = { chain: theseus, transport: http(node.ethUrl) };
    const wallet = createWalletClient({ ...options, account: DEV_ADDRESSES[0] });
    reader = createPublicClient({ ...options, cacheTime: 0 });
    const { contractAddress: address } = await reader.getTransactionReceipt({
      hash: await wallet.deployContract({ abi, bytecode }),
    });
    const terms = {
      callback: address,
      value: 0n,
      refTime: 10n ** 11n,
      proofSize: 10n ** 6n,
      deposit: 10n ** 12n,
      ttl: 50,
    };
    ask = (...prompts) => {
      const args = [agent.id, prompts.map((prompt) => encodeAgentInput({ prompt })), terms];
      return wallet.writeContract({ address, abi, functionName: "ask", args });
    };
  });
  beforeEach(async () => (snapshot = await callNode(node.ethUrl, "evm_snapshot")));
  afterEach(() => callNode(node.substrateUrl, "evm_revert", snapshot));
  after(() => node.close());

  it("calls a responder where it was made, which may read the chain", async () => {
    await respond(async ({ prompt, requestId }) => `${prompt} ${typeof requestId} ${await reader.getChainId()}`);
    const results = await waitForCallbacks(context, ask("a", "b"));
    expect(results.map(({ text }) => text)).to.deep.equal(["a bigint 40999", "b bigint 40999"]);
  });

  it("gives the waiter the very thing that a responder threw", async () => {
    const loop: Record<string, unknown> = { name: "Loop" };
    loop.self = loop;
    for (const thrown of [new RangeError("boom"), loop, "text"]) {
      await respond(() => Promise.reject(thrown));
      expect(await rejection(waitForCallback(context, ask("a")))).to.equal(thrown);
    }
  });

  it("gives the node's errors their names and fields", async () => {
    const error = await rejection(simulation.endRequest(99n, toEnding("x")), "RequestNotPendingError");
    expect(error.requestId).to.equal(99n);
  });

  it("keeps a responder through a revert to a snapshot, and rewinds its sequence", async () => {
    await respond(inject.sequence(() => "first", "second"));
    for (let round = 0; round < 2; round++) {
      const inner = await callNode(node.substrateUrl, "evm_snapshot");
      expect((await waitForCallback(context, ask("a"))).text).to.equal("first");
      await callNode(node.substrateUrl, "evm_revert", inner);
    }
  });

  it("refuses a malformed script, and a function over HTTP", async () => {
    const control = (method, ...params) => rejection(callNode(node.ethUrl, `theseus_${method}`, ...params));
    expect((await control("setScript", agent.id, { steps: [], rest: { kind: "answer" } })).message).to.include(
      "rest.output",
    );
    const rest = { kind: "function", respond: { $: "function", value: 1 } };
    expect((await control("setScript", agent.id, { steps: [], rest })).message).to.include("WebSocket");
    expect((await control("setAgentBalance", agent.id, "5")).message).to.include("bigint");
    expect((await waitForCallback(context, ask("a"))).success).to.equal(true);
  });

  it("breaks only the run whose responder returns nonsense", async () => {
    await simulation.setScript(agent.id, { steps: [{ kind: "function", respond: () => 5 }], rest: toEnding("fine") });
    await rejection(waitForCallback(context, ask("a")));
    expect((await waitForCallback(context, ask("b"))).text).to.equal("fine");
  });

  it("logs requests and callbacks with nothing that a terminal would obey", async () => {
    await respond("two\nlines\u001b[31m");
    await waitForCallback(context, ask("\u202eevil"));
    const lines = node.lines.slice(-3);
    expect(lines[0]).to.include('asks "Judge\\u001b[2J": "\\u202eevil"');
    expect(lines[1]).to.include('answered "two\\nlines\\u001b[31m"');
    expect(lines[2]).to.match(/^#\d+ request \d+: callback to 0x\w{40} ran$/);
  });

  it("keeps a wait and its responder through dropped sockets, and calls the responder once", async () => {
    let calls = 0;
    await respond(async () => {
      calls++;
      node.dropSockets();
      await simulation.getAssumptions();
      node.dropSockets();
      return "still here";
    });
    node.dropSockets();
    expect([(await waitForCallback(context, ask("a"))).text, calls]).to.deep.equal(["still here", 1]);
  });

  it("runs a call once when its answer is lost", async () => {
    const { blocks } = node.chain.runtime;
    const before = blocks.head;
    node.chain.once("blocks", node.dropSockets);
    await simulation.registerAgent({ mode: "managed", endowment: 10n ** 12n, payload: samplePayload(), salt: "0x01" });
    expect(blocks.head).to.equal(before + 1);
  });

  it("fails an open call when its node stops, or has forgotten the client", async () => {
    const stopping = await startTestNode();
    const remote = connectSimulation(stopping.substrateUrl);
    await remote.getAssumptions();
    await Promise.all([rejection(remote.getAssumptions(), "NodeConnectionError"), stopping.close()]);

    const socket = new WebSocket(node.substrateUrl);
    await once(socket, "open");
    socket.send(JSON.stringify({ id: 1, method: "theseus_attach", params: ["a stranger", true] }));
    expect(JSON.parse((await once(socket, "message"))[0]).error.message).to.contain("it has restarted");
    socket.close();
  });

  it("lets an idle process end, after which its responder's runs fail and say why", async () => {
    const project = new Project({
      "script.js": `require(require.resolve("hardhat-theseus").replace("index", "testing/remote-simulation"))
        .connectSimulation("${node.substrateUrl}")
        .setScript("${agent.id}", { steps: [], rest: { kind: "function", respond() {} } })
        .then(() => console.log("set"));`,
    });
    const { status, output } = await project.node("script.js").finally(() => project.remove());
    expect([status, output]).to.deep.equal([0, "set\n"]);
    const { success, text } = await waitForCallback(context, ask("a"));
    expect([success, text]).to.deep.equal([false, "The process that set this agent's responder has disconnected."]);
  });
});

import { expect } from "chai";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createWalletClient, custom, http, zeroAddress } from "viem";

import { DEV_ADDRESSES } from "../../../../plugin/chain/dev-accounts";
import { AGENTS_ADDRESS, agentsAbi, createTheseusClient, encodeAgentInput, theseus } from "../../../../plugin/client";
import { connectSimulation } from "../../../../plugin/testing/remote-simulation";
import { toScript } from "../../../../plugin/testing/responder";
import { startTestNode, type TestNode } from "../../../support/node";
import { Project } from "../../../support/project";

const CLIENTS = 50;

const WAITING_SCRIPT = `
const { AGENTS_ADDRESS, agentsAbi, encodeAgentInput } = require("hardhat-theseus/client");
async function main() {
  const respond = () => new Promise(() => console.log("waiting"));
  const { id } = await hre.theseus.registerAgent({ name: "Slow", prompt: "You ponder." }, { respond });
  const [wallet] = await hre.viem.getWalletClients();
  const args = [id, encodeAgentInput({ prompt: "?" }), "${zeroAddress}", 0n, 0n, 0n, 0n, 50];
  const sent = wallet.writeContract({ address: AGENTS_ADDRESS, abi: agentsAbi, functionName: "requestAgent", args });
  await hre.theseus.waitForCallback(sent, { timeout: 600000 });
}
main();`;

describe("A node under load and faults", function () {
  this.timeout(300_000);
  let node: TestNode;
  beforeEach(async () => (node = await startTestNode()));
  afterEach(async () => {
    await node.close();
    expect(node.lines.join("\n")).not.to.contain("Internal error");
  });

  it(`gives each of ${CLIENTS} clients at once the answer of its own agent`, async () => {
    const { substrateUrl, ethUrl } = node;
    const bank = createTheseusClient({ substrateUrl, substrateKey: "//Alice" }).substrate;

    async function serve(_, index: number) {
      const overEthereum = index % 2 === 0;
      const ethereumUrl = overEthereum ? ethUrl : undefined;
      const client = createTheseusClient({ substrateUrl, ethereumUrl, substrateKey: `//Client${index}` });
      const { id, address } = await client.substrate.getSigner();
      await bank.send("Balances", "transfer_keep_alive", { dest: id, value: 10n ** 15n });
      const agent = await client.registerAgent({ name: "Echo", prompt: "You echo." });
      const script = toScript(({ prompt }) => `${prompt} from ${index}`);
      await connectSimulation(substrateUrl).setScript(agent.id, script);

      const [transport, account] = overEthereum
        ? [http(ethUrl, { timeout: 0 }), DEV_ADDRESSES[0]]
        : [custom(client.provider), address];
      const sent = createWalletClient({ chain: theseus, transport, account }).writeContract({
        address: AGENTS_ADDRESS,
        abi: agentsAbi,
        functionName: "requestAgent",
        args: [agent.id, encodeAgentInput({ prompt: `${index}` }), zeroAddress, 0n, 0n, 0n, 0n, 500],
      });
      return client.waitForCallback(sent).finally(client.close);
    }

    const results = await Promise.all(Array.from({ length: CLIENTS }, serve));
    expect(results.map(({ text }) => text)).to.deep.equal(results.map((_, index) => `${index} from ${index}`));
    expect(new Set(results.map(({ requestId }) => requestId)).size).to.equal(CLIENTS);
  });

  it("is left with nothing running after Ctrl-C during a script's wait", async () => {
    const config = { networks: { node: { url: node.ethUrl, chainId: 40999 } } };
    const project = new Project({
      "hardhat.config.js": `require("hardhat-theseus"); module.exports = ${JSON.stringify(config)};`,
      "wait.js": WAITING_SCRIPT,
    });
    // A terminal signals the whole process group, and the pipes close only when every process in it has ended.
    const args = project.hardhatArgs("run", "--no-compile", "--network", "node", "wait.js");
    const child = spawn(process.execPath, args, { cwd: project.root, env: project.env, detached: true });
    const ended = once(child, "close").finally(() => project.remove());
    const [first] = await Promise.race([once(child.stdout, "data"), once(child.stderr, "data")]);
    process.kill(-child.pid, "SIGINT");
    await ended;
    expect(String(first)).to.equal("waiting\n");

    const simulation = connectSimulation(node.substrateUrl);
    const { reason } = await simulation.waitForRequest(await simulation.getRequest(0n), { timeout: 120_000 });
    expect(reason).to.contain("has disconnected");
    expect(await simulation.getPendingRequests()).to.deep.equal([]);
  });
});

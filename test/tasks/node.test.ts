import { expect } from "chai";

import { connectSimulation } from "../../plugin/testing/remote-simulation";
import { callNode, spawnNode, startTestNode } from "../support/node";
import { Project } from "../support/project";

describe("hardhat node", function () {
  this.timeout(120_000);

  it("serves both ports under the given assumptions, and ends cleanly on Ctrl-C", async () => {
    const node = await spawnNode("--assume", "callbackSender=root, latencyBlocks=3,agentMapped=false");
    try {
      expect(await callNode(node.ethUrl, "eth_chainId")).to.equal("0xa027");
      const assumed = await connectSimulation(node.substrateUrl).getAssumptions();
      expect(assumed).to.include({ callbackSender: "root", latencyBlocks: 3, agentMapped: false });
    } finally {
      expect(await node.close("SIGINT")).to.equal(0);
    }
  });

  it("keeps a block time with its Ethereum port closed", async () => {
    const node = await spawnNode("--no-eth-rpc", "--block-time", "0.05");
    try {
      const { substrateUrl } = node;
      expect(await callNode(substrateUrl, "theseus_nodeInfo")).to.deep.equal({
        simulated: true,
        chainId: 40999,
        blockTime: 0.05,
        substrateUrl,
      });
      while (Number((await callNode(substrateUrl, "chain_getHeader")).number) < 2);
    } finally {
      expect(await node.close()).to.equal(0);
    }
  });

  describe("refuses", () => {
    let project, other;
    before(async () => ([project, other] = [new Project(), await startTestNode()]));
    after(() => (project.remove(), other.close()));

    const CASES: [string, () => string[], RegExp][] = [
      ["a port in use", () => ["--substrate-port", new URL(other.substrateUrl).port], /port \d+: it is in use/],
      ["a port out of range", () => ["--substrate-port", "70000"], /--substrate-port must be from 0 to 65535/],
      ["an unknown reading", () => ["--assume", "expiry=loud"], /expiry cannot be loud.*"silent"/],
      ["an origin with no scheme", () => ["--allow-origin", "localhost:3000"], /is not an origin/],
      ["a fork", () => ["--fork", other.ethUrl], /cannot fork.*--network hardhat/],
      ["its own flags for Hardhat Network", () => ["--network", "hardhat", "--strict"], /--strict is for the Theseus/],
    ];
    for (const [name, flags, message] of CASES) {
      it(name, async () => {
        const { status, stderr } = await project.hardhat("node", "--port", "0", ...flags());
        expect(stderr).to.match(message);
        expect(status).to.equal(1);
      });
    }
  });
});

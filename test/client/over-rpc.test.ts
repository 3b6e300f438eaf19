import { expect } from "chai";
import path from "node:path";

import { spawnNode } from "../support/node";
import { runHardhat } from "./run-hardhat";

const SUITE = ["every-network.test.ts", "../kit/arbitrated-escrow.test.ts"].map((file) => path.join(__dirname, file));

describe("the same tests against hardhat node in another process", function () {
  this.timeout(300_000);

  async function expectSuiteToPass(nodeFlags: string[], configOf) {
    const node = await spawnNode(...nodeFlags);
    try {
      const { status, output } = await runHardhat(
        ["test", "--no-compile", "--network", "node", ...SUITE],
        configOf(node),
      );
      expect(status, output).to.equal(0);
      expect(output).to.contain("a project's tests on node").and.contain("ArbitratedEscrow").and.not.contain("pending");
    } finally {
      await node.close();
    }
  }

  it("pass with only its Ethereum URL in the config", () =>
    expectSuiteToPass([], ({ ethUrl }) => ({ networks: { node: { url: ethUrl, chainId: 40999 } } })));

  it("pass with its Ethereum port closed and its indices shuffled", () =>
    expectSuiteToPass(["--no-eth-rpc", "--shuffle", "7"], ({ substrateUrl }) => ({
      theseus: { networks: { node: { substrateUrl } } },
    })));
});

import { expect } from "chai";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

import type { Stage } from "../stage";

export function describeDoctor(stage: Stage): void {
  describe("doctor", () => {
    async function examine(status: number) {
      const result = await stage.project.run("doctor --json");
      expect(result.status, result.output).to.equal(status);
      return Object.fromEntries(
        JSON.parse(result.stdout).checks.map(({ name, status, detail }) => [name, `${status}: ${detail}`]),
      );
    }

    it("passes a sound setup", async () => {
      const checks = await examine(0);
      expect(checks).to.include.keys(
        "Compiler",
        "Substrate RPC",
        "Ethereum RPC",
        "Metadata",
        "Substrate key",
        "Ethereum key",
      );
      expect(checks.Node).to.contain("ok: node is simulated");
      expect(checks["Ethereum RPC"]).to.contain("ok: chain id 40999");
    });

    it("names the addresses to fund, and then does not probe", async () => {
      const { project } = stage;
      project.variables = { THESEUS_ETH_KEY: `0x${"42".repeat(32)}`, THESEUS_SUBSTRATE_KEY: "//Nobody" };
      const { substrate, ethereum } = await project.json("account");
      const { status, stdout } = await project.run("doctor --probe");
      expect(stdout)
        .to.contain(`${substrate.ss58} holds 0 THE. Fund`)
        .and.contain(`${ethereum.address} holds 0 THE. Fund`);
      expect(stdout).to.contain("The probe was not run");
      expect(status).to.equal(1);
    });

    it("names a missing key's variable and a missing compiler", async () => {
      const { project, node } = stage;
      project.connect(node, {
        resolc: { version: "9.9.9" },
        networks: { node: { url: node.ethUrl, accounts: [] } },
        theseus: { networks: { node: { substrateUrl: node.substrateUrl, accounts: [] } } },
      });
      const checks = await examine(1);
      expect(checks["Substrate key"]).to.match(/^failed: .*vars set THESEUS_SUBSTRATE_KEY/);
      expect(checks["Ethereum key"]).to.match(/^failed: .*vars set THESEUS_ETH_KEY/);
      expect(checks.Compiler).to.match(/^failed: .*resolc 9\.9\.9/);
    });

    it("names a node that is down, and refuses bad input", async () => {
      const { project } = stage;
      await project.fails(/--endowment needs --probe/, "doctor --endowment 1THE");
      await project.fails(/is an EVM one/, "doctor --network hardhat");
      project.connect({ substrateUrl: "ws://127.0.0.1:1" });
      const checks = await examine(1);
      expect(checks.Node).to.match(/^failed: .*No Substrate node answers/);
      expect(checks.Metadata).to.match(/^skipped/);
      await project.fails(/No Substrate node answers/, "register agents/judge");
    });

    it("finds a wrong chain id, for which nothing is signed", async () => {
      const { project, node } = stage;
      const asked = new Set();
      const server = createServer(async (request, response) => {
        const { id, method } = (await json(request)) as { id: number; method: string };
        asked.add(method);
        response.end(JSON.stringify({ jsonrpc: "2.0", id, result: "0x1" }));
      });
      await once(server.listen(0, "127.0.0.1"), "listening");
      try {
        project.variables.THESEUS_ETH_KEY = `0x${"42".repeat(32)}`;
        project.connect({ ...node, ethUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}` });
        expect((await examine(1))["Ethereum RPC"]).to.match(/^failed: .*chain id 40999, but .* id 1/);
        await project.fails(/chain id 40999, but .* id 1/, "deploy SpecConsumer");
        expect([...asked]).to.deep.equal(["eth_chainId"]);
      } finally {
        server.close().closeAllConnections();
      }
    });
  });
}

import { expect } from "chai";
import hre from "hardhat";
import { once } from "node:events";
import { createServer } from "node:http";
import path from "node:path";
import { json } from "node:stream/consumers";
import { coerce, gte } from "semver";
import { parseEther } from "viem";
import { privateKeyToAddress } from "viem/accounts";

import { createSigner } from "../../plugin/client/substrate/keys";
import { PLACEHOLDER_ANSWER } from "../../plugin/protocol/simulation";
import { Project } from "../support/project";
import { type RealChain, startRealChain } from "./real-chain";
import { runHardhat } from "./run-hardhat";

const ETH_KEY = `0x${"7e".repeat(32)}` as const;
const SCRIPT = ["run", "--no-compile", "--network", "real", path.join(__dirname, "live-script.ts")];

describe("a Hardhat script on a real chain", function () {
  this.timeout(300_000);
  let real: RealChain, resolc;
  const substrateOnly = () => ({ theseus: { networks: { real: { substrateUrl: real.node.substrateUrl } } } });

  before(async () => {
    real = await startRealChain({ withEthereum: true });
    const { output } = await hre.artifacts.getBuildInfo("contracts/examples/QuestionOracle.sol:QuestionOracle");
    resolc = { version: coerce(output.compilers.resolc).version };
  });
  after(() => real.node.close());

  async function expectRoundTrip(config, env, sender) {
    const { status, stdout, output } = await runHardhat(SCRIPT, { ...config, resolc }, env);
    expect(status, output).to.equal(0);
    const seen = { isSimulated: false, sender, child: "success", text: PLACEHOLDER_ANSWER, timeout: 600_000 };
    expect(JSON.parse(stdout)).to.deep.equal(seen);
  }

  it("needs only a Substrate URL and THESEUS_SUBSTRATE_KEY", () =>
    expectRoundTrip(substrateOnly(), { THESEUS_SUBSTRATE_KEY: "//Bob" }, createSigner("//Bob", "").address));

  it("deploys a factory and asks an agent with only THESEUS_ETH_KEY, as it is pasted", async () => {
    const sender = privateKeyToAddress(ETH_KEY);
    await real.wallet.sendTransaction({ to: sender, value: parseEther("1000") });
    const config = {
      networks: { real: { url: real.node.ethUrl } },
      theseus: { networks: { real: { substrateUrl: real.node.substrateUrl, accounts: [] } } },
    };
    const pasted = ` ${ETH_KEY.slice(2).toUpperCase()}\r\n`;
    await expectRoundTrip(config, { THESEUS_ETH_KEY: pasted, AGENT: real.agent.id }, sender.toLowerCase());
  });

  it("sends no code from an old resolc that the config does not name", async function () {
    if (gte(resolc.version, "1.3.0")) this.skip();
    const before = await real.chain.getBlockNumber();
    const { status, stderr } = await runHardhat(SCRIPT, substrateOnly());
    expect(stderr).to.contain(`resolc: { version: "${resolc.version}" }`);
    expect([status, await real.chain.getBlockNumber()]).to.deep.equal([1, before]);
  });

  it("refuses Ignition with no Ethereum URL, before it sends anything", async () => {
    const project = new Project({
      "hardhat.config.js": `require("hardhat-theseus"); require("@nomicfoundation/hardhat-ignition-viem");
        module.exports = ${JSON.stringify(substrateOnly())};`,
    });
    const run = project.hardhat("ignition", "deploy", "Module.js", "--network", "real");
    const { status, stderr } = await run.finally(() => project.remove());
    expect(stderr).to.contain("Ignition needs an Ethereum URL, and real has none");
    expect(status).to.equal(1);
  });

  it("signs nothing for an Ethereum URL of another chain", async () => {
    const methods = new Set();
    const server = createServer(async (request, response) => {
      const { id, method } = await json(request);
      methods.add(method);
      response.end(JSON.stringify({ jsonrpc: "2.0", id, result: "0x1" }));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const networks = { real: { url: `http://127.0.0.1:${server.address().port}` } };
    const run = runHardhat(SCRIPT, { ...substrateOnly(), networks }, { THESEUS_ETH_KEY: ETH_KEY });
    const { status, output } = await run.finally(() => server.close());
    expect(output).to.match(/chain id 40999, but .* 1\b/);
    expect([status, [...methods]]).to.deep.equal([1, ["eth_chainId"]]);
  });
});

import { expect } from "chai";
import { gte } from "semver";

import { installedResolcs } from "../../../plugin/compiler/toolchain";
import { startTestNode } from "../../support/node";
import { Project, solidity } from "../../support/project";

/** Hardhat signs for an account that it holds the key of, so linking has to come before signing. */
const KEY = `0x${"11".repeat(32)}`;

const DEPLOY = `
  const { privateKeyToAccount } = require("viem/accounts");
  const failure = (promise) => promise.then(() => "", (error) => error.message);
  async function main() {
    const signer = privateKeyToAccount("${KEY}");
    await hre.network.provider.send("hardhat_setBalance", [signer.address, "0x" + (10n ** 24n).toString(16)]);
    const library = await hre.viem.deployContract("Twice");
    const libraries = { Twice: library.address };
    const user = await hre.viem.deployContract("User", [21n], { libraries });
    const wallet = await hre.viem.getWalletClient(signer.address);
    const { bytecode } = await hre.artifacts.readArtifact("User");
    const data = bytecode.replace(/__\\$.*\\$__/, library.address.slice(2));
    console.log(JSON.stringify({
      library: library.address,
      answer: Number(await user.read.answer()),
      code: await (await hre.viem.getPublicClient()).getCode(user),
      withoutAddress: await failure(hre.viem.deployContract("User", [21n])),
      unfilled: await failure(hre.network.provider.send("eth_sendTransaction", [{ from: signer.address, data: bytecode }])),
      signed: await failure(wallet.sendTransaction({ account: signer, data, gas: 1_000_000n })),
    }));
  }
  main();
`;

function config(rest: object = {}) {
  const networks = { "theseus-embedded": { url: "http://127.0.0.1", accounts: [KEY] } };
  return `require("hardhat-theseus");\nmodule.exports = ${JSON.stringify({ solidity: "0.8.24", networks, ...rest })};`;
}

describe("public libraries", function () {
  this.timeout(180_000);
  let project: Project;
  let deployed;

  before(async () => {
    project = new Project({
      "hardhat.config.js": config(),
      "deploy.js": DEPLOY,
      "contracts/Größe.sol": solidity(`
        library Twice { function of_(uint x) public pure returns (uint) { return x << 1; } }
        contract User { uint public answer; constructor(uint x) { answer = Twice.of_(x); } }`),
    });
    const { status, stdout, output } = await project.hardhat("run", "deploy.js");
    expect(status, output).to.equal(0);
    deployed = JSON.parse(stdout);
  });
  after(() => project.remove());

  it("link when a contract is deployed, as on the EVM", () => expect(deployed.answer).to.equal(42));

  it("are named when their address is missing", () => {
    expect(deployed.withoutAddress).to.include("contracts/Größe.sol:Twice");
    expect(deployed.unfilled).to.include("needs the address of the library contracts/Größe.sol:Twice");
  });

  it("point to the config when the deployment is already signed", () => {
    expect(deployed.signed).to.include("resolc.settings.libraries");
  });

  it("go to no real chain from an old resolc that the config does not name", async function () {
    if (gte(installedResolcs(project.root)[0].version, "1.3.0")) this.skip();
    const node = await startTestNode({ strict: true });
    try {
      project.write({
        "hardhat.config.js": config({ networks: { real: { url: node.ethUrl, chainId: 40999 } } }),
        "user.js": `hre.viem.deployContract("User", [21n], { libraries: { Twice: "${deployed.library}" } });`,
      });
      const { stderr } = await project.hardhat("run", "--no-compile", "--network", "real", "user.js");
      expect(stderr).to.include("User was compiled by resolc");
      expect(node.chain.runtime.blocks.head).to.equal(0);
    } finally {
      await node.close();
    }
  });

  it("link from the config to the same code", async () => {
    const libraries = { "contracts/Größe.sol": { Twice: deployed.library } };
    project.write({ "hardhat.config.js": config({ resolc: { settings: { libraries } } }) });
    await project.hardhat("compile");
    const { bytecode, linkReferences } = JSON.parse(project.read("artifacts-pvm/contracts/Größe.sol/User.json"));
    expect(linkReferences).to.deep.equal({});
    expect(bytecode).to.equal(deployed.code);
  });
});

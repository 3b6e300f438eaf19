import { expect } from "chai";

import { Project } from "../support/project";

const CONFIG = `
require("hardhat-theseus");
const { ProviderWrapper } = require("hardhat/plugins");
extendProvider((inner) => new (class extends ProviderWrapper {
  request = async (args) => args.method === "my_chainId" ? inner.request({ method: "eth_chainId" }) : inner.request(args);
})(inner));
task("ask", async (_, { network }) => console.log(Number(await network.provider.send("my_chainId"))));
module.exports = { solidity: "0.8.24" };`;

describe("the embedded chain's provider", () => {
  it("is wrapped by other plugins' extenders", async () => {
    const project = new Project({ "hardhat.config.js": CONFIG });
    const { output } = await project.hardhat("ask").finally(() => project.remove());
    expect(output).to.equal("40999\n");
  }).timeout(60_000);
});

import { expect } from "chai";
import { privateKeyToAddress } from "viem/accounts";

import { Project } from "../support/project";

const KEY = "ab".repeat(32);

const SCRIPT = `(async () => {
  const [wallet, ...others] = await hre.viem.getWalletClients();
  const client = await hre.viem.getPublicClient();
  const hash = await wallet.sendTransaction({ to: "0x00000000000000000000000000000000000beef1", value: 1n });
  const failed = await wallet.sendTransaction({ to: "0x0000000000000000000000000000000000000009", data: "0x00" });
  const [{ from }, { status }] = await Promise.all([hash, failed].map((hash) => client.getTransactionReceipt({ hash })));
  console.log(from, others.length, status);
})();`;

describe("theseus.embedded", function () {
  this.timeout(120_000);

  it("funds and uses the accounts given, and can return a failed transaction's hash", async () => {
    const embedded = { accounts: [`${KEY.toUpperCase()}\r\n`], throwOnTransactionFailures: false };
    const project = new Project({
      "hardhat.config.js": `require("hardhat-theseus");\nmodule.exports = ${JSON.stringify({ theseus: { embedded } })};`,
      "send.js": SCRIPT,
    });
    const { output } = await project.hardhat("run", "--no-compile", "send.js").finally(() => project.remove());
    expect(output).to.equal(`${privateKeyToAddress(`0x${KEY}`).toLowerCase()} 0 reverted\n`);
  });
});

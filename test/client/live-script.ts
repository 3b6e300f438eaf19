import hre from "hardhat";
import { zeroHash } from "viem";

// What real-network.test.ts runs with `hardhat run`. It prints what it saw as JSON.

async function main() {
  const chain = await hre.viem.getPublicClient();
  const [wallet] = await hre.viem.getWalletClients();
  const factory = await hre.viem.deployContract("Workbench", [1n]);
  const { status } = await chain.waitForTransactionReceipt({ hash: await factory.write.make([false, zeroHash]) });
  const seen = { isSimulated: hre.theseus.isSimulated, sender: wallet.account.address, child: status };

  const agent = process.env.AGENT ?? (await hre.theseus.registerAgent("agents/oracle", { respond: "ignored" })).id;
  const oracle = await hre.viem.deployContract("QuestionOracle", [agent]);
  const { text } = await hre.theseus.waitForCallback(oracle.write.ask(["Rain?"]));
  console.log(JSON.stringify({ ...seen, text, timeout: hre.config.mocha.timeout }));
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});

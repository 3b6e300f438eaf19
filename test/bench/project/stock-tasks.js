// The least that a hand-written task on Hardhat Network does, for each kind of ours.
const { task } = require("hardhat/config");

task("stock-read", async (_, { viem }) => console.log(await (await viem.getPublicClient()).getBlockNumber()));

task("stock-send", async (_, { viem }) => {
  const [wallet] = await viem.getWalletClients();
  const hash = await wallet.sendTransaction({ to: wallet.account.address, value: 1n });
  console.log((await (await viem.getPublicClient()).waitForTransactionReceipt({ hash })).status);
});

task("stock-deploy", async (_, { run, viem }) => {
  await run("compile", { quiet: true });
  console.log((await viem.deployContract("Token")).address);
});

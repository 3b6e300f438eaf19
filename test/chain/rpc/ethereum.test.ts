import { expect } from "chai";
import hre from "hardhat";
import {
  AGENTS_ADDRESS,
  BRIDGE_ADDRESS,
  FOREIGN_ASSET_ADDRESS,
  THE_TOKEN_ADDRESS,
  theseus,
} from "hardhat-theseus/client";
import { createWalletClient, custom, encodeFunctionData, recoverTransactionAddress, serializeTransaction } from "viem";
import { mnemonicToAccount } from "viem/accounts";

import { DEV_ADDRESSES, DEV_MNEMONIC } from "../../../plugin/chain/dev-accounts";
import { blockNumber, isolateTests, Mode, rejection, rpc, setUpConsumer } from "../../support/callbacks";

describe("the embedded chain's Ethereum RPC", () => {
  isolateTests();
  const stranger = "0x00000000000000000000000000000000000beef1";
  const account = mnemonicToAccount(DEV_MNEMONIC, { addressIndex: 19 });
  const signer = () => createWalletClient({ account, chain: theseus, transport: custom(hre.network.provider) });
  let client, wallet;

  before(async () => {
    client = await hre.viem.getPublicClient();
    [wallet] = await hre.viem.getWalletClients();
  });

  it("is chain 40999, with Hardhat's accounts", async () => {
    expect([await client.getChainId(), client.chain.id, hre.theseus.isSimulated]).to.deep.equal([40999, 40999, true]);
    expect(await rpc("eth_accounts")).to.have.length(20);
    expect(DEV_ADDRESSES[19]).to.equal(account.address.toLowerCase());
  });

  it("reports code at the four precompiles, so that calls through an interface pass their check", async () => {
    for (const address of [AGENTS_ADDRESS, BRIDGE_ADDRESS, THE_TOKEN_ADDRESS, FOREIGN_ASSET_ADDRESS]) {
      expect(await client.getCode({ address })).to.equal("0x60006000fd");
    }
  });

  it("mines a transfer of 1 wei into a block with a receipt", async () => {
    const hash = await wallet.sendTransaction({ to: stranger, value: 1n });

    const receipt = await client.waitForTransactionReceipt({ hash });
    const block = await client.getBlock({ blockHash: receipt.blockHash, includeTransactions: true });
    const parent = await client.getBlock({ blockHash: block.parentHash });
    expect(receipt).to.include({ status: "success", to: stranger, gasUsed: block.gasUsed });
    expect(block.transactions).to.deep.equal([await client.getTransaction({ hash })]);
    expect([block.number - parent.number, block.timestamp - parent.timestamp >= 6n]).to.deep.equal([1n, true]);
    expect(await client.getBalance({ address: stranger })).to.equal(1n);
  });

  for (const type of ["legacy", "eip2930", "eip1559"] as const) {
    it(`takes a signed ${type} transaction, and charges what its receipt says`, async () => {
      const before = await client.getBalance(account);
      const hash = await signer().sendTransaction({ to: DEV_ADDRESSES[1], value: 5n, type });

      const { gasUsed, effectiveGasPrice } = await client.getTransactionReceipt({ hash });
      expect(before - (await client.getBalance(account))).to.equal(gasUsed * effectiveGasPrice + 5n);
      const { input: data, r, s, v, ...fields } = await client.getTransaction({ hash });
      const gasPrice = type === "eip1559" ? undefined : fields.gasPrice;
      const serializedTransaction = serializeTransaction(
        { ...fields, data, gasPrice },
        { r, s, v, yParity: fields.yParity },
      );
      expect(await recoverTransactionAddress({ serializedTransaction })).to.equal(account.address);
    });
  }

  it("refuses each kind of bad transaction in its own words, and mines nothing", async () => {
    await signer().sendTransaction({ to: stranger });
    const head = await blockNumber();
    const good = { to: stranger, chainId: 40999, nonce: 1, gas: 10n ** 6n, maxFeePerGas: await client.getGasPrice() };
    const faults = [
      [{ nonce: 0 }, /nonce too low/i],
      [{ nonce: 5 }, /nonce too high/i],
      [{ gas: 1n }, /gas/i],
      [{ maxFeePerGas: 1n }, /price|fee/i],
      [{ gas: 2n ** 62n }, /insufficient funds/i],
      [{ chainId: 1 }, /chain id 1\b/],
    ] as const;
    const messages = new Set();
    for (const [fault, expected] of faults) {
      const { message } = await rejection(
        rpc("eth_sendRawTransaction", await account.signTransaction({ ...good, ...fault })),
      );
      expect(message).to.match(expected);
      messages.add(message);
    }
    expect([messages.size, await blockNumber()]).to.deep.equal([faults.length, head]);
  });

  it("refuses EVM bytecode, and says that it is", async () => {
    const error = await rejection(wallet.deployContract({ abi: [], bytecode: "0x6080604052348015600f57600080fd5b50" }));
    expect(error.message).to.match(/EVM bytecode.*--network theseus-devnet/);
  });

  it("refuses a corrupt blob, and says that it is", async () => {
    const { bytecode } = await hre.artifacts.readArtifact("SpecConsumer");
    const corrupt = `${bytecode.slice(0, 28)}${"ff".repeat(64)}${bytecode.slice(28 + 128)}` as const;
    expect((await rejection(wallet.deployContract({ abi: [], bytecode: corrupt }))).message).to.contain("corrupt");
  });

  it("runs an endless loop out of gas, in a call and in a transaction", async () => {
    const { consumer } = await setUpConsumer();
    const data = encodeFunctionData({ abi: consumer.abi, functionName: "spin" });
    expect((await rejection(consumer.read.spin())).message).to.contain("OutOfGas");
    expect((await rejection(wallet.sendTransaction({ to: consumer.address, data }))).message).to.contain("OutOfGas");
    const { transactions } = await client.getBlock();
    expect((await client.getTransactionReceipt({ hash: transactions[0] })).status).to.equal("reverted");
  });

  it("gives a revert the code and data of eth-rpc", async () => {
    const { consumer, argsOf } = await setUpConsumer();
    const data = encodeFunctionData({ abi: consumer.abi, functionName: "askAndRevert", args: argsOf() });
    const error = await rejection(rpc("eth_call", { to: consumer.address, data }));
    expect([error.code, error.message.split("\n")[0]]).to.deep.equal([
      3,
      "execution reverted: revert: changed my mind",
    ]);
    expect(error.data).to.match(/^0x08c379a0/);
  });

  it("estimates gas that suffices", async () => {
    const { consumer, argsOf } = await setUpConsumer();
    const hash = await signer().writeContract({
      address: consumer.address,
      abi: consumer.abi,
      functionName: "ask",
      args: argsOf(),
    });
    expect((await hre.theseus.waitForCallback(hash)).text).to.equal("YES");
  });

  it("filters logs by block, address and topic", async () => {
    const { consumer } = await setUpConsumer();
    const { consumer: other } = await setUpConsumer();
    const fromBlock = await blockNumber();
    for (const id of [1n, 2n, 1n]) await consumer.write.onAgentCallback([id, 0n, true, "0x"]);
    await rpc("hardhat_mine", "0x100");
    await other.write.onAgentCallback([1n, 0n, true, "0x"]);

    const blocksOf = async (args, range = {}) =>
      (await consumer.getEvents.CalledBack(args, { fromBlock, ...range })).map((log) => log.blockNumber - fromBlock);
    expect(await blocksOf({ requestId: 1n })).to.deep.equal([1n, 3n]);
    expect(await blocksOf({ requestId: [1n, 2n] }, { toBlock: fromBlock + 2n })).to.deep.equal([1n, 2n]);
  });

  it("reads the state of past blocks", async () => {
    const { consumer } = await setUpConsumer();
    await consumer.write.setMode([Mode.Store, 1n]);
    const then = await blockNumber();
    await rpc("hardhat_mine", "0x5");
    await consumer.write.setMode([Mode.Store, 2n]);

    const at = (blockNumber?) => consumer.read.asksLeft({ blockNumber });
    expect([await at(then - 1n), await at(then), await at(then + 5n), await at()]).to.deep.equal([0n, 1n, 1n, 2n]);
  });

  it("reverts to a snapshot once, blocks and receipts included", async () => {
    const snapshot = await rpc("evm_snapshot");
    const hash = await wallet.sendTransaction({ to: stranger, value: 1n });
    const { hash: blockHash } = await client.getBlock();

    expect([await rpc("evm_revert", snapshot), await rpc("evm_revert", snapshot)]).to.deep.equal([true, false]);
    await rpc("evm_mine");
    expect([await rpc("eth_getTransactionReceipt", hash), await rpc("eth_getBlockByHash", blockHash)]).to.deep.equal([
      null,
      null,
    ]);
    expect(await client.getBalance({ address: stranger })).to.equal(0n);
  });

  it("names a bad parameter, an unknown method and an unknown sender", async () => {
    expect(await rejection(rpc("eth_call", { to: "0x12" }))).to.include({
      code: -32602,
      message: "Invalid params[0].to: expected a 20-byte hex address",
    });
    expect((await rejection(rpc("constructor"))).code).to.equal(-32601);
    expect((await rejection(rpc("eth_sendTransaction", { from: stranger, to: stranger }))).message).to.contain(
      "impersonate",
    );
  });
});

import { expect } from "chai";
import { BrowserProvider, ContractFactory } from "ethers";
import hre from "hardhat";
import { createWalletClient, custom, parseEther, zeroHash } from "viem";

import { createTheseusClient, theseus } from "../../plugin/client";
import { rejection } from "../support/callbacks";
import { type RealChain, startRealChain } from "./real-chain";

const PAYEE = "0x00000000000000000000000000000000000b0b00";

describe("Ethereum RPC over Substrate RPC", () => {
  let real: RealChain;
  const rpc = (method, ...params) => real.client.provider.request({ method, params });

  before(async () => (real = await startRealChain()));
  after(() => real.node.close());

  it("maps a new account once, however many sends start together, and shows its funds before that", async () => {
    const fresh = createTheseusClient({ ...real.options, substrateKey: "//Fresh" });
    const { id, address } = await fresh.substrate.getSigner();
    await real.client.substrate.send("Balances", "transfer_keep_alive", { dest: id, value: 10n ** 13n });
    const balance = await fresh.provider.request({ method: "eth_getBalance", params: [address, "latest"] });
    expect(Number(balance) / 1e18).to.be.closeTo(10, 0.1);

    const wallet = createWalletClient({ chain: theseus, account: address, transport: custom(fresh.provider) });
    await Promise.all([1, 2].map(() => wallet.sendTransaction({ to: PAYEE, value: parseEther("1") })));
    expect(await real.chain.getBalance({ address: PAYEE })).to.equal(parseEther("2"));
    expect(await real.chain.getTransactionCount({ address })).to.equal(3);
  });

  it("gives another client the transaction and its receipt, and reads storage", async () => {
    const hash = await real.consumer.write.setMode([2, 0n]);
    const { provider } = createTheseusClient({ substrateUrl: real.node.substrateUrl });
    const from = real.wallet.account.address.toLowerCase();
    for (const method of ["eth_getTransactionByHash", "eth_getTransactionReceipt"]) {
      expect(await provider.request({ method, params: [hash] })).to.include({ from, to: real.consumer.address });
      expect(await provider.request({ method, params: [zeroHash] })).to.equal(null);
    }
    expect(Number(await real.chain.getStorageAt({ address: real.consumer.address, slot: "0x0" }))).to.equal(2);
    expect(await rpc("eth_getBlockByNumber", "0xffffff", false)).to.equal(null);
  });

  it("lets ethers deploy, write and read", async () => {
    const provider = new BrowserProvider(real.client.provider);
    const { abi, bytecode } = await hre.artifacts.readArtifact("SpecConsumer");
    const consumer = await new ContractFactory(abi, bytecode, await provider.getSigner()).deploy();
    await consumer.waitForDeployment();
    expect((await (await consumer.setMode(3, 0n)).wait()).status).to.equal(1);
    expect(await consumer.mode()).to.equal(3n);
    provider.destroy();
  });

  it("refuses what an extrinsic cannot carry, and sends nothing", async () => {
    const before = await real.chain.getBlockNumber();
    const { bytecode } = await hre.artifacts.readArtifact("QuietConsumer");
    const cases: [object, RegExp][] = [
      [{ to: PAYEE, value: "0x1" }, /multiple of 1000000 wei/],
      [{ data: "0x6080604052" }, /not PolkaVM code/],
      [{ data: bytecode.slice(0, 200) }, /CodeRejected/],
      [{ to: PAYEE, chainId: "0x1" }, /chain id is 1/],
      [{ to: PAYEE, nonce: "0x0" }, /Nonce too low/],
      [{ to: PAYEE, from: PAYEE }, /No Substrate key here can sign as/],
      [{ to: "0x1234" }, /address/],
      [{ to: PAYEE, value: "lots" }, /value/],
    ];
    for (const [transaction, cause] of cases) {
      expect((await rejection(rpc("eth_sendTransaction", transaction))).message).to.match(cause);
    }
    expect((await rejection(rpc("eth_sendRawTransaction", "0x"))).code).to.equal(-32601);
    expect((await rejection(rpc("eth_getBalance"))).code).to.equal(-32602);
    expect(await real.chain.getBlockNumber()).to.equal(before);
  });

  it("reads a bounded range of blocks, and refuses a query that names no event of the ABI", async () => {
    const { abi } = real.consumer;
    await real.mine(10_001);
    expect((await rejection(rpc("eth_getLogs", { fromBlock: "0x0" }))).message).to.contain("more than the 10000");
    await rejection(real.client.getCallbackEvents({ abi, fromBlock: 0n }), "InvalidArgumentError");
    const misspelt = real.client.getCallbackEvents({ abi, eventName: "Calledback", fromBlock: 10_000n });
    expect((await rejection(misspelt, "InvalidArgumentError")).message).to.contain("It has: CalledBack");
  });
});

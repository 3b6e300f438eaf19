import { expect } from "chai";
import hre from "hardhat";
import { once } from "node:events";
import { numberToHex } from "viem";

import { EmbeddedChain, EmbeddedProvider } from "../../../plugin/chain";
import { DEV_ADDRESSES } from "../../../plugin/chain/dev-accounts";
import * as support from "../../support/callbacks";

const { rejection } = support;
const [alice, bob, carol] = DEV_ADDRESSES;
const stranger = "0x00000000000000000000000000000000000beef1";

describe("manual and interval mining", () => {
  let provider;
  const rpc = (method, ...params) => provider.request({ method, params });
  const send = (fields = {}) => rpc("eth_sendTransaction", { from: alice, to: stranger, value: 1, ...fields });
  const mine = async () => {
    await rpc("evm_mine");
    return (await rpc("eth_getBlockByNumber", "latest")).transactions;
  };

  beforeEach(async () => {
    provider = new EmbeddedProvider(new EmbeddedChain());
    await rpc("evm_setAutomine", false);
  });

  it("keeps transactions pending, and shows them, until a block takes them in order of arrival", async () => {
    const hashes = [await send(), await send({ from: bob }), await send()];

    expect([await rpc("hardhat_getAutomine"), await rpc("eth_blockNumber")]).to.deep.equal([false, "0x0"]);
    expect(await rpc("eth_getTransactionReceipt", hashes[2])).to.equal(null);
    expect(await rpc("eth_getTransactionByHash", hashes[2])).to.include({ nonce: "0x1", blockNumber: null });
    expect((await rpc("eth_getBlockByNumber", "pending")).transactions).to.deep.equal(hashes);
    expect(await rpc("eth_getTransactionCount", alice, "pending")).to.equal("0x2");
    expect(await rpc("eth_getBalance", stranger, "pending")).to.equal("0x3");
    expect(await rpc("eth_getBalance", stranger, "latest")).to.equal("0x0");

    expect(await mine()).to.deep.equal(hashes);
    expect(await rpc("eth_getTransactionReceipt", hashes[2])).to.include({ transactionIndex: "0x2", status: "0x1" });
    expect(await rpc("eth_pendingTransactions")).to.deep.equal([]);
  });

  it("holds a transaction back until the nonces before it arrive, automining or not", async () => {
    const [third, second] = [await send({ nonce: 2 }), await send({ nonce: 1 })];
    await rpc("hardhat_mine", 1_000_000_000);
    expect(await rpc("eth_getTransactionCount", alice, "pending")).to.equal("0x0");

    await rpc("evm_setAutomine", true);
    const first = await send();
    expect((await rpc("eth_getBlockByNumber", "latest")).transactions).to.deep.equal([first, second, third]);
  });

  it("replaces a pending transaction only for a higher price, and drops one on request", async () => {
    const price = BigInt(await rpc("eth_gasPrice"));
    const [original, other] = [await send(), await send({ from: bob })];
    expect((await rejection(send({ nonce: 0 }))).message).to.match(/Known transaction/);
    expect((await rejection(send({ nonce: 0, value: 2 }))).message).to.match(/Replacement transaction underpriced/);

    const replacement = await send({ nonce: 0, gasPrice: numberToHex((price * 11n) / 10n) });
    expect(await rpc("eth_getTransactionByHash", original)).to.equal(null);
    expect(await rpc("hardhat_dropTransaction", other)).to.equal(true);
    expect(await rpc("hardhat_dropTransaction", other)).to.equal(false);
    expect(await rpc("eth_getTransactionCount", bob, "pending")).to.equal("0x0");
    expect(await mine()).to.deep.equal([replacement]);
    expect((await rejection(rpc("hardhat_dropTransaction", replacement))).message).to.match(/already mined/);
  });

  it("refuses at once what could never be mined, and drops what no longer can be", async () => {
    expect((await rejection(send({ gas: 1 }))).message).to.match(/GasTooLow/);
    const [broke, stuck, fine] = [await send({ from: carol }), await send({ from: carol }), await send()];
    await rpc("hardhat_setBalance", carol, 0);

    expect(await mine()).to.deep.equal([fine]);
    expect(await rpc("eth_getTransactionByHash", broke)).to.equal(null);
    expect(await rpc("eth_getTransactionByHash", stuck)).to.include({ blockNumber: null });
  });

  it("restores the mempool with a snapshot", async () => {
    const kept = await send();
    const snapshot = await rpc("evm_snapshot");
    await send();
    await mine();
    await rpc("evm_revert", snapshot);
    expect(await mine()).to.deep.equal([kept]);
  });

  it("mines on a timer that holds no process open", async () => {
    const timers = () => process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length;
    const hash = await send();
    await rpc("eth_subscribe", "newHeads");
    const before = timers();
    await rpc("evm_setIntervalMining", [1, 3]);
    expect(timers()).to.equal(before);

    await once(provider, "message");
    await once(provider, "message");
    await rpc("evm_setIntervalMining", 0);
    expect(await rpc("eth_getTransactionReceipt", hash)).to.include({ blockNumber: "0x1" });
  });
});

describe("waitForCallback with automining off", () => {
  support.isolateTests();
  afterEach(() => support.rpc("evm_setAutomine", true));

  it("mines the pending request, or says which nonce it waits for", async () => {
    const { ask, consumer, argsOf } = await support.setUpConsumer();
    await support.rpc("evm_setAutomine", false);
    expect((await hre.theseus.waitForCallback(ask())).text).to.equal("YES");

    const queued = consumer.write.ask(argsOf(), { nonce: 9999 });
    expect((await rejection(hre.theseus.waitForCallback(queued), "NonceGapError")).message).to.contain("nonce 9999");
  });
});

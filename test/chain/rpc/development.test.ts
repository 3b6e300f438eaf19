import * as helpers from "@nomicfoundation/hardhat-network-helpers";
import { expect } from "chai";
import hre from "hardhat";
import { parseEther, verifyMessage, verifyTypedData } from "viem";

import { EmbeddedChain, EmbeddedProvider } from "../../../plugin/chain";
import { isolateTests, rejection, rpc } from "../../support/callbacks";
import { deployPlayground } from "../../support/playground";

const STRANGER = "0x00000000000000000000000000000000000beef1";
const { time } = helpers;

describe("hardhat-network-helpers", () => {
  isolateTests();
  let client, playground;
  beforeEach(async () => ([client, playground] = [await hre.viem.getPublicClient(), await deployPlayground()]));

  it("mines", async () => {
    const start = await time.latestBlock();
    await helpers.mine();
    await helpers.mineUpTo(start + 1_000_000);
    await helpers.mine(3, { interval: 100 });
    const previous = await client.getBlock({ blockNumber: BigInt(start + 1_000_002) });
    expect(await time.latestBlock()).to.equal(start + 1_000_003);
    expect((await time.latest()) - Number(previous.timestamp)).to.equal(100);
  });

  it("moves time to the second, and only forward", async () => {
    const start = await time.latest();
    expect(await time.increase(1)).to.equal(start + 1);
    await time.increaseTo(start + time.duration.years(1));
    expect(await time.latest()).to.equal(start + time.duration.years(1));
    await time.setNextBlockTimestamp(start + time.duration.years(2));
    await playground.write.add([1n]);
    expect(await time.latest()).to.equal(start + time.duration.years(2));
    expect((await rejection(time.increaseTo(start))).message).to.contain("lower than the previous block's");
  });

  it("restores a snapshot any number of times", async () => {
    const snapshot = await helpers.takeSnapshot();
    for (const amount of [1n, 2n]) {
      await playground.write.add([amount]);
      await snapshot.restore();
      expect(await playground.read.total()).to.equal(0n);
    }
  });

  it("runs a fixture once", async () => {
    const { address } = await helpers.loadFixture(deployPlayground);
    await playground.write.add([1n], { address });
    const again = await helpers.loadFixture(deployPlayground);
    await helpers.clearSnapshots();
    expect([again.address, await again.read.total()]).to.deep.equal([address, 0n]);
  });

  it("sets a balance, a nonce, code, storage and the coinbase", async () => {
    await helpers.setBalance(STRANGER, parseEther("5") + 1n);
    await helpers.setNonce(STRANGER, 9);
    await helpers.setCode(STRANGER, await client.getCode(playground));
    await helpers.setStorageAt(STRANGER, 0, 42);
    await helpers.setCoinbase(STRANGER);
    await helpers.mine();

    expect(await client.getBalance({ address: STRANGER })).to.equal(parseEther("5") + 1n);
    expect(await client.getTransactionCount({ address: STRANGER })).to.equal(9);
    expect(await playground.read.total({ address: STRANGER })).to.equal(42n);
    expect(BigInt(await helpers.getStorageAt(STRANGER, 0))).to.equal(42n);
    expect((await client.getBlock()).miner).to.equal(STRANGER);
    expect((await rejection(helpers.setNonce(STRANGER, 8))).message).to.contain("must not be smaller");
  });

  it("impersonates an account or a contract, until told to stop", async () => {
    for (const account of [STRANGER, (await deployPlayground()).address]) {
      await helpers.setBalance(account, parseEther("5"));
      await helpers.impersonateAccount(account);
      await playground.write.add([1n], { account });
      expect((await playground.getEvents.Added())[0].args.by.toLowerCase()).to.equal(account);
      await helpers.stopImpersonatingAccount(account);
      expect((await rejection(playground.write.add([1n], { account }))).message).to.contain("Account not found");
    }
  });

  it("drops a pending transaction", async () => {
    await rpc("evm_setAutomine", false);
    try {
      expect(await helpers.dropTransaction(await playground.write.add([1n]))).to.equal(true);
      await helpers.mine();
    } finally {
      await rpc("evm_setAutomine", true);
    }
    expect(await playground.read.total()).to.equal(0n);
  });

  it("says why Theseus has no base fee, block gas limit or randomness to set, and no chain to fork", async () => {
    for (const set of [helpers.setNextBlockBaseFeePerGas, helpers.setBlockGasLimit, helpers.setPrevRandao]) {
      expect((await rejection(set(1))).message).to.match(/has no meaning on Theseus: \w+/);
    }
    expect((await rejection(helpers.reset("http://127.0.0.1:1"))).message).to.contain("cannot fork");
  });

  // On a chain of its own, since a reset ends every other suite's snapshots.
  it("resets to genesis, as a new instance", async () => {
    const provider = new EmbeddedProvider(new EmbeddedChain());
    const send = (method, ...params) => provider.request({ method, params }) as Promise<never>;
    await send("evm_mine");
    const { instanceId } = await send("hardhat_metadata");
    await send("hardhat_reset");
    expect(await send("hardhat_metadata"))
      .to.include({ latestBlockNumber: 0 })
      .and.not.include({ instanceId });
  });
});

describe("a development account", () => {
  it("signs messages and typed data, and no other account does", async () => {
    const [, wallet] = await hre.viem.getWalletClients();
    const { address } = wallet.account;
    const typed = {
      domain: { name: "Coin", chainId: 40999 },
      types: { Permit: [{ name: "value", type: "uint256" }] },
      primaryType: "Permit",
      message: { value: 2n ** 200n },
    } as const;
    const message = "hello";

    expect(await verifyMessage({ address, message, signature: await wallet.signMessage({ message }) })).to.equal(true);
    expect(await verifyTypedData({ address, ...typed, signature: await wallet.signTypedData(typed) })).to.equal(true);
    expect((await rejection(rpc("personal_sign", "0x00", STRANGER))).message).to.contain("Account not found");
    expect((await rejection(rpc("eth_signTypedData_v4", address, "{"))).code).to.equal(-32602);
  });
});

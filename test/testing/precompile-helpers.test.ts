import { expect } from "chai";
import hre from "hardhat";
import { parseEther } from "viem";

import { createPrecompileHelpers } from "../../plugin/testing/precompile-helpers";
import { isolateTests, Mode, rejection, setUpConsumer } from "../support/callbacks";

describe("the precompiles' helpers", () => {
  isolateTests();

  it("impersonates an agent by any of its names", async () => {
    const { agent, consumer } = await setUpConsumer();
    await consumer.write.setMode([Mode.NoteSender, 0n]);
    for (const name of [agent, agent.id, agent.ss58, agent.address]) {
      const { account } = await hre.theseus.impersonate(name);
      await consumer.write.onAgentCallback([0n, 0n, true, "0x"], { account });
      expect((await consumer.read.sender()).toLowerCase()).to.equal(agent.address.toLowerCase());
    }
  });

  it("impersonates a contract, with a balance for its fees", async () => {
    const { consumer } = await setUpConsumer();
    const wallet = await hre.theseus.impersonate(consumer, { balance: "5 THE" });
    expect(await (await hre.viem.getPublicClient()).getBalance(consumer)).to.equal(parseEther("5"));
    await hre.theseus.appoint({ router: consumer });
    const assets = await hre.theseus.getForeignAsset(wallet);
    await assets.write.createForeignAsset([1n, "One", "ONE", 0]);
    expect(await assets.read.foreignAssetExists([1n])).to.equal(true);
  });

  it("names what is wrong with an argument, and then changes nothing", async () => {
    const [wallet] = await hre.viem.getWalletClients();
    const theseus = hre.theseus as never as Record<string, (...args) => Promise<unknown>>;
    for (const [call, message] of [
      [() => theseus.appoint({ router: wallet, OFT: wallet }), 'no role "OFT". Use oft, oapp, router'],
      [() => theseus.appoint({ oft: undefined }), "Expected an address"],
      [() => theseus.stageQueryResult(1, "0x"), "bigint"],
      [() => theseus.stageQueryResult(2n ** 64n, "0x"), "uint64"],
      [() => theseus.stageQueryResult(1n, "42"), "The result must be 0x"],
      [() => theseus.stageInboundMessage("0x", {}), "composeTo, composeMsg"],
      [async () => (await hre.theseus.getForeignAsset()).write.createForeignAsset([1n, "", "", 0]), "only Foreign"],
    ] as const) {
      expect((await rejection(call())).message).to.contain(message);
    }
  });

  it("throws on a real chain", async () => {
    const { getTheToken, getForeignAsset, getBridge, ...controls } = createPrecompileHelpers({} as never, hre.viem);
    for (const get of [getTheToken, getForeignAsset, getBridge]) expect(await get()).to.have.property("read");
    for (const control of Object.values(controls)) await rejection((control as () => unknown)(), "SimulationOnlyError");
  });
});

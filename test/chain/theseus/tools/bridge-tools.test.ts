import { expect } from "chai";
import hre from "hardhat";
import { pad } from "viem";

import { isolateTests, rejection } from "../../../support/callbacks";
import { createAsset, refusal, registerActor, STRANGER, THE, use } from "./support";

const dst_eid = 30184;
const calls = [{ target: STRANGER, function: "poke(uint256)", args: ["1"] }];
const ARGS = {
  "bridge.query": { dst_eid, target: STRANGER, function: "price() returns (uint256)" },
  "bridge.send_token": { dst_eid, recipient: STRANGER, asset_id: "7", amount: "400" },
  "bridge.send_the": { dst_eid, recipient: STRANGER, amount: String(THE) },
  "bridge.send_message": { dst_eid, calls },
  "bridge.deploy_ica": { dst_eid },
  "bridge.get_ica": { dst_eid },
};

describe("the bridge.* tools", () => {
  let agent;
  const send = (name, changes = {}) => use(agent, name, { ...ARGS[name], ...changes });
  const refuse = (name, changes = {}) => refusal(agent, name, { ...ARGS[name], ...changes });
  isolateTests();
  beforeEach(async () => (agent = await registerActor()));

  it("are listed but not available until a bridge is wired", async () => {
    const { capabilities } = await use(agent, "capabilities.list");
    for (const name of Object.keys(ARGS)) {
      expect(capabilities.find((each) => each.name === name)).to.include({ class: "native" });
      expect(await refuse(name)).to.equal(`"${name}": bridge not available`);
    }
    expect(await hre.theseus.getBridgeSends()).to.deep.equal([]);
  });

  describe("once it is", () => {
    beforeEach(() => hre.theseus.wireBridge());

    it("bridge.query returns what is staged, in order, and contracts can read it", async () => {
      await hre.theseus.stageBridgeResult("bridge.query", { error: "no route" });
      await hre.theseus.stageBridgeResult("bridge.query", { result: pad("0x2a") });
      await hre.theseus.stageQueryResult(1n, pad("0x07"));
      expect(await refuse("bridge.query")).to.contain("no route");
      expect(await send("bridge.query")).to.deep.equal({ query_id: "0", data: pad("0x2a"), values: ["42"] });
      expect(await send("bridge.query")).to.deep.include({ query_id: "1", values: ["7"] });
      expect(await refuse("bridge.query")).to.contain("No result is staged for query 2");
      expect(await (await hre.theseus.getBridge()).read.getXCQueryResult([0n])).to.deep.equal([true, pad("0x2a")]);
    });

    it("bridge.send_token burns the asset and records the send", async () => {
      const assets = await createAsset(agent);
      const { guid } = await send("bridge.send_token");
      expect(await refuse("bridge.send_token", { amount: "601" })).to.contain("BalanceLow");
      expect(await assets.read.foreignTotalSupply([7n])).to.equal(600n);
      const sends = await hre.theseus.getBridgeSends();
      expect(sends).to.have.length(1);
      expect(sends[0]).to.deep.include({
        guid,
        dstEid: dst_eid,
        sender: agent.address,
        tool: "bridge.send_token",
        args: ARGS["bridge.send_token"],
      });
    });

    it("bridge.send_the locks THE, unless the message fails", async () => {
      const before = await agent.getBalance();
      await hre.theseus.stageBridgeResult("bridge.send_the", { error: "no route" });
      expect(await refuse("bridge.send_the")).to.contain("no route");
      expect(await refuse("bridge.send_the", { min_amount: THE + 1n })).to.contain("min_amount");
      await send("bridge.send_the");
      expect(await agent.getBalance()).to.equal(before - THE);
    });

    it("bridge.send_message gives a staged receipt, and refuses calls that it cannot encode", async () => {
      await hre.theseus.stageBridgeResult("bridge.send_message", { result: "0x01" });
      expect(await send("bridge.send_message", { receipt_requested: true })).to.include({ receipt: "0x01" });
      expect(await refuse("bridge.send_message", { calls: [] })).to.contain("calls");
      expect(await refuse("bridge.send_message", { calls: [{ target: STRANGER }] })).to.contain("either function");
    });

    it("gives a receipt only for calls made by the agent's own interchain account", async () => {
      const { address } = await send("bridge.get_ica");
      const receipt_requested = true;
      expect(await refuse("bridge.send_the", { receipt_requested, calls })).to.contain(address);
      expect(await refuse("bridge.send_the", { receipt_requested, recipient: address })).to.contain(
        "at least one call",
      );
      expect(await send("bridge.send_the", { receipt_requested, recipient: address, calls })).to.include({
        receipt: "0x",
      });
    });

    it("bridge.deploy_ica deploys once on each chain, as bridge.get_ica shows", async () => {
      const { address, deployed } = await send("bridge.get_ica");
      expect(deployed).to.equal(false);
      expect(await send("bridge.deploy_ica")).to.include({ address });
      expect(await send("bridge.get_ica")).to.deep.equal({ address, deployed: true });
      expect(await send("bridge.get_ica", { dst_eid: 1 })).to.include({ deployed: false });
      expect(await refuse("bridge.deploy_ica")).to.contain("already deployed");
      expect(await refuse("bridge.get_ica", { dst_eid: 0 })).to.contain("dst_eid");
    });

    it("refuses to stage what no call could take", async () => {
      await rejection(hre.theseus.stageBridgeResult("bridge.get_ica", { result: "0x" }), "InvalidArgumentError");
      await rejection(hre.theseus.stageBridgeResult("bridge.query", {}), "InvalidArgumentError");
    });
  });
});

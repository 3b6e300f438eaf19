import { expect } from "chai";

import { toHex } from "../../../../plugin/chain/bytes";
import { encodeAgentInput } from "../../../../plugin/protocol/structured-value";
import { callNode, startTestNode } from "../../../support/node";
import { connectPolkadotJs, errorName, findEvent, include, samplePayload, THE } from "./polkadot-js";

describe("A node's extrinsics", function () {
  this.timeout(30_000);
  let node, api, keyring, alice, bob;
  const rpc = (method, ...params) => callNode(node.substrateUrl, method, ...params);
  const accountOf = async ({ address }) => {
    const { nonce, data } = await api.query.system.account(address);
    return { nonce: nonce.toNumber(), free: data.free.toBigInt() };
  };
  const signed = async (signer, options = {}, extrinsic = api.tx.system.remark("0x01")) =>
    (await extrinsic.signAsync(signer, options)).toHex();
  const refusalOf = (hex) => rpc("author_submitExtrinsic", hex).then(expect.fail, (error) => error);

  before(async () => {
    node = await startTestNode();
    ({ api, keyring, alice, bob } = await connectPolkadotJs(node.substrateUrl));
  });
  after(async () => {
    await api.disconnect();
    await node.close();
    expect(node.lines.join("\n")).not.to.include("Internal error");
  });

  it("takes the fee that it quoted, with the tip, and raises the nonce", async () => {
    const transfer = api.tx.balances.transferKeepAlive(bob.address, THE);
    const [before, bobBefore] = [await accountOf(alice), await accountOf(bob)];
    const { events, txIndex } = await include(transfer, alice, { tip: 7 });
    const { partialFee } = await rpc("payment_queryInfo", transfer.toHex());
    const fee = BigInt(partialFee) + 7n;

    expect(findEvent(events, "transactionPayment.TransactionFeePaid").actualFee.toBigInt()).to.equal(fee);
    expect(await accountOf(alice)).to.deep.equal({ nonce: before.nonce + 1, free: before.free - THE - fee });
    expect([txIndex, (await accountOf(bob)).free - bobBefore.free]).to.deep.equal([1, THE]);
    expect((await transfer.paymentInfo(alice)).partialFee.toNumber()).to.be.closeTo(Number(fee), 10 ** 8);
  });

  it("keeps only the nonce and the fee of a call that fails", async () => {
    const before = await accountOf(bob);
    const { dispatchError, events } = await include(api.tx.balances.transferKeepAlive(alice.address, 10n ** 30n), bob);
    const fee = findEvent(events, "transactionPayment.TransactionFeePaid").actualFee.toBigInt();
    expect(dispatchError.asToken.type).to.equal("FundsUnavailable");
    expect(await accountOf(bob)).to.deep.equal({ nonce: before.nonce + 1, free: before.free - fee });
  });

  for (const type of ["ed25519", "ecdsa"]) {
    it(`checks ${type} signatures, and empties an account with transfer_all`, async () => {
      const pair = keyring.addFromUri("//Other", {}, type);
      expect((await refusalOf(await signed(pair))).data).to.match(/pay some fees/);
      await include(api.tx.balances.transferKeepAlive(pair.address, THE), alice);
      expect((await refusalOf(`${(await signed(pair)).slice(0, -2)}02`)).data).to.match(/bad signature/);
      await include(api.tx.balances.transferAll(alice.address, false), pair);
      expect(await accountOf(pair)).to.deep.equal({ nonce: 0, free: 0n });
    });
  }

  it("refuses an altered call, another chain's extrinsic, a replay and an unsigned one", async () => {
    const hex = await signed(alice);
    const { nonce } = await accountOf(alice);
    const elsewhere = api.tx.system.remark("0x01").sign(alice, {
      nonce,
      genesisHash: `0x${"11".repeat(32)}`,
      blockHash: api.genesisHash,
      runtimeVersion: api.runtimeVersion,
    });
    expect(await refusalOf(`${hex.slice(0, -2)}02`)).to.include({
      code: 1010,
      data: "Transaction has a bad signature",
    });
    expect((await refusalOf(elsewhere.toHex())).data).to.match(/bad signature/);
    await rpc("author_submitExtrinsic", hex);
    expect((await refusalOf(hex)).data).to.equal("Transaction is outdated");
    expect((await refusalOf(api.tx.timestamp.set(1).toHex())).data).to.match(/not expected/);
  });

  it("refuses an extrinsic that has outlived its era", async () => {
    const [mortal, immortal] = [await signed(alice, { era: 8 }), await signed(alice, { era: 0 })];
    await rpc("hardhat_mine", 8);
    expect((await refusalOf(mortal)).code).to.equal(1010);
    await rpc("author_submitExtrinsic", immortal);
  });

  it("holds a later nonce until the gap is filled", async () => {
    const { nonce } = await accountOf(bob);
    const later = await signed(bob, { nonce: nonce + 1 });
    await rpc("author_submitExtrinsic", later);
    expect(await rpc("author_pendingExtrinsics")).to.deep.equal([later]);
    expect((await refusalOf(later)).code).to.equal(1013);
    expect((await refusalOf(await signed(bob, { nonce: nonce + 1, tip: 1 }))).code).to.equal(1014);

    await rpc("author_submitExtrinsic", await signed(bob, { nonce }));
    expect(await rpc("system_accountNextIndex", bob.address)).to.equal(nonce + 2);
    expect((await rpc("chain_getBlock")).block.extrinsics).to.have.length(3);
  });

  it("refuses every cut of an extrinsic, and one with bytes to spare", async () => {
    const body = api.createType("Extrinsic", await signed(alice)).toU8a(true);
    const versioned = Uint8Array.of(0x84, ...body.subarray(body[0] === 0x84 ? 1 : 0));
    const framed = (bytes) => toHex(api.createType("Bytes", [...bytes]).toU8a());
    for (let length = 0; length < versioned.length; length++) {
      expect((await refusalOf(framed(versioned.subarray(0, length)))).code, `${length} bytes`).to.equal(1001);
    }
    expect((await refusalOf(framed([...versioned, 0]))).message).to.match(/1 bytes follow/);
    await rpc("author_submitExtrinsic", framed(versioned));
  });

  it("updates, describes and cancels through the Agents pallet's other calls", async () => {
    const { agents } = api.tx;
    const { events } = await include(agents.registerShipAgent("Managed", THE, samplePayload(), "0x"), alice);
    const agent = findEvent(events, "agents.Registered")[0];
    const rename = () => agents.updateAgent(agent, "Renamed", null, null, null, null, null, null);
    expect(errorName(api, (await include(rename(), bob)).dispatchError)).to.equal("agents.NotAgentOwner");
    await include(rename(), alice);
    await include(agents.setAgentMetadata(agent, "Judges.", "", ["law"]), alice);
    const record = (await api.query.agents.agents(agent)).toHuman();
    expect(record).to.deep.include({ name: "Renamed", description: "Judges.", tags: ["law"] });

    await rpc("theseus_setScript", agent.toHex(), { steps: [], rest: { kind: "never" } });
    await include(agents.callAgent(agent, 0, encodeAgentInput({ prompt: "hi" })), bob);
    const resumed = await include(agents.resumeAgentRun({ agent, seq: 0 }, "0x"), bob);
    expect(errorName(api, resumed.dispatchError)).to.equal("agents.RunNotWaitingForInput");
    const cancelled = await include(agents.cancelRun({ agent, seq: 0 }), bob);
    expect(findEvent(cancelled.events, "agents.RunCancelled").runId.seq.toNumber()).to.equal(0);
  });

  it("reads storage as an earlier block left it, and pages through keys", async () => {
    const atGenesis = await api.at(api.genesisHash);
    expect((await atGenesis.query.system.account(alice.address)).nonce.toNumber()).to.equal(0);
    const prefix = api.query.system.account.keyPrefix();
    const all = await rpc("state_getKeys", prefix);
    expect(await rpc("state_getKeysPaged", prefix, 5, all[2])).to.deep.equal(all.slice(3, 8));
    expect(all).to.include(api.query.system.account.key(bob.address));
  });

  it("names each block by its header's hash, even after a billion empty ones", async () => {
    await rpc("hardhat_mine", 10 ** 9);
    const header = await api.rpc.chain.getHeader();
    expect(header.hash.toHex()).to.equal(await rpc("chain_getBlockHash"));
    expect((await api.rpc.chain.getHeader(header.parentHash)).hash.toHex()).to.equal(header.parentHash.toHex());
    expect((await include(api.tx.system.remark("0x"), alice)).dispatchError).to.equal(undefined);
  });
});

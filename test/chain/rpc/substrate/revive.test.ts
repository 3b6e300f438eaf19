import { expect } from "chai";
import hre from "hardhat";
import { createWalletClient, encodeFunctionData, getAddress, http, keccak256 } from "viem";
import { mnemonicToAccount } from "viem/accounts";

import { DEV_MNEMONIC } from "../../../../plugin/chain/dev-accounts";
import { theseus } from "../../../../plugin/client/viem-chain";
import { AGENTS_ADDRESS, RUNTIME_PALLETS_ADDRESS } from "../../../../plugin/protocol/addresses";
import { encodeAgentInput } from "../../../../plugin/protocol/structured-value";
import { callNode, startTestNode } from "../../../support/node";
import { connectPolkadotJs, errorName, findEvent, include, samplePayload, THE } from "./polkadot-js";

describe("Contracts over a node's Substrate RPC", function () {
  this.timeout(30_000);
  const TRACER = { CallTracer: null };
  let node, api, alice, bob, abi, bytecode, consumer, agent, wallet;

  const callData = (functionName, ...args) => encodeFunctionData({ abi, functionName, args });
  const askData = (functionName = "ask") => {
    const terms = { callback: consumer, value: 0n, refTime: 10n ** 11n, proofSize: 10n ** 6n, deposit: THE, ttl: 50 };
    return callData(functionName, agent, [encodeAgentInput({ prompt: "hi" })], terms);
  };
  const dryRun = (data, from = alice) => api.call.reviveApi.call(from.address, consumer, 0, null, null, data);
  const send = async (data) => {
    const { weightRequired, maxStorageDeposit } = await dryRun(data);
    return include(api.tx.revive.call(consumer, 0, weightRequired, maxStorageDeposit.asCharge, data), alice);
  };
  const traceIn = async (blockHash, index) => {
    const { block } = await api.rpc.chain.getBlock(blockHash);
    const given = { header: block.header.toU8a(), extrinsics: block.extrinsics.map((each) => each.toU8a()) };
    return (await (await api.at(block.header.parentHash)).call.reviveApi.traceTx(given, index, TRACER)).toJSON()?.call;
  };

  before(async () => {
    ({ abi, bytecode } = await hre.artifacts.readArtifact("SpecConsumer"));
    node = await startTestNode({ shuffleSeed: 3 });
    ({ api, alice, bob } = await connectPolkadotJs(node.substrateUrl));
    wallet = createWalletClient({
      account: mnemonicToAccount(DEV_MNEMONIC),
      chain: theseus,
      transport: http(node.ethUrl),
    });
    const { events } = await include(
      api.tx.agents.registerShipAgent("Managed", 10n * THE, samplePayload(), "0x"),
      alice,
    );
    agent = findEvent(events, "agents.Registered")[0].toHex();
    await include(api.tx.revive.mapAccount(), alice);
  });
  after(async () => {
    await api.disconnect();
    await node.close();
    expect(node.lines.join("\n")).not.to.include("Internal error");
  });

  it("uploads code in an Ethereum transaction, under the metadata's indices", async () => {
    const quoted = (await api.call.reviveApi.uploadCode(alice.address, bytecode, null)).asOk;
    const data = api.tx.revive.uploadCode(bytecode, quoted.deposit).method.toHex();
    await wallet.sendTransaction({ to: RUNTIME_PALLETS_ADDRESS, data });

    expect(quoted.codeHash.toHex()).to.equal(keccak256(bytecode));
    expect((await api.query.revive.pristineCode(quoted.codeHash)).unwrap().toHex()).to.equal(bytecode);
    expect((await api.query.revive.codeInfoOf(quoted.codeHash)).unwrap().deposit.eq(quoted.deposit)).to.equal(true);
  });

  it("deploys where its dry run said, within the limits that it gave", async () => {
    const tried = await api.call.reviveApi.instantiate(alice.address, 5, null, null, { Upload: bytecode }, "0x", null);
    const { weightRequired, maxStorageDeposit } = tried;
    const deployment = api.tx.revive.instantiateWithCode(
      5,
      weightRequired,
      maxStorageDeposit.asCharge,
      bytecode,
      "0x",
      null,
    );
    // The constructor takes no value.
    expect(tried.result.asOk.result.flags.toJSON()).to.deep.equal({ bits: 1 });
    expect(errorName(api, (await include(deployment, alice)).dispatchError)).to.equal("revive.ContractReverted");

    const code = keccak256(bytecode);
    const planned = await api.call.reviveApi.instantiate(alice.address, 0, null, null, { Existing: code }, "0x", null);
    const limits = [planned.weightRequired, planned.maxStorageDeposit.asCharge];
    const { events } = await include(api.tx.revive.instantiate(0, ...limits, code, "0x", null), alice);
    consumer = findEvent(events, "revive.Instantiated").contract.toHex();
    expect(consumer).to.equal(planned.result.asOk.addr.toHex());
    // @polkadot/api leaves the length in front of the bytes that an API returns.
    expect(api.createType("Bytes", (await api.call.reviveApi.code(consumer)).toU8a(true)).toHex()).to.equal(bytecode);
  });

  it("shows both identities, and refuses an account that is not mapped", async () => {
    const address = (await api.call.reviveApi.address(alice.address)).toHex();
    expect(address).to.equal("0x9621dde636de098b43efb0fa9b61facfe328f99d");
    expect((await api.call.reviveApi.accountId(address)).toString()).to.equal(alice.address);
    expect((await api.query.revive.originalAccount(address)).toString()).to.equal(alice.address);
    const balance = BigInt(await callNode(node.ethUrl, "eth_getBalance", address));
    expect((await api.call.reviveApi.balance(address)).toBigInt()).to.equal(balance);
    expect(errorName(api, (await dryRun(callData("mode"), bob)).result.asErr)).to.equal("revive.AccountUnmapped");
  });

  it("writes storage, and returns the fee for weight that was not used", async () => {
    const generous = api.tx.revive.call(
      consumer,
      0,
      { refTime: 10n ** 11n, proofSize: 10 ** 6 },
      THE,
      callData("setMode", 0, 9n),
    );
    const { events } = await include(generous, alice);
    const fee = findEvent(events, "transactionPayment.TransactionFeePaid").actualFee.toBigInt();
    expect(fee < (await generous.paymentInfo(alice)).partialFee.toBigInt() / 2n).to.equal(true);
    const word = await api.call.reviveApi.getStorage(consumer, `0x${"01".padStart(64, "0")}`);
    expect(BigInt(word.asOk.unwrap().toHex())).to.equal(9n);
  });

  it("traces an extrinsic down to its request, whose callback then comes by itself", async () => {
    const { status, txIndex, txHash } = await send(askData());
    const [request] = (await traceIn(status.value, txIndex)).calls;
    expect([request.to, BigInt(request.output)]).to.deep.equal([AGENTS_ADDRESS, 0n]);
    expect(
      (await callNode(node.substrateUrl, "theseus_getTransactionRequests", txHash.toHex())).requests,
    ).to.have.length(1);

    const record = await new Promise((resolve) =>
      api.query.system.events((events) =>
        events.forEach((each) => each.event.method === "ContractEmitted" && resolve(each)),
      ),
    );
    expect([record.phase.type, record.event.data.contract.toHex()]).to.deep.equal(["Finalization", consumer]);
    expect(node.lines.slice(-3).join("\n")).to.match(
      /request 0: 0x\w+ asks "Judge": "hi"\n.*answered "\[placeholder.*\n.*callback to 0x\w+ ran/,
    );
  });

  it("shows an Ethereum transaction as its signed bytes, with its events and its trace", async () => {
    for (const type of ["eip1559", "legacy"]) {
      const hash = await wallet.sendTransaction({ to: getAddress(consumer), data: askData(), type });
      const { blockNumber } = await callNode(node.ethUrl, "eth_getTransactionReceipt", hash);
      const blockHash = await api.rpc.chain.getBlockHash(Number(blockNumber));
      const { block } = await api.rpc.chain.getBlock(blockHash);
      const events = await (await api.at(blockHash)).query.system.events();

      expect(keccak256(block.extrinsics[1].args[0].toHex())).to.equal(hash);
      expect(events.find(({ event }) => event.method === "RequestQueued").phase.toJSON()).to.deep.equal({
        applyExtrinsic: 1,
      });
      expect((await traceIn(blockHash, 1)).calls[0].to).to.equal(AGENTS_ADDRESS);
      expect(await traceIn(blockHash, 0)).to.equal(undefined);
    }
  });

  it("traces a call that reverts", async () => {
    const transaction = { from: wallet.account.address, to: consumer, input: { input: askData("askAndRevert") } };
    const { call } = (await api.call.reviveApi.traceCall(transaction, TRACER)).asOk.toJSON();
    expect(call).to.include({
      error: "execution reverted",
      revertReason: "revert: changed my mind",
      childCallCount: 1,
    });
  });
});

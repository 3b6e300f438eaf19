import { expect } from "chai";
import hre from "hardhat";
import { accountIdToAddress, AGENTS_ADDRESS, agentsAbi } from "hardhat-theseus/client";
import { decodeErrorResult, encodeFunctionData, parseEther, parseEventLogs, stringToHex } from "viem";

import { AGENTS_PALLET_ACCOUNT } from "../../../plugin/protocol/assumptions";
import { isolateTests, Mode, rejection, rpc, setUpConsumer } from "../../support/callbacks";

describe("the embedded chain's assumptions", () => {
  isolateTests();
  const balanceOf = async (account) => (await hre.viem.getPublicClient()).getBalance(account);

  async function under(assumptions, agentOptions?) {
    await hre.theseus.assume(assumptions);
    const setUp = await setUpConsumer(agentOptions);
    const [wallet] = await hre.viem.getWalletClients();
    await wallet.sendTransaction({ to: setUp.consumer.address, value: parseEther("1") });
    return { ...setUp, wallet, roundTrip: (terms?) => hre.theseus.waitForCallback(setUp.ask("Well?", terms)) };
  }

  const senders = {
    agent: ({ agent }) => agent.address,
    precompile: () => AGENTS_ADDRESS,
    requester: ({ consumer }) => consumer.address,
    pallet: () => accountIdToAddress(AGENTS_PALLET_ACCOUNT),
    asker: ({ wallet }) => wallet.account.address,
  };
  for (const [callbackSender, addressOf] of Object.entries(senders)) {
    it(`sends the callback and its value as the ${callbackSender}`, async () => {
      const setUp = await under({ callbackSender });
      const { consumer } = setUp;
      await consumer.write.setMode([Mode.NoteSender, 0n]);

      const { logs } = await setUp.roundTrip({ value: 1n });

      expect((await consumer.read.sender()).toLowerCase()).to.equal(addressOf(setUp).toLowerCase());
      expect(parseEventLogs({ abi: consumer.abi, logs })[0].args.value).to.equal(1n);
      expect(await balanceOf(consumer)).to.equal(parseEther("1"));
    });
  }

  it("sends the callback as Root, where reading the sender traps", async () => {
    const { consumer, roundTrip } = await under({ callbackSender: "root" });
    expect((await roundTrip({ value: 1n })).success).to.equal(true);

    await consumer.write.setMode([Mode.NoteSender, 0n]);
    expect(await rejection(roundTrip(), "CallbackRevertedError")).to.include({ errorName: "RootNotAllowed" });
    await consumer.write.setMode([Mode.AskAgain, 1n]);
    expect((await rejection(roundTrip(), "CallbackRevertedError")).reason).to.contain("Root");
    expect(await balanceOf(consumer)).to.equal(parseEther("1"));
  });

  it("charges the agent 0.01 THE and the deposit for a run, or the asker the fee", async () => {
    const { agent, roundTrip } = await under({});
    const paidByAgent = async () => {
      const before = await balanceOf(agent);
      const { cost } = await roundTrip();
      return before - (await balanceOf(agent)) - cost.storageDeposit * 10n ** 6n;
    };
    expect(await paidByAgent()).to.equal(parseEther("0.01"));
    await hre.theseus.assume({ runPayer: "asker" });
    expect(await paidByAgent()).to.equal(0n);
  });

  it("calls back from an unmapped agent's address, which holds none of its funds", async () => {
    const { agent, consumer, roundTrip } = await under({ agentMapped: false });
    await consumer.write.setMode([Mode.NoteSender, 0n]);
    await roundTrip({ value: 1n });
    expect([(await consumer.read.sender()).toLowerCase(), await balanceOf(agent)]).to.deep.equal([agent.address, 0n]);
  });

  it("lets a request name any callback contract, or only its own", async () => {
    const { wallet, roundTrip } = await under({});
    const terms = { callback: wallet.account.address };
    expect((await roundTrip(terms)).success).to.equal(true);
    await hre.theseus.assume({ callbackTarget: "requester" });
    expect((await rejection(roundTrip(terms))).message).to.contain("only its own contract");
  });

  it("counts runs per agent, or globally", async () => {
    const first = await under({});
    const { requestId } = await first.roundTrip();
    const second = await under({}, { salt: "second" });
    expect(await second.roundTrip()).to.include({ requestId: requestId + 1n, runId: 0n });
    await hre.theseus.assume({ runIdScope: "global" });
    expect((await second.roundTrip()).runId >= 2n).to.equal(true);
  });

  it("reads bare text as a prompt when lenient, and wraps the output when told", async () => {
    const { consumer, argsOf } = await under(
      { input: "lenient", output: "wrapped" },
      { respond: ({ prompt }) => prompt },
    );
    const [agent, , terms] = argsOf();
    const result = await hre.theseus.waitForCallback(consumer.write.ask([agent, [stringToHex("hi")], terms]));
    expect(result).to.include({ output: "0x04086869", text: "hi" });
  });

  it("bounds only a run's start by the TTL, or its end too", async () => {
    const { roundTrip } = await under({ latencyBlocks: 40 });
    expect((await roundTrip({ ttl: 1 })).success).to.equal(true);
    await rejection(roundTrip({ ttl: 0 }), "RequestExpiredError");
    await hre.theseus.assume({ ttlBounds: "end" });
    expect((await roundTrip({ ttl: 40 })).success).to.equal(true);
    await rejection(roundTrip({ ttl: 39 }), "RequestExpiredError");
  });

  it("returns an expired request's value, or calls back with it", async () => {
    const { consumer, roundTrip } = await under({}, { respond: hre.theseus.inject.expiry() });
    await rejection(roundTrip({ value: 7n }), "RequestExpiredError");
    expect(await balanceOf(consumer)).to.equal(parseEther("1"));
    await hre.theseus.assume({ expiry: "callback" });
    expect(await roundTrip({ value: 7n })).to.include({ success: false, output: "0x" });
  });

  it("keeps mining, and returns the value, when a callback's sender has no account yet", async () => {
    const { consumer, roundTrip } = await under({ expiry: "callback" }, { endowment: 0n });
    await rejection(roundTrip({ value: 7n }), "CallbackDepositError");
    expect(await balanceOf(consumer)).to.equal(parseEther("1"));
  });

  it("tries a failed callback again when told", async () => {
    const { consumer, ask } = await under({ callbackAttempts: 3 });
    await consumer.write.setMode([Mode.RevertMessage, 0n]);
    const hash = await ask();
    await rpc("hardhat_mine", "0xa");
    await consumer.write.setMode([Mode.Store, 0n]);
    const { blockNumber, request } = await hre.theseus.waitForCallback(hash);
    expect(blockNumber - request.requestedAt).to.equal(11n);
  });

  it("shows a callback's logs to eth_getLogs when told", async () => {
    const { consumer, roundTrip } = await under({ callbackLogs: "visible" });
    const { blockNumber } = await roundTrip();
    const events = await consumer.getEvents.CalledBack({}, { fromBlock: 0n });
    expect(events.map((event) => event.blockNumber)).to.deep.equal([blockNumber]);
  });

  it("takes callbackValue in planck and from the agent when told", async () => {
    const { consumer, roundTrip } = await under({ callbackValueUnit: "planck", callbackValuePayer: "agent" });
    await roundTrip({ value: 3n });
    expect(await balanceOf(consumer)).to.equal(parseEther("1") + 3_000_000n);
  });

  it("reads a deposit limit of 0 as none, or as zero", async () => {
    const { roundTrip } = await under({});
    expect((await roundTrip({ deposit: 0n })).success).to.equal(true);
    await hre.theseus.assume({ zeroDepositLimit: "zero" });
    await rejection(roundTrip({ deposit: 0n }), "CallbackDepositError");
  });

  it("refuses an unknown assumption or reading", async () => {
    await rejection(hre.theseus.assume({ sender: "root" }), "InvalidAssumptionError");
    await rejection(hre.theseus.assume({ latencyBlocks: 0 }), "InvalidAssumptionError");
  });

  describe("under any of them the Agents precompile refuses", () => {
    it("an unknown agent, and a value that the requester lacks", async () => {
      const { consumer, argsOf, ask } = await setUpConsumer();
      const [, inputs, terms] = argsOf();
      const unknown = await rejection(consumer.write.ask([`0x${"22".repeat(32)}`, inputs, terms]));
      expect(unknown.message).to.contain("AgentNotFound");
      expect((await rejection(ask("Well?", { value: 1n }))).message).to.contain("cannot pay a callbackValue");
    });

    it("a static call", async () => {
      const { agent, consumer } = await setUpConsumer();
      const data = encodeFunctionData({ abi: agentsAbi, args: [agent.id, "0x", consumer.address, 0n, 0n, 0n, 0n, 1] });
      const [ok, revert] = (await consumer.simulate.attempt([AGENTS_ADDRESS, data, true])).result;
      expect([ok, decodeErrorResult({ abi: [], data: revert }).args[0]]).to.deep.equal([
        false,
        "requestAgent cannot be called in a static call",
      ]);
    });
  });
});

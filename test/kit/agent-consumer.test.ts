import { expect } from "chai";
import hre from "hardhat";
import {
  type Address,
  encodeAbiParameters,
  encodeFunctionData,
  getAddress,
  keccak256,
  parseEventLogs,
  slice,
  toHex,
} from "viem";
import { agentConsumerAbi, agentsAbi } from "../../plugin/protocol/abis";
import { AGENTS_ADDRESS } from "../../plugin/protocol/addresses";
import { AGENTS_PALLET_ACCOUNT } from "../../plugin/protocol/assumptions";
import { encodeAgentInput } from "../../plugin/protocol/structured-value";
import { rejection } from "../support/callbacks";
import { isolateTests, mineUntilNextIs, requestIdOf, revertOf, Status, timeOut } from "./support";

const FORGED = toHex("forged");

function slotOf(requestId: bigint) {
  const root = BigInt(keccak256(toHex(BigInt(keccak256(toHex("theseus.storage.AgentConsumer"))) - 1n))) & ~0xffn;
  return keccak256(encodeAbiParameters([{ type: "uint256" }, { type: "uint256" }], [requestId, root]));
}

async function behindProxy(implementation: Address) {
  return (await hre.viem.deployContract("KitProxy", [implementation])).address;
}

async function deploy(proxied: boolean) {
  const { address } = await hre.viem.deployContract("KitConsumer");
  return {
    consumer: await hre.viem.getContractAt("KitConsumer", proxied ? await behindProxy(address) : address),
    agent: await hre.theseus.registerAgent({ name: "Judge", prompt: "You judge." }, { respond: "YES" }),
    wallets: await hre.viem.getWalletClients(),
    chain: await hre.viem.getPublicClient(),
  };
}

for (const proxied of [false, true]) {
  describe(`AgentConsumer${proxied ? " behind a proxy" : ""}`, () => {
    let { consumer, agent, wallets, chain } = {} as Awaited<ReturnType<typeof deploy>>;

    isolateTests();
    before(async () => ({ consumer, agent, wallets, chain } = await deploy(proxied)));

    const ask = () => requestIdOf(consumer.write.ask([agent.id]));
    const askWith = async (changes: object, value = 0n) =>
      requestIdOf(
        consumer.write.askWith([agent.id, { ...(await consumer.read.defaultOptions()), ...changes }], { value }),
      );
    const callback = (requestId: bigint) => hre.theseus.waitForCallback(requestId);
    const reverted = (action: Promise<unknown>) => revertOf(consumer.abi, action);
    const statusOf = (requestId: bigint) => consumer.read.agentRequestStatus([requestId]);
    const eventsOf = (logs: Parameters<typeof parseEventLogs>[0]["logs"]) =>
      parseEventLogs({ abi: agentConsumerAbi, logs }).map(({ eventName, args }) => ({ [eventName]: args }));
    const eventsOfTransaction = async (hash: `0x${string}`) =>
      eventsOf((await chain.getTransactionReceipt({ hash })).logs);

    /** A stranger's own request, with a callback to `target`. */
    const foreignRequest = async (target: Address) => {
      const { refTime, proofSize } = await consumer.read.defaultOptions();
      const args = [
        agent.id,
        encodeAgentInput({ prompt: "?" }),
        target,
        0n,
        refTime,
        proofSize,
        10n ** 13n,
        50,
      ] as const;
      return requestIdOf(
        wallets[1].writeContract({ address: AGENTS_ADDRESS, abi: agentsAbi, functionName: "requestAgent", args }),
      );
    };

    async function expectResults(count: bigint, last?: { success: boolean; output: string }) {
      expect(await consumer.read.results()).to.equal(count);
      if (last === undefined) return;
      expect(await consumer.read.lastSuccess()).to.equal(last.success);
      expect(await consumer.read.lastOutputHash()).to.equal(keccak256(toHex(last.output)));
    }

    describe("a request", () => {
      it("is announced, and pending until well after its TTL and an inference job's 600 blocks", async () => {
        const hash = await consumer.write.ask([agent.id]);
        const { requestId, runId, expiresAt, callback } = await hre.theseus.getRequest(hash);
        const deadline = await consumer.read.agentRequestDeadline([requestId]);

        expect(deadline > expiresAt + 600n).to.equal(true);
        expect(callback!.limits.storageDeposit).not.to.equal(0n);
        expect(await statusOf(requestId)).to.equal(Status.Pending);
        expect(await statusOf(requestId + 1n)).to.equal(Status.Unknown);
        expect(await eventsOfTransaction(hash)).to.deep.equal([
          { AgentRequested: { requestId, agent: agent.id, runId, deadline } },
        ]);
      });

      it("takes its own limits, value and lifetime", async () => {
        const limits = { refTime: 70_000_000_000n, proofSize: 900_000n };
        const options = { ...limits, storageDeposit: 10n ** 12n, callbackValue: 7n, ttlBlocks: 20, runBlocks: 30 };
        const { request } = await callback(await askWith(options, 7n));

        expect(request.callback).to.deep.include({ value: 7n, limits: { ...limits, storageDeposit: 10n ** 12n } });
        expect(request.expiresAt).to.equal(request.requestedAt + 20n);
        expect(await consumer.read.agentRequestDeadline([request.requestId])).to.equal(request.requestedAt + 50n);
        expect(await chain.getBalance(consumer)).to.equal(7n);
      });

      it("is stored in the ERC-7201 namespace theseus.storage.AgentConsumer", async () => {
        const requestId = await ask();
        const word = await chain.getStorageAt({ address: consumer.address, slot: slotOf(requestId) });
        expect(getAddress(slice(word!, 12))).to.equal(getAddress(agent.address));
      });

      it("is refused if the chain gives it an id that is in use", async () => {
        const requestId = await ask();
        const { address } = consumer;
        const value = (await chain.getStorageAt({ address, slot: slotOf(requestId) }))!;
        await (await hre.viem.getTestClient()).setStorageAt({ address, index: slotOf(requestId + 1n), value });
        expect(await reverted(consumer.write.ask([agent.id]))).to.deep.equal(["AgentRequestIdReused", requestId + 1n]);
      });

      it("waits for its time-out if its callback reverts", async () => {
        await agent.respond("refuse");
        const requestId = await ask();
        expect(await reverted(callback(requestId))).to.deep.equal(["Refused"]);
        await timeOut(consumer, requestId);
        await expectResults(1n, { success: false, output: "" });
      });

      it("can be timed out by anyone, once, from the block after its deadline", async () => {
        await agent.respond(hre.theseus.inject.expiry());
        const requestId = await ask();
        const timeOutAsStranger = (id: bigint) =>
          consumer.write.timeOutAgentRequest([id], { account: wallets[1].account });
        const deadline = await consumer.read.agentRequestDeadline([requestId]);

        await mineUntilNextIs(deadline);
        expect(await reverted(timeOutAsStranger(requestId))).to.deep.equal([
          "AgentRequestNotOverdue",
          requestId,
          Status.Pending,
        ]);
        await mineUntilNextIs(deadline + 2n);
        expect(await statusOf(requestId)).to.equal(Status.Overdue);
        expect(await eventsOfTransaction(await timeOutAsStranger(requestId))).to.deep.equal([
          { AgentRequestSettled: { requestId, status: Status.TimedOut } },
        ]);

        expect((await reverted(timeOutAsStranger(requestId)))[2]).to.equal(Status.TimedOut);
        expect((await reverted(timeOutAsStranger(requestId + 1n)))[2]).to.equal(Status.Unknown);
        await expectResults(1n, { success: false, output: "" });
      });
    });

    for (const callbackSender of ["agent", "precompile", "requester", "root", "pallet"] as const) {
      describe(`when callbacks come from the ${callbackSender}`, () => {
        beforeEach(async () => {
          await hre.theseus.assume({ callbackSender });
          if (callbackSender !== "pallet") return;
          await consumer.write.acceptSender([slice(keccak256(AGENTS_PALLET_ACCOUNT), 12)]);
        });

        it("takes an answer, which can then be neither replayed nor timed out", async () => {
          const requestId = await ask();
          const { logs } = await callback(requestId);
          expect(eventsOf(logs)).to.deep.equal([{ AgentRequestSettled: { requestId, status: Status.Answered } }]);

          const replay = consumer.write.onAgentCallback([requestId, 0n, true, FORGED]);
          expect(await reverted(replay)).to.deep.equal(["AgentRequestNotPending", requestId, Status.Answered]);
          expect((await reverted(timeOut(consumer, requestId)))[2]).to.equal(Status.Answered);
          await expectResults(1n, { success: true, output: "YES" });
        });

        it("takes a failed run", async () => {
          await agent.respond(hre.theseus.inject.failedRun());
          const { requestId, text } = await callback(await ask());
          expect(await statusOf(requestId)).to.equal(Status.Failed);
          await expectResults(1n, { success: false, output: text });
        });

        it("takes an answer in the block of its deadline, and none later", async () => {
          await agent.respond("YES", { delayBlocks: 30 });
          await callback(await askWith({ ttlBlocks: 20, runBlocks: 10 }));
          const late = await askWith({ ttlBlocks: 20, runBlocks: 9 });
          expect(await reverted(callback(late))).to.deep.equal(["AgentRequestNotPending", late, Status.Overdue]);
          await expectResults(1n);
        });

        it("rejects an answer after the time-out", async () => {
          await agent.respond("YES", { delayBlocks: 60 });
          const requestId = await askWith({ ttlBlocks: 20, runBlocks: 10 });
          await timeOut(consumer, requestId);
          expect((await reverted(callback(requestId)))[2]).to.equal(Status.TimedOut);
          await expectResults(1n, { success: false, output: "" });
        });

        it("rejects the answer to a request that a stranger aimed at it", async () => {
          const foreign = await foreignRequest(consumer.address);
          expect(await reverted(callback(foreign))).to.deep.equal(["AgentRequestNotPending", foreign, Status.Unknown]);
          await expectResults(0n);
        });

        it("rejects the asker, a stranger, and a call that it was made to send to itself", async () => {
          const requestId = await ask();
          const args = [requestId, 0n, true, FORGED] as const;
          const unauthorized = (sender: Address) => ["AgentCallbackUnauthorized", requestId, getAddress(sender)];
          for (const { account } of wallets.slice(0, 2)) {
            const forgery = consumer.write.onAgentCallback(args, { account });
            expect(await reverted(forgery)).to.deep.equal(unauthorized(account.address));
          }

          const data = encodeFunctionData({ abi: consumer.abi, functionName: "onAgentCallback", args });
          const execute = [consumer.address, data] as const;
          const viaMulticall = encodeFunctionData({ abi: consumer.abi, functionName: "execute", args: execute });
          expect(await reverted(consumer.write.execute(execute))).to.deep.equal(unauthorized(consumer.address));
          expect(await reverted(consumer.write.delegateToSelf([viaMulticall]))).to.deep.equal(
            unauthorized(consumer.address),
          );
          expect(await reverted(consumer.write.delegateToSelf([data]))).to.deep.equal(
            unauthorized(wallets[0].account.address),
          );
          await callback(requestId);
          await expectResults(1n, { success: true, output: "YES" });
        });

        // Under Root, System's callerIsRoot is true for whatever the forger behind a proxy calls.
        it("rejects a contract that passes its own callback on, directly or through a proxy", async () => {
          await agent.respond(hre.theseus.inject.sequence(hre.theseus.inject.manual(), "forged", "forged"));
          const requestId = await ask();
          const { address } = await hre.viem.deployContract("KitForger", [consumer.address, requestId]);
          for (const forger of [address, await behindProxy(address)]) {
            const forgery = callback(await foreignRequest(forger));
            expect(await reverted(forgery)).to.deep.equal(["AgentCallbackUnauthorized", requestId, getAddress(forger)]);
          }
          expect(await statusOf(requestId)).to.equal(Status.Pending);
        });
      });
    }

    it("lets an agent's address answer only that agent's requests, and only once", async () => {
      const other = await hre.theseus.registerAgent({ name: "Other", prompt: "You meddle." });
      const requestId = await ask();
      const client = await hre.viem.getTestClient();
      const answerAs = async ({ address }: { address: Address }) => {
        await client.impersonateAccount({ address });

        return consumer.write.onAgentCallback([requestId, 0n, true, toHex("NO")], { account: address });
      };

      expect((await reverted(answerAs(other)))[0]).to.equal("AgentCallbackUnauthorized");
      await answerAs(agent);
      expect((await reverted(callback(requestId)))[2]).to.equal(Status.Answered);
      await expectResults(1n, { success: true, output: "NO" });
    });

    for (const callbackSender of ["asker", "pallet"] as const) {
      it(`refuses a callback from the ${callbackSender} by default, and recovers by time-out`, async () => {
        await hre.theseus.assume({ callbackSender });
        const requestId = await ask();
        expect((await rejection(callback(requestId))).errorName).to.equal("AgentCallbackUnauthorized");
        await timeOut(consumer, requestId);
        expect(await statusOf(requestId)).to.equal(Status.TimedOut);
        await expectResults(1n, { success: false, output: "" });
      });
    }
  });
}

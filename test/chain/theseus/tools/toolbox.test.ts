import { expect } from "chai";
import hre from "hardhat";

import { blockNumber, isolateTests, Mode, rejection, rpc, setUpConsumer } from "../../../support/callbacks";
import { act, refusal, registerActor, RUN_FEE, THE } from "./support";

const mine = (blocks = 1) => rpc("hardhat_mine", `0x${blocks.toString(16)}`);

describe("tool calls", () => {
  let agent, payee, consumer, argsOf, pay, setCount;
  const transcriptOf = async (seq) => (await agent.getRuns())[seq].transcript;
  isolateTests();
  beforeEach(async () => {
    [agent, payee] = [await registerActor(), await registerActor("Payee")];
    await payee.setBalance(0n);
    ({ consumer, argsOf } = await setUpConsumer());
    pay = (tools, amount = THE) => tools.call("chain.transfer", { to: payee.id, amount });
    setCount = (tools, count) =>
      tools.call("contracts.call", { address: consumer.address, function: "setMode(uint8,uint256)", args: [0, count] });
  });

  it("settle inline, in the same block or in the next, by their class", async () => {
    await act(agent, async (tools) => {
      await tools.call("chain.balance");
      await pay(tools);
      await setCount(tools, 1);
    });
    const [{ transcript, queuedAt, result }] = await agent.getRuns();
    expect(transcript.map(({ calledAt, settledAt }) => [calledAt - queuedAt, settledAt - queuedAt])).to.deep.equal([
      [1n, 1n],
      [1n, 1n],
      [2n, 3n],
    ]);
    expect(result.blockNumber - queuedAt).to.equal(4n);
  });

  it("form one round when made together, in which a read comes before a queued write", async () => {
    const before = await agent.getBalance();
    const [, { balance }] = await act(agent, (tools) => Promise.all([pay(tools), tools.call("chain.balance")]));
    expect(balance).to.equal(String(before));
  });

  it("all settle before the run ends, awaited or not", async () => {
    await agent.respond(({ tools }) => {
      void [pay(tools), pay(tools, 10n ** 30n)];
      return "Sent.";
    });
    expect((await agent.run("Go.")).transcript.map(({ status }) => status)).to.deep.equal(["ok", "error"]);
    expect(await payee.getBalance()).to.equal(THE);
  });

  it("are held, as a whole round, while another run has an effect queued on the same resource", async () => {
    const [reader, bystander] = [await registerActor("Reader"), await registerActor("Bystander")];
    const read = (tools) =>
      tools.call("contracts.call_view", { address: consumer.address, function: "asksLeft() returns (uint256)" });
    await agent.respond(({ tools }) => setCount(tools, 7).then(() => "Set."), { delayBlocks: 5 });
    await reader.respond(
      async ({ tools }) => (await Promise.all([tools.call("chain.balance"), read(tools)]))[1].values[0],
      { delayBlocks: 4 },
    );
    await bystander.respond(({ tools }) => tools.call("chain.balance", { account: agent.id }).then(() => "Read."), {
      delayBlocks: 3,
    });
    for (const each of [agent, reader, bystander]) await each.startRun("Go.");
    await mine(3);

    const [held] = await reader.getRuns();
    expect(held.reason).to.contain("waits for a resource");
    expect(held.transcript.map(({ status }) => status)).to.deep.equal(["blocked", "blocked"]);
    expect((await bystander.getRuns())[0].status).to.equal("completed");
    expect((await reader.waitForRun(0n)).text).to.equal("7");
  });

  it("reach a callback's result, and are printed when it fails", async () => {
    await agent.respond(({ tools }) => pay(tools).then(() => "Paid."));
    const ask = () => hre.theseus.waitForCallback(consumer.write.ask([agent.id, ...argsOf().slice(1)]));
    expect((await ask()).transcript[0]).to.deep.include({
      name: "chain.transfer",
      args: { to: payee.id, amount: String(THE) },
      status: "ok",
    });
    await consumer.write.setMode([Mode.RevertMessage, 0n]);
    expect((await rejection(ask(), "CallbackRevertedError")).message).to.match(
      /#\d+ chain\.transfer \{"to".* -> \{"to"/,
    );
  });

  it("are printed, as text, with an exception that a responder lets out", async () => {
    await agent.respond(({ tools }) => pay(tools).then(() => tools.call("\u001b[2Jchain.burn")));
    const { message, stack } = await rejection(agent.run("Go."), "ToolError");
    expect(message).to.match(/chain\.transfer .*\n.*\\u001b\[2Jchain\.burn \{\} -> error: The agent has no tool/);
    expect(stack).to.contain(message).and.not.to.contain("\u001b");
  });

  it("fail the run when they pass the step limit, or come too many at once", async () => {
    await agent.respond(async ({ tools }) => {
      for (;;) await tools.call("chain.balance");
    });
    const endless = await agent.run("Go.");
    expect(endless).to.include({ success: false });
    expect(endless.reason).to.contain("limit of 64 steps");
    expect(endless.transcript).to.have.length(31);
    await agent.respond(({ tools }) => Promise.all(Array.from({ length: 257 }, () => pay(tools))));
    expect((await agent.run("Go.")).reason).to.contain("257 tool calls at once");
    expect(await payee.getBalance()).to.equal(0n);
  });

  it("refuse arguments that are too large or too deep", async () => {
    const deep = JSON.parse(`${"[".repeat(40)}${"]".repeat(40)}`);
    for (const args of [{ function: "f()", args: deep }, { function: "x".repeat(5_000_000) }]) {
      expect(await refusal(agent, "abi.encode", args)).to.contain("4194304 bytes and nest 32 deep at most");
    }
  });

  it("do nothing once their run has ended", async () => {
    const tools = await act(agent, (tools) => ({ ...tools }));
    await rejection(pay(tools), "RunEndedError");
    await rejection(tools.list(), "RunEndedError");
    await mine();
    expect(await payee.getBalance()).to.equal(0n);
  });

  it("stop at a cancellation, though an effect that is queued still settles", async () => {
    let stoppedBy;
    await agent.respond(({ tools }) =>
      setCount(tools, 7).then(
        () => pay(tools),
        (error) => (stoppedBy = error.name),
      ),
    );
    const seq = await agent.startRun("Go.");
    await mine();
    await agent.cancelRun(seq);
    expect((await rejection(agent.waitForRun(seq), "RunUnfinishedError")).message).to.match(
      /is cancelled.*\n.*\n.*contracts\.call/,
    );
    await mine(5);
    expect([stoppedBy, await consumer.read.asksLeft(), await payee.getBalance()]).to.deep.equal([
      "RunEndedError",
      7n,
      0n,
    ]);
  });

  describe("and a snapshot in the middle of a run", () => {
    const stateOf = async () => [
      await agent.getBalance(),
      await payee.getBalance(),
      await consumer.read.asksLeft(),
      await agent.getRuns(),
      await blockNumber(),
    ];

    it("end as they would have with no revert, whichever blocks the snapshot and the revert fall in", async () => {
      const helper = await registerActor("Helper", {
        respond: ({ tools }) => pay(tools, 3n * THE).then(() => "Helped."),
      });
      await agent.respond(async ({ tools }) => {
        await pay(tools);
        await Promise.all([setCount(tools, 7), pay(tools, 2n * THE)]);
        return (
          await tools.call("agents.call", { to: helper.id, message: { prompt: "Help." }, value: THE, wait: true })
        ).answer;
      });
      const funds = await agent.getBalance();
      const seq = await agent.startRun("Go.");
      const start = await rpc("evm_snapshot");
      const { blockNumber: end, queuedAt } = await agent.waitForRun(seq);
      const expected = await stateOf();
      expect(expected.slice(1, 3)).to.deep.equal([6n * THE, 7n]);
      expect(expected[0] <= funds - 3n * THE - RUN_FEE).to.equal(true);
      await rpc("evm_revert", start);

      const length = Number(end - queuedAt);
      for (let taken = 0; taken < length; taken++) {
        for (let reverted = taken + 1; reverted <= length; reverted++) {
          const again = await rpc("evm_snapshot");
          if (taken > 0) await mine(taken);
          const [then, snapshot] = [await stateOf(), await rpc("evm_snapshot")];
          await mine(reverted - taken);
          await rpc("evm_revert", snapshot);
          await new Promise(setImmediate);
          expect(await stateOf()).to.deep.equal(then);
          await agent.waitForRun(seq);
          expect(await stateOf(), `taken at ${taken}, reverted at ${reverted}`).to.deep.equal(expected);
          await rpc("evm_revert", again);
        }
      }
    });

    it("leave no effect of a responder that was still at work", async () => {
      let wake, late;
      const snapshot = await rpc("evm_snapshot");
      const asleep = new Promise((resolve) => {
        void agent.respond(async ({ tools }) => {
          await pay(tools);
          await new Promise((awake) => resolve((wake = awake)));
          return (late = pay(tools));
        });
      });
      const wait = rejection(agent.run("Go."), "RunRewoundError");
      await asleep;
      await rpc("evm_revert", snapshot);
      wake();
      await wait;
      await rejection(late, "RunEndedError");
      await mine(5);
      expect([await payee.getBalance(), await agent.getRuns()]).to.deep.equal([0n, []]);
    });

    it("say so if the responder does not repeat its calls, and make no new one", async () => {
      let amount = 0n;
      await agent.respond(({ tools }) => pay(tools, (amount += THE)).then(() => "Paid."));
      const seq = await agent.startRun("Go.");
      await mine();
      await rpc("evm_revert", await rpc("evm_snapshot"));
      await rejection(agent.waitForRun(seq), "RunDivergedError");
      expect([await payee.getBalance(), (await transcriptOf(0)).length]).to.deep.equal([THE, 1]);
    });
  });
});

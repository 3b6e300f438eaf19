import { rejects } from "node:assert/strict";

import { expect } from "chai";

import { DEV_ADDRESSES } from "../../plugin/chain/dev-accounts";
import { ConnectionError, defineAgent, encodeAgent, PLANCK_PER_THE } from "../../plugin/client";
import { fundAccount } from "../../plugin/client/operations/accounts";
import { transact } from "../../plugin/client/operations/contracts";
import { openRecords, type Records } from "../../plugin/client/operations/records";
import { register } from "../../plugin/client/operations/register";
import { useFolders } from "../agents/folders";
import { startTestNode, type TestNode } from "../support/node";
import { operatorOn, type Relay } from "./operator";

const SENDS = ["author_submitExtrinsic", "eth_sendTransaction"];
const PAYEE = `0x${"77".repeat(32)}` as const;
const definition = defineAgent({ name: "Judge", prompt: "You judge.", description: "Judges claims." });
const agent = { ...definition, ...encodeAgent(definition) };

describe("a task's sends", function () {
  this.timeout(300_000);
  const { folder } = useFolders();
  let node: TestNode, records: Records;
  const start = async (options = {}) => {
    node = await startTestNode({ strict: true, ...options });
    records = openRecords(folder({}), "node", "0x00");
  };
  const balanceOf = (id) => node.chain.runtime.balances.free(id);
  afterEach(() => node.close());

  async function finish<T>(work: (operator) => Promise<T>, relay?: Relay): Promise<T> {
    const operator = operatorOn(node, records, relay);
    const result = await work(operator).finally(operator.hangUp);
    operator.close();
    return result;
  }

  /** Stops the work for good at its nth step: a request that is about to leave, or a send that has just arrived. */
  function stopAt(step: number, work: (operator) => Promise<unknown>): Promise<"stopped" | "finished"> {
    return new Promise((resolve, reject) => {
      let steps = 0;
      const pass = () => (steps++ < step ? undefined : new Promise(() => resolve("stopped")));
      const relay: Relay = async (method, forward) => {
        await pass();
        const result = await forward();
        if (SENDS.includes(method)) await pass();
        return result;
      };
      work(operatorOn(node, records, relay)).then(() => resolve("finished"), reject);
    });
  }

  /** The last round stops after the work, and before its journal is closed. */
  async function stopAtEachStep(
    workOf: (round: number) => (operator) => Promise<unknown>,
    check: (round: number, result) => void,
  ) {
    let round = 0;
    for (let ending; ending !== "finished"; round++) {
      ending = await stopAt(round, workOf(round));
      check(round, await finish(workOf(round)));
      expect(records.journal.all(), `step ${round}`).to.deep.equal([]);
    }
    expect(round).to.be.above(8);
  }

  it("leave one agent, one endowment and one profile, wherever register is stopped", async () => {
    await start();
    const { agents, balances } = node.chain.runtime;
    await stopAtEachStep(
      (round) => (operator) => register(operator, { agent, source: "judge", salt: String(round) }),
      (round, { id, deployer }) => {
        expect([agents.all().length, balanceOf(id), balances.nonce(deployer)], `step ${round}`).to.deep.equal([
          round + 1,
          PLANCK_PER_THE,
          2 * (round + 1),
        ]);
        expect(agents.get(id).profile?.description).to.equal("Judges claims.");
        expect(records.agents.read(id)).to.include({ name: "Judge" });
      },
    );
  });

  for (const [route, options] of Object.entries({ "Ethereum RPC": {}, "Substrate RPC": { port: undefined } })) {
    it(`pay once, wherever a transaction over ${route} is stopped`, async () => {
      await start(options);
      const payee = node.chain.runtime.revive.toAccountId(DEV_ADDRESSES[1]);
      const before = balanceOf(payee);
      await stopAtEachStep(
        () => (operator) => transact(operator, "pay", { to: DEV_ADDRESSES[1], value: 10n ** 18n }),
        (round) => expect(balanceOf(payee) - before, `step ${round}`).to.equal(BigInt(round + 1) * PLANCK_PER_THE),
      );
    });
  }

  it("pay once when the reply to a send is lost", async () => {
    await start();
    let sends = 0;
    const loseReply: Relay = async (method, forward) => {
      const result = await forward();
      if (SENDS.includes(method)) throw new ConnectionError(`Lost reply ${++sends}.`, true);
      return result;
    };
    const address = "0x7777777777777777777777777777777777777777";
    await finish((operator) => fundAccount(operator, PAYEE, PLANCK_PER_THE), loseReply);
    await finish((operator) => transact(operator, "pay", { to: address, value: 10n ** 18n }), loseReply);
    expect([balanceOf(PAYEE), sends]).to.deep.equal([PLANCK_PER_THE, 2]);
    expect(await finish(({ ethereum }) => ethereum("eth_getBalance", [address, "latest"]))).to.equal(
      "0xde0b6b3a7640000",
    );
  });

  it("say that a rerun is safe when another command took their nonce", async () => {
    await start();
    const pay = (amount) => (operator) => fundAccount(operator, PAYEE, amount * PLANCK_PER_THE);
    const overtake: Relay = async (method, forward) => {
      if (SENDS.includes(method)) await finish(pay(2n));
      return forward();
    };
    await rejects(finish(pay(1n), overtake), /safe to run it again/);
    await finish(pay(1n));
    expect(balanceOf(PAYEE)).to.equal(3n * PLANCK_PER_THE);
  });

  it("are not made anew when the node has merely forgotten them", async () => {
    await start();
    const pay = (operator) => transact(operator, "pay", { to: DEV_ADDRESSES[1], value: 1n });
    await stopAt(Infinity, pay);
    const prune: Relay = async (method, forward) => (/Receipt|BlockByNumber/.test(method) ? null : forward());
    await rejects(finish(pay, prune), { name: "BlockUnavailableError" });
    expect(node.chain.runtime.blocks.head).to.equal(1);
  });

  it("are read back, so that an allowlist which the chain did not take is an error", async () => {
    await start();
    const claimed = { ...agent, nativeTools: ["chain.balance"] };
    await rejects(
      finish((operator) => register(operator, { agent: claimed, source: "judge" })),
      /there are "none" and not "chain.balance"/,
    );
    expect(records.agents.all()).to.have.length(1);
  });

  it("are made anew when the chain that had them was wiped", async () => {
    await start();
    await node.chain.miner.mine(3);
    const pay = (operator) => fundAccount(operator, PAYEE, PLANCK_PER_THE);
    await stopAt(Infinity, pay);
    node.chain.reset();
    await finish(pay);
    expect(balanceOf(PAYEE)).to.equal(PLANCK_PER_THE);
  });
});

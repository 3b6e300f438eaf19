import { expect } from "chai";
import hre from "hardhat";
import { accountIdToSs58, compileAgent, deriveAgentId } from "hardhat-theseus/client";
import { parseEther } from "viem";

import { DEV_SUBSTRATE_ACCOUNTS } from "../../plugin/chain/dev-accounts";
import { blockNumber, isolateTests, rejection, setUpConsumer } from "../support/callbacks";

describe("registerAgent", () => {
  isolateTests();
  const judge = { name: "Judge", prompt: "You judge." };
  const balanceOf = async (agent) => (await hre.viem.getPublicClient()).getBalance(agent);

  it("registers a directory at the derived id, with 1,000 THE", async () => {
    const agent = await hre.theseus.registerAgent("agents/oracle", { salt: "0x01" });

    const { compiledHash } = compileAgent("agents/oracle");
    const id = deriveAgentId({ deployer: DEV_SUBSTRATE_ACCOUNTS["//Alice"], compiledHash, salt: "0x01" });
    expect(agent).to.include({ id, ss58: accountIdToSs58(id), compiledHash });
    expect(await hre.theseus.getAgent(agent.ss58)).to.deep.include({ mode: "managed", active: true, nativeTools: [] });
    // Ethereum RPC leaves out the existential deposit.
    expect(await balanceOf(agent)).to.equal(parseEther("999.999"));
  });

  it("returns an identical agent again with its new responder, and pays nothing", async () => {
    const { agent, ask } = await setUpConsumer();
    const before = [await blockNumber(), await balanceOf(agent)];

    const again = await hre.theseus.registerAgent(judge, { respond: "NO" });

    expect([again.id, await blockNumber(), await balanceOf(agent)]).to.deep.equal([agent.id, ...before]);
    expect((await hre.theseus.waitForCallback(ask())).text).to.equal("NO");
  });

  it("makes one agent of two registrations that race", async () => {
    const [first, second] = await Promise.all([hre.theseus.registerAgent(judge), hre.theseus.registerAgent(judge)]);
    expect([second.id, await balanceOf(first)]).to.deep.equal([first.id, parseEther("999.999")]);
  });

  it("gives an agent with no responder a marked placeholder", async () => {
    const { ask } = await setUpConsumer({ respond: undefined });
    expect((await hre.theseus.waitForCallback(ask())).text).to.match(/^\[placeholder]/);
  });

  it("refuses the same agent in another mode", async () => {
    await hre.theseus.registerAgent(judge);
    await rejection(hre.theseus.registerAgent(judge, { mode: "sovereign" }), "AgentConflictError");
    const { id } = await hre.theseus.registerAgent(judge, { mode: "sovereign", salt: "second" });
    expect(await hre.theseus.getAgent(id)).to.include({ mode: "sovereign", owner: undefined });
  });

  it("refuses bad options before it registers", async () => {
    const head = await blockNumber();
    for (const options of [
      { response: "YES" },
      { respond: 42 },
      { delayBlocks: 0 },
      { endowment: 5 },
      { mode: "free" },
    ]) {
      await rejection(hre.theseus.registerAgent(judge, options), "InvalidArgumentError");
    }
    const error = await rejection(hre.theseus.registerAgent(judge, { endowment: 10n ** 30n }), "DispatchError");
    expect([error.error, await blockNumber()]).to.deep.equal(["FundsUnavailable", head]);
  });
});

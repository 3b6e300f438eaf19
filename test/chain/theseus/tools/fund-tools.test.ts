import { expect } from "chai";

import { isolateTests } from "../../../support/callbacks";
import { createAsset, refusal, registerActor, STRANGER, THE, use } from "./support";

describe("the chain.* tools", () => {
  let agent;
  isolateTests();
  beforeEach(async () => (agent = await registerActor()));

  it("chain.evm_address gives the agent's H160, and takes no arguments", async () => {
    expect(await use(agent, "chain.evm_address")).to.deep.equal({ address: agent.address });
    expect(await refusal(agent, "chain.evm_address", { of: "me" })).to.contain('Unrecognized key: "of"');
  });

  it("chain.balance reads an account however it is named", async () => {
    const other = await registerActor("Other");
    await other.setBalance("3 THE");
    for (const account of [other.id, other.ss58, other.address, `0x${other.address.slice(2).toUpperCase()}`]) {
      expect(await use(agent, "chain.balance", { account })).to.deep.equal({ balance: String(3n * THE) });
    }
    expect(await use(other, "chain.balance")).to.deep.equal({ balance: String(3n * THE) });
    expect(await refusal(agent, "chain.balance", { account: "0x12" })).to.contain('account must be "self", an SS58');
  });

  it("chain.transfer moves the agent's own THE, and no more than it has", async () => {
    const other = await registerActor("Other");
    const [mine, theirs] = [await agent.getBalance(), await other.getBalance()];
    await use(agent, "chain.transfer", { to: other.ss58, amount: 2n * THE });
    expect(await refusal(agent, "chain.transfer", { to: other.id, amount: mine })).to.contain("FundsUnavailable");
    expect([await agent.getBalance(), await other.getBalance()]).to.deep.equal([mine - 2n * THE, theirs + 2n * THE]);
  });

  it("takes amounts only as whole numbers in strings", async () => {
    for (const amount of [1000, "1.5", "-1", "1e12", "", " 1", null]) {
      const message = await refusal(agent, "chain.transfer", { to: STRANGER, amount });
      expect(message).to.contain('amount must be a whole number in a string, such as "1000"');
    }
    expect(await refusal(agent, "chain.transfer", { to: STRANGER, amount: 2n ** 128n })).to.contain("128 bits");
    expect(await refusal(agent, "chain.transfer", { to: STRANGER })).to.contain("amount is missing");
  });
});

describe("the tokens.* tools, on ForeignAsset's ledger", () => {
  const [asset_id, UNKNOWN] = ["7", "There is no asset 8"];
  let agent, assets;
  isolateTests();
  beforeEach(async () => {
    agent = await registerActor();
    assets = await createAsset(agent);
  });

  it("tokens.list lists only what the agent holds", async () => {
    await assets.write.createForeignAsset([9n, "Euro", "EUR", 2]);
    const tokens = [{ asset_id, symbol: "USD", decimals: 6, balance: "1000" }];
    expect(await use(agent, "tokens.list")).to.deep.equal({ tokens });
    expect(await refusal(agent, "tokens.list", { account: STRANGER })).to.contain("Unrecognized key");
  });

  it("tokens.balance reads its own balance or another's", async () => {
    await assets.write.mintForeign([7n, STRANGER, 5n]);
    expect(await use(agent, "tokens.balance", { asset_id })).to.deep.equal({ balance: "1000" });
    expect(await use(agent, "tokens.balance", { asset_id, account: STRANGER })).to.deep.equal({ balance: "5" });
    expect(await refusal(agent, "tokens.balance", { asset_id: "8" })).to.contain(UNKNOWN);
  });

  it("tokens.info describes an asset", async () => {
    const info = { name: "Dollar", symbol: "USD", decimals: 6, total_supply: "1000" };
    expect(await use(agent, "tokens.info", { asset_id })).to.deep.equal(info);
    expect(await refusal(agent, "tokens.info", { asset_id: "8" })).to.contain(UNKNOWN);
  });

  it("tokens.get_allowance reads what the precompile approved", async () => {
    await assets.write.foreignApprove([7n, STRANGER, agent.address, 40n]);
    const args = { asset_id, owner: STRANGER, spender: "self" };
    expect(await use(agent, "tokens.get_allowance", args)).to.deep.equal({ allowance: "40" });
    expect(await refusal(agent, "tokens.get_allowance", { ...args, asset_id: "8" })).to.contain(UNKNOWN);
  });

  it("tokens.transfer moves what the agent holds, and no more", async () => {
    await use(agent, "tokens.transfer", { asset_id, to: STRANGER, amount: "300" });
    expect(await refusal(agent, "tokens.transfer", { asset_id, to: STRANGER, amount: "701" })).to.contain("BalanceLow");
    expect(await assets.read.foreignBalanceOf([7n, STRANGER])).to.equal(300n);
    expect(await assets.read.foreignBalanceOf([7n, agent.address])).to.equal(700n);
  });

  it("tokens.approve sets an allowance that the precompile honours", async () => {
    const args = { asset_id, spender: STRANGER, amount: "50" };
    await use(agent, "tokens.approve", args);
    await assets.write.foreignTransferFrom([7n, agent.address, STRANGER, STRANGER, 20n]);
    expect(await assets.read.foreignAllowance([7n, agent.address, STRANGER])).to.equal(30n);
    expect(await refusal(agent, "tokens.approve", { ...args, asset_id: "8" })).to.contain(UNKNOWN);
  });
});

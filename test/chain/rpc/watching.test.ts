import { expect } from "chai";
import hre from "hardhat";
import { numberToHex, zeroHash } from "viem";

import { isolateTests, rejection, rpc } from "../../support/callbacks";
import { deployPlayground } from "../../support/playground";

describe("filters, subscriptions and overrides", () => {
  isolateTests();
  let playground, other, client;
  beforeEach(async () => {
    [playground, other] = [await deployPlayground(), await deployPlayground()];
    client = await hre.viem.getPublicClient();
  });

  it("gives each kind of filter what is new, once", async () => {
    const filters = [
      await playground.createEventFilter.Added({}),
      await client.createBlockFilter(),
      await client.createPendingTransactionFilter(),
    ];
    const changes = () => Promise.all(filters.map((filter) => client.getFilterChanges({ filter })));
    const hashes = [await other.write.add([1n]), await playground.write.add([2n])];

    const [logs, blocks, transactions] = await changes();
    const latest = await client.getBlock();
    expect(logs.map(({ args }) => args.amount)).to.deep.equal([2n]);
    expect([blocks, transactions]).to.deep.equal([[latest.parentHash, latest.hash], hashes]);
    expect(await changes()).to.deep.equal([[], [], []]);

    for (const filter of filters) expect(await client.uninstallFilter({ filter })).to.equal(true);
    expect((await rejection(rpc("eth_getFilterChanges", filters[0].id))).message).to.contain("filter not found");
  });

  it("sends a subscription's logs as provider messages until it ends", async () => {
    const messages = [];
    const listener = ({ data }) => messages.push([data.subscription, data.result.transactionHash]);
    hre.network.provider.on("message", listener);
    const id = await rpc("eth_subscribe", "logs", { address: playground.address });
    await other.write.add([1n]);
    const hash = await playground.write.add([2n]);
    await rpc("eth_unsubscribe", id);
    await playground.write.add([3n]);
    hre.network.provider.off("message", listener);

    expect(messages).to.deep.equal([[id, hash]]);
  });

  it("overrides storage and code for one call, also at a past block", async () => {
    const blockNumber = await client.getBlockNumber();
    await playground.write.add([1n]);
    const stateDiff = [{ slot: zeroHash, value: numberToHex(41, { size: 32 }) }];
    const total = (override, options = {}) =>
      playground.read.total({ stateOverride: [{ address: playground.address, ...override }], ...options });
    const address = "0x00000000000000000000000000000000000beef1";
    const code = await client.getCode(playground);

    expect(await total({ stateDiff })).to.equal(41n);
    expect(await total({ stateDiff }, { blockNumber })).to.equal(41n);
    expect(await total({ address, code, stateDiff }, { address })).to.equal(41n);
    expect([await playground.read.total(), await client.getCode({ address })]).to.deep.equal([1n, undefined]);
  });
});

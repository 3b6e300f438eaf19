import { expect } from "chai";
import { toHex } from "viem";

import { DEV_SUBSTRATE_ACCOUNTS } from "../../../plugin/chain/dev-accounts";
import { ConnectionError, createTheseusClient } from "../../../plugin/client";
import { openNodeSocket } from "../../../plugin/client/substrate/node-socket";
import { createRpcSocket } from "../../../plugin/client/substrate/socket";
import { RpcSubstrate } from "../../../plugin/client/substrate/substrate";
import { rejection } from "../../support/callbacks";
import { startTestNode, type TestNode } from "../../support/node";

const BOB = DEV_SUBSTRATE_ACCOUNTS["//Bob"];
const TRANSFER = ["Balances", "transfer_keep_alive", { dest: BOB, value: 5n }] as const;

describe("a chain's Substrate side", () => {
  let node: TestNode, socket, substrate: RpcSubstrate;
  const over = (request, secretUri = "//Alice") =>
    new RpcSubstrate(request, 5, () => ({ secretUri, source: "The key" }));
  const bobsFunds = async () => (await substrate.query("System", "Account", [BOB])).data.free;

  before(async () => {
    node = await startTestNode({ strict: true, shuffleSeed: 11 });
    socket = createRpcSocket(node.substrateUrl, openNodeSocket);
    substrate = over(socket.request);
  });
  after(() => node.close());

  it("signs without sending, and later tells from the journalled copy what became of it", async () => {
    const [first, rival] = JSON.parse(
      JSON.stringify([await substrate.sign(...TRANSFER), await substrate.sign(...TRANSFER)]),
    );
    expect(await substrate.getExtrinsicStatus(first)).to.deep.equal({ status: "pending" });

    const inclusion = await substrate.submit(first);
    expect(inclusion.events.find(({ name }) => name === "Transfer")!.fields).to.include({ to: BOB, amount: 5n });
    expect(await over(socket.request).getExtrinsicStatus(first)).to.deep.equal({ status: "included", inclusion });
    expect(await substrate.getExtrinsicStatus(rival)).to.deep.equal({ status: "dead" });
    await rejection(substrate.submit(rival), "ExtrinsicRejectedError");
  });

  it("follows no block of a node that was restarted", async () => {
    const restarted = await startTestNode();
    let { request } = socket;
    const blocks = over((...args) => request(...args)).followBlocks(0, AbortSignal.timeout(30_000));
    await blocks.next();
    ({ request } = createRpcSocket(restarted.substrateUrl, openNodeSocket));
    const { message } = await rejection(blocks.next().finally(restarted.close), "BlockUnavailableError");
    expect(message).to.contain("was restarted");
  });

  it("calls an extrinsic dead only once the chain would refuse it", async () => {
    const extrinsic = await substrate.sign(...TRANSFER);
    await node.chain.miner.mine(extrinsic.diesAt - extrinsic.bornAt);
    expect(await substrate.getExtrinsicStatus(extrinsic)).to.deep.equal({ status: "dead" });
    await rejection(substrate.submit(extrinsic), "ExtrinsicRejectedError");
  });

  it("gives sends that start together a nonce each", async () => {
    const before = await bobsFunds();
    await Promise.all([1, 2, 3].map(() => substrate.send(...TRANSFER)));
    expect((await bobsFunds()) - before).to.equal(15n);
  });

  it("sends once when the reply is lost, and finds the extrinsic on the chain", async () => {
    let submissions = 0;
    const lossy = over(async (method, params) => {
      const result = await socket.request(method, params);
      if (method !== "author_submitExtrinsic") return result;
      submissions++;
      throw new ConnectionError("dropped", true);
    });
    const before = await bobsFunds();
    await lossy.send(...TRANSFER);
    expect([submissions, (await bobsFunds()) - before]).to.deep.equal([1, 5n]);
  });

  it("refuses to sign for another chain id", async () => {
    const littleEndian = (id) => toHex(new Uint8Array(BigUint64Array.of(id).buffer)).slice(2);
    const elsewhere = over(async (method, params) => {
      expect(method).not.to.equal("author_submitExtrinsic");
      const result = await socket.request(method, params);
      return method === "state_call" ? result.replace(littleEndian(40999n), littleEndian(420420420n)) : result;
    });
    expect((await rejection(elsewhere.send(...TRANSFER), "WrongChainError")).chainId).to.equal(420420420n);
  });

  it("names a pallet's error, and the account to fund", async () => {
    const call = substrate.send("Agents", "call_agent", { agent_id: BOB, value: 0n, input: "0x" });
    expect(await rejection(call, "ExtrinsicFailedError")).to.include({ pallet: "Agents", error: "AgentNotFound" });
    const poor = over(socket.request, "//Nobody");
    const { message } = await rejection(poor.send(...TRANSFER), "ExtrinsicRejectedError");
    expect(message).to.contain(`Fund ${(await poor.getSigner()).ss58}`);
  });

  it("says what it found where a name or a shape is not the one expected", async () => {
    const args = { mode: "Managed", value: 0n, payload: "0x", salt: "0x" };
    const register = (changes) => () => substrate.sign("Agents", "register_ship_agent", { ...args, ...changes });
    const cases: [() => Promise<unknown>, RegExp][] = [
      [() => substrate.sign("Agent", "call_agent", {}), /no pallet Agent\. It has: .*Agents/],
      [() => substrate.sign("Agents", "run_agent", {}), /no call Agents\.run_agent\. It has: .*call_agent/],
      [() => substrate.query("Agents", "Inbox"), /no storage Agents\.Inbox\. It has: .*NextRunSeq/],
      [() => substrate.callApi("AgentsApi", "get_agent", []), /takes \(agent_id\)/],
      [register({ extra: 1 }), /is \{ mode: .*salt: Vec<u8> \}, not \{ mode, value, payload, salt, extra \}/],
      [register({ mode: "Free" }), /mode is .*Sovereign.*, not "Free"/],
      [register({ value: 2n ** 128n }), /value is u128/],
    ];
    for (const [action, found] of cases)
      expect((await rejection(action(), "UnexpectedChainError")).message).to.match(found);
  });

  it("lists a map and a call's arguments", async () => {
    const accounts = await substrate.queryAll("System", "Account");
    expect(accounts.find(({ keys }) => keys[0] === BOB)!.value.data.free).to.equal(await bobsFunds());
    expect(await substrate.describeCall("Agents", "call_agent")).to.deep.equal([
      { name: "agent_id", type: "[u8; 32]" },
      { name: "value", type: "u128" },
      { name: "input", type: "Vec<u8>" },
    ]);
  });

  it("fails at once where no node listens, and keeps the URL's path to itself", async () => {
    const gone = await startTestNode();
    await gone.close();
    const client = createTheseusClient({ substrateUrl: `${gone.substrateUrl}/api-key` });
    expect((await rejection(client.getAgent(BOB), "ConnectionError")).message)
      .to.contain(gone.substrateUrl)
      .and.not.contain("api-key");
  });
});

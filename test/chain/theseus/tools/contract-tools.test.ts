import { expect } from "chai";
import hre from "hardhat";
import { encodeAgentInput } from "hardhat-theseus/client";
import {
  encodeAbiParameters,
  encodeFunctionData,
  getAddress,
  keccak256,
  pad,
  parseAbiParameters,
  parseEventLogs,
} from "viem";

import { isolateTests, Mode, rejection } from "../../../support/callbacks";
import { act, refusal, registerActor, STRANGER, THE, use } from "./support";

const SALT = `0x${"05".repeat(32)}`;
const CALLBACK = { function: "onAgentCallback(uint256,uint256,bool,bytes)", args: ["1", "0", true, "0xaa"] };

describe("the contracts.* tools", () => {
  let agent, consumer, address, code, reader;
  const deployment = { constructor: "(address,uint256)", constructor_args: ["self", "600"] };
  isolateTests();
  beforeEach(async () => {
    agent = await registerActor();
    consumer = await hre.viem.deployContract("SpecConsumer");
    ({ address } = consumer);
    code = (await hre.artifacts.readArtifact("PriceFeed")).bytecode;
    reader = await hre.viem.getPublicClient();
  });

  it("run the spec's example: an agent uploads, deploys and calls a contract, which is called back", async () => {
    const judge = await hre.theseus.registerAgent({ name: "Judge", prompt: "You judge." }, { respond: "YES" });
    const { bytecode } = await hre.artifacts.readArtifact("SpecConsumer");
    await agent.respond(async ({ tools }) => {
      const { code_hash } = await tools.call("contracts.upload_code", { code: bytecode });
      const { address } = await tools.call("contracts.deploy", { code_hash });
      await tools.call("contracts.call", {
        address,
        function: "ask(bytes32,bytes[],(address,uint256,uint64,uint64,uint128,uint32))",
        args: [judge.id, [encodeAgentInput({ prompt: "Did it rain?" })], [address, 0, 10n ** 11n, 10n ** 6n, 0, 50]],
      });
      return address;
    });

    const { text, transcript } = await agent.run("Deploy the caller and kick it off.");
    const result = await hre.theseus.waitForCallback(transcript[2].requestIds[0]);

    expect(result.request).to.include({ requester: text, prompt: "Did it rain?" });
    expect(result.text).to.equal("YES");
    const caller = await hre.viem.getContractAt("SpecConsumer", text);
    expect(await caller.read.outputs([result.requestId])).to.equal(result.output);
  });

  it("contracts.call calls as the agent's H160, with value in planck, and notes the events", async () => {
    await consumer.write.setMode([Mode.NoteSender, 0n]);
    await use(agent, "contracts.call", { address, ...CALLBACK, value: 2n * THE });
    expect(await consumer.read.sender()).to.equal(getAddress(agent.address));
    const [{ transcript }] = await agent.getRuns();
    const [event] = parseEventLogs({ abi: consumer.abi, logs: transcript[0].logs });
    expect(event.args.value).to.equal(2n * 10n ** 18n);
    expect(await reader.getLogs({ address, fromBlock: 0n })).to.have.length(0);
  });

  it("contracts.call takes calldata, and shows its events where the chain is assumed to", async () => {
    await hre.theseus.assume({ callbackLogs: "visible" });
    const calldata = encodeFunctionData({
      abi: consumer.abi,
      functionName: "onAgentCallback",
      args: [1n, 0n, true, "0xbb"],
    });
    expect(await use(agent, "contracts.call", { address, calldata })).to.deep.equal({ data: "0x" });
    expect(await consumer.read.outputs([1n])).to.equal("0xbb");
    expect(await reader.getLogs({ address, fromBlock: 0n })).to.have.length(1);
  });

  it("contracts.call refuses with the contract's own error, and keeps nothing", async () => {
    const call = { address, ...CALLBACK };
    expect(await refusal(agent, "contracts.call", { ...call, storage_deposit_limit: "1" })).to.contain(
      "StorageDepositLimitExhausted",
    );
    await consumer.write.setMode([Mode.RevertCustom, 0n]);
    expect(await refusal(agent, "contracts.call", call)).to.contain('The contract reverted: Refused(1, "no")');
    expect(await refusal(agent, "contracts.call", { ...call, calldata: "0x" })).to.contain("either function and args");
    expect(await refusal(agent, "contracts.call", { address })).to.contain("either function and args");
    expect(await consumer.read.outputs([1n])).to.equal("0x");
  });

  it("follow agentCanPoseAsCallback and work under agentMapped: false", async () => {
    await hre.theseus.assume({ agentCanPoseAsCallback: false, agentMapped: false });
    const unmapped = await registerActor("Unmapped");
    for (const name of ["contracts.call", "contracts.call_view"]) {
      expect(await refusal(unmapped, name, { address, ...CALLBACK })).to.contain("Only the runtime may call");
    }
    await use(unmapped, "contracts.call", { address, function: "setMode(uint8,uint256)", args: [0, 9] });
    expect(await consumer.read.asksLeft()).to.equal(9n);
  });

  it("contracts.call_view reads, and commits what a function that is no view changes", async () => {
    await use(agent, "contracts.call_view", {
      address,
      function: "setMode(uint8,uint256)",
      args: [Mode.RevertMessage, 9],
    });
    const read = await use(agent, "contracts.call_view", { address, function: "asksLeft() returns (uint256)" });
    expect(read).to.deep.equal({ data: pad("0x09"), values: ["9"] });
    expect(await consumer.read.asksLeft()).to.equal(9n);
    expect(await refusal(agent, "contracts.call_view", { address, ...CALLBACK })).to.contain("reverted: not today");
  });

  it("contracts.upload_code stores code at the agent's expense, and refuses what is no PolkaVM blob", async () => {
    const before = await agent.getBalance();
    expect(await refusal(agent, "contracts.upload_code", { code: "0x6080604052" })).to.contain("CodeRejected");
    expect(await refusal(agent, "contracts.upload_code", { code, storage_deposit_limit: "1" })).to.contain(
      "StorageDepositLimitExhausted",
    );
    expect(await agent.getBalance()).to.equal(before);
    expect(await use(agent, "contracts.upload_code", { code })).to.deep.equal({ code_hash: keccak256(code) });
    expect((await agent.getBalance()) < before).to.equal(true);
  });

  it("contracts.deploy takes constructor arguments or data", async () => {
    const data = encodeAbiParameters(parseAbiParameters("address,uint256"), [STRANGER, 5n]);
    const first = await use(agent, "contracts.deploy", { code, ...deployment });
    const second = await use(agent, "contracts.deploy", { code_hash: first.code_hash, data });
    const agentOf = async ({ address }) => (await hre.viem.getContractAt("PriceFeed", address)).read.agent();
    expect([await agentOf(first), await agentOf(second)]).to.deep.equal([getAddress(agent.address), STRANGER]);
  });

  it("contracts.deploy refuses unclear arguments, unknown code and a used salt", async () => {
    for (const [args, why] of [
      [{}, "either code or code_hash"],
      [{ code, code_hash: SALT }, "either code or code_hash"],
      [{ code_hash: SALT }, "Upload it with contracts.upload_code"],
      [{ code, ...deployment, data: "0x" }, "either constructor and constructor_args"],
      [{ code, constructor_args: [] }, "either constructor and constructor_args"],
      [{ code }, "reverted"],
    ]) {
      expect(await refusal(agent, "contracts.deploy", args)).to.contain(why);
    }
    await use(agent, "contracts.deploy", { code, ...deployment, salt: SALT });
    expect(await refusal(agent, "contracts.deploy", { code, ...deployment, salt: SALT })).to.contain(
      "DuplicateContract",
    );
  });

  it("contracts.address_of predicts each deployment, after a failed one too", async () => {
    await act(agent, async (tools) => {
      for (const extra of [{}, { salt: SALT }, {}]) {
        await rejection(tools.call("contracts.deploy", { code }), "ToolError");
        const args = { code, ...deployment, ...extra };
        const predicted = await tools.call("contracts.address_of", args);
        expect(await tools.call("contracts.deploy", args)).to.include(predicted);
      }
    });
    expect(await refusal(agent, "contracts.address_of", { salt: SALT })).to.contain("either code or code_hash");
    expect(await refusal(agent, "contracts.address_of", { code, salt: "0x05" })).to.contain("64 hex digits");
  });

  it("contracts.code_at reads code, or none", async () => {
    expect(await use(agent, "contracts.code_at", { address })).to.deep.equal({
      code: await reader.getCode({ address }),
    });
    expect(await use(agent, "contracts.code_at", { address: STRANGER })).to.deep.equal({ code: "0x" });
    expect(await refusal(agent, "contracts.code_at")).to.contain("address is missing");
  });

  it("contracts.storage_at reads a slot as eth_getStorageAt does", async () => {
    await consumer.write.setMode([0, 0x1234n]);
    for (const slot of ["1", "0x1"]) {
      expect(await use(agent, "contracts.storage_at", { address, slot })).to.deep.equal({ value: pad("0x1234") });
    }
    expect(await reader.getStorageAt({ address, slot: "0x1" })).to.equal(pad("0x1234"));
    expect(await use(agent, "contracts.storage_at", { address, slot: "99" })).to.deep.equal({ value: pad("0x0") });
    expect(await refusal(agent, "contracts.storage_at", { address: STRANGER, slot: "0" })).to.contain("no contract");
  });
});

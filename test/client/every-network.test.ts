import { expect } from "chai";
import hre from "hardhat";
import { getAddress, parseEther, parseEventLogs, zeroHash } from "viem";

import { isolateTests, revertOf } from "../kit/support";
import { Mode, rejection, setUpConsumer } from "../support/callbacks";

const PAYEE = "0x00000000000000000000000000000000000b0b00";
// Read while mocha loads this file, before any hook can run.
const { isSimulated } = hre.theseus;

// over-rpc.test.ts runs this file again against `hardhat node`, with and without its Ethereum port.
describe(`a project's tests on ${hre.network.name}`, () => {
  isolateTests();

  async function setUpOracle(respond) {
    const agent = await hre.theseus.registerAgent("agents/oracle", { respond });
    return { agent, oracle: await hre.viem.deployContract("QuestionOracle", [agent.id]) };
  }

  it("know at once that the chain is simulated", () => {
    expect(isSimulated).to.equal(true);
  });

  it("register an agent once, and read it back", async () => {
    const agent = await hre.theseus.registerAgent({ name: "Judge", prompt: "You judge." }, { mode: "sovereign" });
    const again = await hre.theseus.registerAgent({ name: "Judge", prompt: "You judge." }, { mode: "sovereign" });
    expect(again.id).to.equal(agent.id);
    expect(await hre.theseus.getAgent(agent.ss58)).to.deep.equal({
      id: agent.id,
      name: "Judge",
      mode: "sovereign",
      owner: undefined,
      active: true,
      version: 1,
      compiledHash: agent.compiledHash,
      nativeTools: [],
    });
  });

  it("answer from a responder in the test, and show the callback's events", async () => {
    const { oracle } = await setUpOracle(({ prompt }) => `${prompt} Yes.`);
    const watched: string[] = [];
    const query = { address: oracle.address, abi: oracle.abi, eventName: "QuestionAnswered" } as const;
    let seen;
    const arrival = new Promise((resolve) => (seen = resolve));
    const onLogs = (events) => seen(watched.push(...events.map(({ args }) => args.answer)));
    const stop = await hre.theseus.watchCallbackEvents({ ...query, onLogs });
    try {
      const { text, requestId, blockNumber, cost } = await hre.theseus.waitForCallback(oracle.write.ask(["Rain?"]));
      expect(text).to.equal("Rain? Yes.");
      expect(cost!.refTime > 0n).to.equal(true);
      expect(await oracle.read.answers([requestId])).to.equal(text);

      const events = await hre.theseus.getCallbackEvents({ ...query, fromBlock: blockNumber - 11n });
      expect(events.map(({ args }) => args)).to.deep.equal([{ requestId, answer: text }]);
      expect(await oracle.getEvents.QuestionAnswered({}, { fromBlock: blockNumber })).to.deep.equal([]);
      await arrival;
      expect(watched).to.deep.equal([text]);
    } finally {
      stop();
    }
  });

  it("get each result of a consumer that is not built on the kit, and the reason when it reverts", async () => {
    const { consumer, ask } = await setUpConsumer({ respond: ({ prompt }) => prompt.toUpperCase() });
    const results = await hre.theseus.waitForCallbacks(ask(["a", "b"]));
    expect(results.map(({ text }) => text)).to.deep.equal(["A", "B"]);

    await consumer.write.setMode([Mode.RevertCustom, 0n]);
    expect((await rejection(hre.theseus.waitForCallback(ask()), "CallbackRevertedError")).errorName).to.equal(
      "Refused",
    );
  });

  it("inject failures, and hear of a responder's exception", async () => {
    const { agent, oracle } = await setUpOracle(hre.theseus.inject.expiry());
    await rejection(hre.theseus.waitForCallback(oracle.write.ask(["?"])), "RequestExpiredError");
    await agent.respond(() => expect.fail("a broken test"));
    expect((await rejection(hre.theseus.waitForCallback(oracle.write.ask(["?"])))).message).to.contain("a broken test");
  });

  it("deploy with value and arguments, write from another wallet, and read receipts, logs and reverts", async () => {
    const chain = await hre.viem.getPublicClient();
    const [first, second] = await hre.viem.getWalletClients();
    const bench = await hre.viem.deployContract("Workbench", [100n], { value: parseEther("2") });
    expect(await chain.getBalance(bench)).to.equal(parseEther("2"));

    await bench.write.move([second.account.address, 30n]);
    const hash = await bench.write.move([PAYEE, 20n], { account: second.account });
    const receipt = await chain.waitForTransactionReceipt({ hash });
    const moved = { from: getAddress(second.account.address), to: getAddress(PAYEE), amount: 20n };
    expect(receipt).to.include({ status: "success", from: second.account.address, to: bench.address });
    expect(parseEventLogs({ abi: bench.abi, logs: receipt.logs }).map(({ args }) => args)).to.deep.equal([moved]);
    const events = await bench.getEvents.Moved({ to: PAYEE }, { fromBlock: receipt.blockNumber - 3n });
    expect(events.map((event) => [event.transactionHash, event.args])).to.deep.equal([[hash, moved]]);
    expect((await chain.getBlock({ blockNumber: receipt.blockNumber })).transactions).to.deep.equal([hash]);
    expect(await bench.read.balances([PAYEE], { blockNumber: receipt.blockNumber - 1n })).to.equal(0n);
    expect(await revertOf(bench.abi, bench.write.move([PAYEE, 71n]))).to.deep.equal(["Short", 1n]);

    await first.sendTransaction({ to: PAYEE, value: parseEther("1.5") });
    expect(await chain.getBalance({ address: PAYEE })).to.equal(parseEther("1.5"));
  });

  it("deploy a factory, whose child needs no upload by hand", async () => {
    const chain = await hre.viem.getPublicClient();
    const { contract, deploymentTransaction } = await hre.viem.sendDeploymentTransaction("Workbench", [1n]);
    expect((await chain.waitForTransactionReceipt(deploymentTransaction)).contractAddress).to.equal(
      contract.address.toLowerCase(),
    );
    const { result: child } = await contract.simulate.make([false, zeroHash]);
    await contract.write.make([false, zeroHash]);
    expect(await chain.getCode({ address: child })).to.equal((await hre.artifacts.readArtifact("Offshoot")).bytecode);
  });
});

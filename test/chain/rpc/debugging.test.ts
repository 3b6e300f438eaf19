import { expect } from "chai";
import hre from "hardhat";
import { encodeFunctionData, getAddress } from "viem";

import { isolateTests, rejection, rpc, setUpConsumer } from "../../support/callbacks";
import { deployPlayground, Fault, printedBy } from "../../support/playground";

describe("debugging on the embedded chain", () => {
  isolateTests();
  let first, second;
  beforeEach(async () => ([first, second] = [await deployPlayground(), await deployPlayground()]));

  /** The error, and what was printed on the way to it. */
  async function failureOf(send) {
    let error;
    const printed = await printedBy(async () => (error = await rejection(send())));
    return { error, message: error.details ?? error.message, printed };
  }

  const relay = (fault, amount = 7n) => failureOf(() => first.write.relay([second.address, fault, amount]));

  async function failCallback(answer) {
    const { ask } = await setUpConsumer({ respond: answer });
    return failureOf(() => hre.theseus.waitForCallback(ask("Well?", { callback: first.address })));
  }

  describe("console.log", () => {
    it("prints once from a constructor, a view and a transaction", async () => {
      const printed = await printedBy(async () => {
        await hre.viem.deployContract("Playground", [Fault.None]);
        await first.read.peek();
        await first.write.relay([second.address, Fault.None, 5n]);
      });
      expect(printed).to.deep.equal(["made with fault 0", "total is 0", "relaying 5"]);
    });

    it("prints once from a transaction or an estimate that reverts, and not from an estimate that passes", async () => {
      const estimate = (fault) => first.estimateGas.relay([second.address, fault, 7n]);
      expect((await relay(Fault.Message)).printed).to.deep.equal(["relaying 7"]);
      expect((await failureOf(() => estimate(Fault.Message))).printed).to.deep.equal(["relaying 7"]);
      expect(await printedBy(() => estimate(Fault.None))).to.deep.equal([]);
    });

    it("prints once from a callback that then reverts, with nothing that a terminal would obey", async () => {
      const { printed } = await failCallback("\x1b[2JYES");
      expect(printed).to.have.length(1);
      expect(printed[0]).to.contain("[2JYES").and.not.contain("\x1b");
    });
  });

  describe("a failure", () => {
    it("shows its error, then each open call with its contract, function and arguments", async () => {
      expect((await relay(Fault.Custom)).message.split("\n")).to.deep.equal([
        "execution reverted",
        "VM Exception while processing transaction: reverted with custom error 'TooMuch(7)'",
        "Call stack, innermost first:",
        `  in Playground.fail(2, 7) at ${second.address}`,
        `  in Playground.relay(${getAddress(second.address)}, 2, 7) at ${first.address}`,
      ]);
    });

    it("has Hardhat Network's words for a message, a panic and a bare revert", async () => {
      expect((await relay(Fault.Message)).message).to.contain("reverted with reason string 'not today'");
      expect((await relay(Fault.Panic)).message).to.contain("reverted with panic code 0x11");
      expect((await relay(Fault.Silent)).message).to.contain("Transaction reverted without a reason string");
    });

    it("names a constructor and its arguments", async () => {
      const { message } = await failureOf(() => hre.viem.deployContract("Playground", [Fault.Message]));
      expect(message).to.match(/not today.*\n {2}in new Playground\(1\) at 0x/s);
    });

    it("names the heap and its setting, though the caller saw only a bare revert", async () => {
      const { message } = await relay(Fault.Heap, 1_000_000n);
      expect(message).to.match(/in Playground\.fail\(5, 1000000\).*\n.*full heap.*memoryConfig\.heapSize/);
    });

    it("names the limit on depth, and folds the repeated calls", async () => {
      const { message } = await relay(Fault.Depth);
      expect(message).to.match(/MaxCallDepthReached.*the limit is \d+/);
      expect(message).to.match(/in Playground\.fail\(6, 7\) at \S+ \(\d+ times\)/);
    });

    it("in a callback shows the same stack", async () => {
      const { error } = await failCallback("YES");
      expect(error.name).to.equal("CallbackRevertedError");
      expect(error.stack).to.match(
        /TooMuch\(3\).*\n {2}in Playground\.fail\(2, 3\).*\n {2}in Playground\.onAgentCallback\(\d+, \d+, true, 0x594553\)/s,
      );
    });
  });

  describe("the call tracer", () => {
    const options = { tracer: "callTracer" };
    const encode = (functionName, args) => encodeFunctionData({ abi: first.abi, functionName, args });
    const ownCalls = ({ calls }) => calls.filter(({ to }) => to === second.address);

    it("replays a failed transaction on the state that it met, and prints nothing", async () => {
      const { error } = await relay(Fault.Message);
      const hash = error.walk((cause) => cause.transactionHash !== undefined).transactionHash;
      await rpc("hardhat_setCode", second.address, "0x");

      let trace;
      const printed = await printedBy(async () => (trace = await rpc("debug_traceTransaction", hash, options)));
      const [add, fail] = ownCalls(trace);
      expect(trace).to.include({ type: "CALL", to: first.address, revertReason: "revert: not today" });
      expect(trace.gasUsed).to.equal((await rpc("eth_getTransactionReceipt", hash)).gasUsed);
      expect([add.input, add.error, fail.error]).to.deep.equal([encode("add", [7n]), undefined, "execution reverted"]);
      expect(printed).to.deep.equal([]);
      expect(await rpc("debug_traceBlockByNumber", "earliest", options)).to.deep.equal([]);
    });

    it("traces a call with its logs, and changes nothing", async () => {
      const call = { to: first.address, data: encode("relay", [second.address, Fault.None, 7n]) };
      const [add] = ownCalls(await rpc("debug_traceCall", call, "latest", options));
      expect(add.logs.map(({ address }) => address)).to.deep.equal([second.address]);
      expect(await second.read.total()).to.equal(0n);
    });

    it("is the only tracer, and the error says so", async () => {
      const { message } = await rejection(rpc("debug_traceTransaction", await first.write.add([1n])));
      expect(message).to.contain('pass { tracer: "callTracer" }');
    });
  });
});

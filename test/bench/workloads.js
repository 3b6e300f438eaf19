// Runs inside a benchmark project. Each workload sets itself up and returns the step to time, which checks its result.
const assert = require("node:assert");
const hre = require("hardhat");
const { parseEventLogs, stringToHex } = require("viem");

const RECIPIENT = "0x70997970c51812dc3a010c7d01b50e0d17dc79c8";

async function roundTrip(answer) {
  if (hre.theseus !== undefined) {
    const agent = await hre.theseus.registerAgent(
      { name: "Oracle", prompt: "Answer." },
      { respond: () => answer, endowment: "1000000 THE" },
    );
    const oracle = await hre.viem.deployContract("Oracle", [agent.id]);
    return async () =>
      assert.equal((await hre.theseus.waitForCallback(oracle.write.ask(["Did it rain?"]))).text, answer);
  }
  const agents = await hre.viem.deployContract("MockAgents");
  const oracle = await hre.viem.deployContract("Oracle", [agents.address]);
  const client = await hre.viem.getPublicClient();
  return async () => {
    const { logs } = await client.getTransactionReceipt({ hash: await oracle.write.ask(["Did it rain?"]) });
    const [{ args }] = parseEventLogs({ abi: agents.abi, logs });
    await agents.write.fulfil([args.requestId, stringToHex(answer)]);
  };
}

const workloads = {
  roundTrip: () => roundTrip("YES"),
  longRoundTrip: () => roundTrip("It rained. ".repeat(180)),

  async transfer() {
    const token = await hre.viem.deployContract("Token");
    return () => token.write.transfer([RECIPIENT, 1n]);
  },

  deploy: async () => () => hre.viem.deployContract("Token"),

  async read() {
    const token = await hre.viem.deployContract("Token");
    return async () => assert.equal(await token.read.balanceOf([RECIPIENT]), 0n);
  },

  async compute() {
    const compute = await hre.viem.deployContract("Compute");
    let expected = 1n;
    for (let step = 0; step < 20_000; step++) {
      expected = BigInt.asUintN(256, expected * 6364136223846793005n + 1442695040888963407n);
      expected ^= expected >> 29n;
    }
    return async () => assert.equal(await compute.read.churn([1n, 20_000n]), expected);
  },
};

const steps = {};

process.on("message", async ({ workload, count }) => {
  try {
    const step = (steps[workload] ??= await workloads[workload]());
    const start = performance.now();
    for (let repeat = 0; repeat < count; repeat++) await step();
    process.send({ milliseconds: (performance.now() - start) / count });
  } catch (error) {
    process.send({ error: error.stack });
  }
});

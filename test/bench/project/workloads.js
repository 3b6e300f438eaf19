// Runs inside a benchmark project. Each workload sets itself up and returns the step to time, which checks its result.
const assert = require("node:assert");
const hre = require("hardhat");
const { toHex } = require("viem");

const { ethersOracle, viemOracle } = require("./round-trip");

const RECIPIENT = "0x70997970c51812dc3a010c7d01b50e0d17dc79c8";

const workloads = {
  roundTrip: async () => (await viemOracle("YES")).ask,
  longRoundTrip: async () => (await viemOracle("It rained. ".repeat(180))).ask,
  ethersRoundTrip: async () => (await ethersOracle("YES")).ask,

  async transfer() {
    const token = await hre.viem.deployContract("Token");
    return () => token.write.transfer([RECIPIENT, 1n]);
  },

  async ethersTransfer() {
    const token = await hre.ethers.deployContract("Token");
    return async () => assert.equal((await (await token.transfer(RECIPIENT, 1n)).wait()).status, 1);
  },

  async mint() {
    const collectible = await hre.viem.deployContract("Collectible");
    let id = 0n;
    return () => collectible.write.mint([RECIPIENT, id++]);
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

  /** Leaves 10,000 holders in 10,000 blocks. */
  async logs() {
    const client = await hre.viem.getPublicClient();
    const token = await hre.viem.deployContract("Token");
    const fromBlock = (await client.getBlockNumber()) + 1n;
    for (let holder = 1; holder <= 10_000; holder++) await token.write.transfer([toHex(holder, { size: 20 }), 1n]);
    return async () => assert.equal((await client.getLogs({ address: token.address, fromBlock })).length, 10_000);
  },

  async snapshot() {
    const client = await hre.viem.getTestClient();
    const token = await hre.viem.deployContract("Token");
    return async () => {
      const id = await client.snapshot();
      await token.write.transfer([RECIPIENT, 1n]);
      await client.revert({ id });
      assert.equal(await token.read.balanceOf([RECIPIENT]), 0n);
    };
  },

  async mine() {
    const client = await hre.viem.getTestClient();
    return () => client.mine({ blocks: 100_000 });
  },
};

const steps = {};

process.on("message", async ({ workload, count }) => {
  try {
    const step = (steps[workload] ??= await workloads[workload]());
    const start = performance.now();
    for (let repeat = 0; repeat < count; repeat++) await step();
    const milliseconds = (performance.now() - start) / count;
    process.send({ milliseconds, peakBytes: process.resourceUsage().maxRSS * 1024 });
  } catch (error) {
    process.send({ error: error.stack });
  }
});

// 200 tests of the usual kind. Each deploys afresh, unless FIXTURES is set.
const assert = require("node:assert");
const hre = require("hardhat");

const { viemOracle } = require("./round-trip");

const RECIPIENT = "0x70997970c51812dc3a010c7d01b50e0d17dc79c8";

const setUp = process.env.FIXTURES
  ? require("@nomicfoundation/hardhat-network-helpers").loadFixture
  : (deploy) => deploy();
const deployOracle = () => viemOracle("YES");
const deployToken = () => hre.viem.deployContract("Token");

for (let round = 1; round <= 50; round++) {
  it(`stores answer ${round}`, async () => {
    const { oracle, ask } = await setUp(deployOracle);
    assert.equal(await oracle.read.answers([await ask()]), "YES");
  });

  it(`refuses forged answer ${round}`, async () => {
    const { oracle } = await setUp(deployOracle);
    await assert.rejects(oracle.write.onAgentCallback([0n, 0n, true, "0x"]));
  });
}

for (let amount = 1n; amount <= 50n; amount++) {
  it(`transfers ${amount}`, async () => {
    const token = await setUp(deployToken);
    await token.write.transfer([RECIPIENT, amount]);
    assert.equal(await token.read.balanceOf([RECIPIENT]), amount);
  });

  it(`refuses to take ${amount} without an allowance`, async () => {
    const token = await setUp(deployToken);
    await assert.rejects(token.write.transferFrom([RECIPIENT, token.address, amount]), /ERC20InsufficientAllowance/);
  });
}

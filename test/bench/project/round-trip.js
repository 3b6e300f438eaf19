const assert = require("node:assert");
const hre = require("hardhat");
const { parseEventLogs, stringToHex } = require("viem");

const QUESTION = "Did it rain?";
const JUDGE = { name: "Oracle", prompt: "Answer." };

const register = (answer) => hre.theseus.registerAgent(JUDGE, { respond: () => answer, endowment: "100000 THE" });

/** Deploys an oracle with hre.viem. `ask` takes one question to its callback, by the kit or by a mock. */
exports.viemOracle = async (answer) => {
  if (hre.theseus !== undefined) {
    const oracle = await hre.viem.deployContract("Oracle", [(await register(answer)).id]);
    const ask = async () => {
      const { text, requestId } = await hre.theseus.waitForCallback(oracle.write.ask([QUESTION]));
      assert.equal(text, answer);
      return requestId;
    };
    return { oracle, ask };
  }
  const agents = await hre.viem.deployContract("MockAgents");
  const oracle = await hre.viem.deployContract("Oracle", [agents.address]);
  const client = await hre.viem.getPublicClient();
  const ask = async () => {
    const { logs } = await client.getTransactionReceipt({ hash: await oracle.write.ask([QUESTION]) });
    const [{ args }] = parseEventLogs({ abi: agents.abi, logs });
    await agents.write.fulfil([args.requestId, stringToHex(answer)]);
    return args.requestId;
  };
  return { oracle, ask };
};

/** The same with hre.ethers. */
exports.ethersOracle = async (answer) => {
  if (hre.theseus !== undefined) {
    const oracle = await hre.ethers.deployContract("Oracle", [(await register(answer)).id]);
    return { ask: async () => assert.equal((await hre.theseus.waitForCallback(oracle.ask(QUESTION))).text, answer) };
  }
  const agents = await hre.ethers.deployContract("MockAgents");
  const oracle = await hre.ethers.deployContract("Oracle", [agents.target]);
  const ask = async () => {
    const { logs } = await (await oracle.ask(QUESTION)).wait();
    await agents.fulfil(agents.interface.parseLog(logs[0]).args.requestId, stringToHex(answer));
  };
  return { ask };
};

import hre from "hardhat";
import { formatThe } from "hardhat-theseus/client";

const QUESTION = "What is the capital of France?";

async function main(): Promise<void> {
  const agent = await hre.theseus.registerAgent("agents/oracle", { respond: "Paris." });
  const oracle = await hre.viem.deployContract("QuestionOracle", [agent.id]);
  console.log(
    `Agent     ${agent.name}, ${agent.ss58}${hre.theseus.isSimulated ? " (simulated: its answer is scripted)" : ""}`,
  );
  console.log(`Contract  QuestionOracle, ${oracle.address}`);

  const hash = await oracle.write.ask([QUESTION]);
  const { requestId, requestedAt, prompt } = await hre.theseus.getRequest(hash);
  console.log(`Request   ${requestId} in block ${requestedAt}: ${JSON.stringify(prompt)}`);

  const { blockNumber, cost } = await hre.theseus.waitForCallback(hash);
  console.log(`Callback  in block ${blockNumber}, ${blockNumber - requestedAt} blocks later`);
  console.log(`Stored    ${JSON.stringify(await oracle.read.answers([requestId]))}`);
  console.log(
    `Cost      ref_time ${cost.refTime} ps, proof_size ${cost.proofSize} bytes, ` +
      `storage deposit ${formatThe(cost.storageDeposit)} (estimates)`,
  );
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});

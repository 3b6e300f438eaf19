import { TASK_COMPILE } from "hardhat/builtin-tasks/task-names";
import { HardhatPluginError } from "hardhat/plugins";
import type { HardhatRuntimeEnvironment } from "hardhat/types";

import { CODE_LIMITS, type CodeSize, measureCode, refusalOf } from "../plugin/hardhat/compile/size";
import { EMBEDDED_NETWORK, isTheseusNetwork } from "../plugin/hardhat/networks";
import { printable } from "../plugin/protocol/terminal-text";

interface ContractSize extends CodeSize {
  contract: string;
  /** Why the chain would refuse it. */
  refusal?: string;
}

export async function size({ json }: { json: boolean }, hre: HardhatRuntimeEnvironment): Promise<void> {
  if (!isTheseusNetwork(hre.network.config)) {
    const message = `The network ${hre.network.name} does not run PolkaVM code. Pass --network ${EMBEDDED_NETWORK}.`;
    throw new HardhatPluginError("hardhat-theseus", message);
  }
  await hre.run(TASK_COMPILE, { quiet: true });

  const contracts: ContractSize[] = [];
  const unlinked: string[] = [];
  for (const contract of await hre.artifacts.getAllFullyQualifiedNames()) {
    const { bytecode, linkReferences } = await hre.artifacts.readArtifact(contract);
    const blob = Buffer.from(bytecode.slice(2), "hex");
    if (Object.keys(linkReferences).length > 0) unlinked.push(contract);
    else if (blob.length > 0) contracts.push({ contract, ...measureCode(blob), refusal: refusalOf(blob) });
  }
  contracts.sort((one, other) => other.blobBytes - one.blobBytes);

  if (json) console.log(JSON.stringify({ limits: CODE_LIMITS, contracts, unlinked }, undefined, 2));
  else print(contracts, unlinked);
  if (contracts.some(({ refusal }) => refusal !== undefined)) process.exitCode = 1;
}

function print(contracts: ContractSize[], unlinked: string[]): void {
  const rows = [...contracts, { contract: "The chain's limit", ...CODE_LIMITS }].map((each) => [
    printable(each.contract),
    {
      "Blob (B)": each.blobBytes,
      "Static memory (B)": each.staticMemoryBytes,
      "Interpreter memory (B)": each.interpreterMemoryBytes,
      "Longest block": each.basicBlockInstructions,
    },
  ]);
  console.table(Object.fromEntries(rows));
  for (const { contract, refusal } of contracts)
    if (refusal !== undefined) console.log(printable(`${contract}: ${refusal}`));
  for (const contract of unlinked) console.log(printable(`${contract} has no size until its libraries are linked.`));
}

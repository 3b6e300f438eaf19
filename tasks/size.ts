import { TASK_COMPILE } from "hardhat/builtin-tasks/task-names";

import { CODE_LIMITS, type CodeSize, measureCode, refusalOf } from "../plugin/hardhat/compile/size";
import { EMBEDDED_NETWORK, isTheseusNetwork } from "../plugin/hardhat/networks";
import { TheseusError } from "../plugin/protocol/errors";
import { printable } from "../plugin/protocol/terminal-text";
import type { Command } from "./support/command";
import { formatTable, type Report } from "./support/report";

interface ContractSize extends CodeSize {
  contract: string;
  /** Why the chain would refuse it. */
  refusal?: string;
}

export async function size(_: unknown, { hre }: Command): Promise<Report> {
  if (!isTheseusNetwork(hre.network.config)) {
    throw new TheseusError(
      `The network ${hre.network.name} does not run PolkaVM code. Pass --network ${EMBEDDED_NETWORK}.`,
    );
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

  return {
    data: { limits: CODE_LIMITS, contracts, unlinked },
    text: format(contracts, unlinked),
    failed: contracts.some(({ refusal }) => refusal !== undefined),
  };
}

function format(contracts: ContractSize[], unlinked: string[]): string {
  const rows = [...contracts, { contract: "The chain's limit", ...CODE_LIMITS }].map((each) => [
    each.contract,
    each.blobBytes,
    each.staticMemoryBytes,
    each.interpreterMemoryBytes,
    each.basicBlockInstructions,
  ]);
  const notes = [
    ...contracts.flatMap(({ contract, refusal }) => (refusal === undefined ? [] : `${contract}: ${refusal}`)),
    ...unlinked.map((contract) => `${contract} has no size until its libraries are linked.`),
  ];
  const heading = ["Contract", "Blob (B)", "Static memory (B)", "Interpreter memory (B)", "Longest block"];
  return [formatTable([heading, ...rows]), ...notes.map((note) => printable(note))].join("\n");
}

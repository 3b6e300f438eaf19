import { decodeEvents, deployContract } from "../plugin/client/operations/contracts";
import { warnIfEmbedded } from "./support/agents";
import { eventFields, loadEventAbi } from "./support/answers";
import { readValue } from "./support/arguments";
import type { Command } from "./support/command";
import { type ContractArguments, loadContract, readArguments } from "./support/contracts";
import { formatFields, type Report } from "./support/report";

interface Arguments extends ContractArguments {
  args: string[];
  value?: string;
}

export async function deploy(args: Arguments, command: Command): Promise<Report> {
  const value = readValue(args);
  const contract = await loadContract(command, args);
  const inputs = contract.abi.find((item) => item.type === "constructor")?.inputs ?? [];
  const values = await readArguments(command, args.contract, inputs, args.args);
  const {
    contractAddress: address,
    transactionHash,
    blockNumber,
    logs,
  } = await deployContract(command, contract, values, value);
  const events = decodeEvents(await loadEventAbi(command), logs);
  warnIfEmbedded(command);
  return {
    data: { contract: contract.name, address, transactionHash, blockNumber, events },
    text: formatFields([
      ["Deployed", contract.name],
      ["Address", address],
      ["Transaction", `${transactionHash} in block ${blockNumber}`],
      ...eventFields(events),
    ]),
  };
}

import { TASK_COMPILE } from "hardhat/builtin-tasks/task-names";
import type { Abi, AbiParameter } from "viem";

import { InvalidArgumentError } from "../../plugin/client/errors";
import { findMethod, parseArguments } from "../../plugin/client/operations/abi-arguments";
import { type CompiledContract, findContract, type MethodCall } from "../../plugin/client/operations/contracts";
import { AgentNotFoundError, ContractNotFoundError } from "../../plugin/client/operations/errors";
import { quote } from "../../plugin/protocol/terminal-text";
import type { Hex } from "../../plugin/protocol/types";
import { resolveAgent, USE_A_NODE } from "./agents";
import { readValue } from "./arguments";
import type { Command } from "./command";

export interface ContractArguments {
  contract: string;
  noCompile: boolean;
}

export interface MethodArguments extends ContractArguments {
  method: string;
  args: string[];
  at?: string;
  value?: string;
}

export async function loadContract(
  command: Command,
  { contract, noCompile }: ContractArguments,
): Promise<CompiledContract> {
  const { hre } = command;
  // Opening the session refuses an EVM network, before anything is compiled for one.
  void command.client;
  if (!noCompile) await hre.run(TASK_COMPILE, { quiet: true });
  const { sourceName, contractName, abi, bytecode, linkReferences } = await hre.artifacts.readArtifact(contract);
  const libraries = Object.values(linkReferences).flatMap(Object.keys);
  return { name: `${sourceName}:${contractName}`, abi: abi as Abi, bytecode: bytecode as Hex, libraries };
}

export async function readMethodCall(command: Command, args: MethodArguments): Promise<MethodCall> {
  const value = readValue(args);
  const { name, abi } = await loadContract(command, args);
  const method = findMethod(abi, args.method, args.args.length);
  if (command.isEmbedded && args.at === undefined) {
    throw new ContractNotFoundError(
      `The embedded chain starts empty for each command, so it has no ${name}. ${USE_A_NODE}`,
    );
  }
  const values = await readArguments(command, method.name, method.inputs, args.args);
  return { address: await findContract(command, name, args.at), method, args: values, value };
}

/** A `bytes32` may also be given as an agent's SS58 address, recorded name or directory. */
export function readArguments(
  command: Command,
  subject: string,
  parameters: readonly AbiParameter[],
  words: string[],
): Promise<unknown[]> {
  return parseArguments(subject, parameters, words, async (word, type) => {
    if (type !== "bytes32" || /^\s*0x/i.test(word)) return undefined;
    try {
      return (await resolveAgent(command, word)).id;
    } catch (error) {
      if (!(error instanceof AgentNotFoundError)) throw error;
      throw new InvalidArgumentError(`A bytes32 is hex or an agent, and ${quote(word)} is neither. ${error.message}`);
    }
  });
}

import { InvalidArgumentError } from "../plugin/client/errors";
import { findRequests } from "../plugin/client/get-requests";
import type { AgentDetails } from "../plugin/client/operations/agent-details";
import { fillByType, findAskingMethod, type Question } from "../plugin/client/operations/consumer";
import {
  deployContract,
  findContract,
  followRequests,
  sendToMethod,
  transact,
} from "../plugin/client/operations/contracts";
import { NothingRequestedError } from "../plugin/client/operations/errors";
import { requestTransaction } from "../plugin/client/operations/runs";
import type { Receipt } from "../plugin/client/operations/send-transaction";
import { accountIdToSs58 } from "../plugin/protocol/account-id";
import type { Hex } from "../plugin/protocol/types";
import { resolveAgent } from "./support/agents";
import { loadEventAbi, reportCallback } from "./support/answers";
import {
  assertAbsent,
  assertBlocks,
  type InputArguments,
  readInput,
  readValue,
  readWait,
  type WaitArguments,
} from "./support/arguments";
import type { Command } from "./support/command";
import { loadContract } from "./support/contracts";
import { type ModelArguments, useModels } from "./support/models";
import { formatFields, type Report } from "./support/report";

interface Arguments extends InputArguments, WaitArguments, ModelArguments {
  contract?: string;
  method?: string;
  at?: string;
  value?: string;
  ttl?: number;
  noCompile: boolean;
}

export async function request(args: Arguments, command: Command): Promise<Report> {
  const [input, wait] = [readInput(args), readWait(args)];
  const agent = args.agent === undefined ? undefined : await resolveAgent(command, args.agent);
  await useModels(command, args, agent, { hasWaiter: true });
  const question = { agent: agent?.id, prompt: args.prompt, input };
  const { transactionHash } =
    args.contract === undefined
      ? await askDirectly(command, args, input, agent)
      : await askThroughConsumer(command, { ...args, contract: args.contract }, question);

  const requests = await findRequests(command.client, transactionHash, wait);
  if (requests.length === 0) {
    throw new NothingRequestedError(
      `Transaction ${transactionHash} succeeded, and asked no agent. Give another --method.`,
    );
  }
  const [{ requestId, runId, agent: asked }] = requests;
  if (agent !== undefined && asked !== agent.id) {
    command.client.warn(`The contract asked ${accountIdToSs58(asked)}, and not ${agent.ss58}, which --agent names.`);
  }
  if (args.noWait) {
    return {
      data: { transactionHash, requestId, runId, agent: accountIdToSs58(asked) },
      text: formatFields([
        ["Request", `${requestId}, run ${runId} of ${accountIdToSs58(asked)}`],
        ["Transaction", transactionHash],
      ]),
    };
  }

  const results = await followRequests(command, transactionHash, requests, wait);
  const eventAbi = args.contract === undefined ? [] : await loadEventAbi(command);
  const reports = results.map((result) => reportCallback(result, eventAbi));
  const [first, ...others] = reports.map(({ data }) => data);
  return {
    data: { transactionHash, ...first, otherRequests: others },
    text: reports.map(({ text }) => text).join("\n\n"),
    failed: reports.some(({ failed }) => failed),
  };
}

function askDirectly(command: Command, args: Arguments, input: Hex, agent?: AgentDetails): Promise<Receipt> {
  assertAbsent({ "--method": args.method, "--at": args.at, "--value": args.value }, "needs --contract.");
  assertBlocks("--ttl", args.ttl, 1);
  if (agent === undefined) throw new InvalidArgumentError("Give --agent, or a --contract that knows its agent.");
  return transact(
    command,
    `request ${agent.name}`,
    requestTransaction({ agent: agent.id, input, ttlBlocks: args.ttl }),
  );
}

async function askThroughConsumer(
  command: Command,
  args: Arguments & { contract: string },
  question: Question,
): Promise<Receipt> {
  assertAbsent({ "--ttl": args.ttl }, "cannot be given with --contract, which sets its own.");
  const value = readValue(args);
  const contract = await loadContract(command, args);
  const method = findAskingMethod(contract.abi, args.method);
  const values = fillByType(method.name, method.inputs, question);

  const deployOnTheSpot = async () => {
    const inputs = contract.abi.find((item) => item.type === "constructor")?.inputs ?? [];
    const constructorValues = fillByType(`The constructor of ${args.contract}`, inputs, { agent: question.agent });
    return (await deployContract(command, contract, constructorValues, 0n)).contractAddress;
  };
  const address = await (command.isEmbedded && args.at === undefined
    ? deployOnTheSpot()
    : findContract(command, contract.name, args.at));
  return sendToMethod(command, { address, method, args: values, value });
}

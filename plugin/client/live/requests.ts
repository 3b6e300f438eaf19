import { decodeFunctionData, decodeFunctionResult } from "viem";

import { agentsAbi } from "../../protocol/abis";
import { AGENTS_ADDRESS, ZERO_ADDRESS } from "../../protocol/addresses";
import type { AgentRequest, CallbackLog } from "../../protocol/requests";
import { decodeAgentInput, InvalidAgentInputError } from "../../protocol/structured-value";
import type { AccountId, Address, Hex } from "../../protocol/types";
import { UnexpectedChainError } from "../substrate/errors";
import type { Substrate } from "../substrate/types";
import { readKitEvent } from "./evidence";
import type { CallFrame } from "./locate";
import { getNextRunSeq } from "./pallet-calls";

/** The requests that a call made and that no revert undid, in order. */
export function requestsInTrace(frame: CallFrame, blockNumber: number): AgentRequest[] {
  if (frame.error) return [];
  if (frame.to?.toLowerCase() !== AGENTS_ADDRESS) {
    return (frame.calls ?? []).flatMap((call) => requestsInTrace(call, blockNumber));
  }
  const { args } = decodeFunctionData({ abi: agentsAbi, data: frame.input });
  const [agent, input, contract, value, refTime, proofSize, storageDeposit, ttlBlocks] = args;
  const [requestId, runId] = decodeFunctionResult({ abi: agentsAbi, data: frame.output ?? "0x" });
  const callback = { contract: lowerCase(contract), value, limits: { refTime, proofSize, storageDeposit } };
  return [
    {
      requestId,
      runId,
      agent,
      input,
      prompt: promptOf(input),
      requester: lowerCase(frame.from),
      callback: contract === ZERO_ADDRESS ? undefined : callback,
      requestedAt: BigInt(blockNumber),
      expiresAt: BigInt(blockNumber + ttlBlocks),
      status: "queued",
    },
  ];
}

/** The requests that an `AgentConsumer` announced during its own callback. */
export function requestsInLogs(logs: CallbackLog[], contract: Address): AgentRequest[] {
  return logs.flatMap((log) => {
    const event = log.address === contract ? readKitEvent(log) : undefined;
    if (event?.eventName !== "AgentRequested") return [];
    const { requestId, runId, agent, deadline } = event.args;
    return {
      requestId,
      runId,
      agent,
      input: "0x",
      requester: contract,
      callback: { contract, value: 0n, limits: { refTime: 0n, proofSize: 0n, storageDeposit: 0n } },
      requestedAt: log.blockNumber,
      expiresAt: deadline,
      status: "queued",
      isPartial: true,
    };
  });
}

/**
 * The `seq` by which events will name a request's run. Whether `runId` is that number is unpublished, so it is taken
 * from how `NextRunSeq` moved in the request's block. `batch` is the requests that were made together with it.
 */
export async function findSeq(substrate: Substrate, request: AgentRequest, batch: AgentRequest[]): Promise<bigint> {
  const { requestId, runId, agent, requestedAt } = request;
  const block = Number(requestedAt);
  const [before, after] = await Promise.all([block - 1, block].map((each) => nextRunSeq(substrate, agent, each)));
  const siblings = batch.filter((each) => each.agent === agent);
  if (after - before === BigInt(siblings.length)) return before + BigInt(siblings.indexOf(request));
  if (runId >= before && (runId < after || before === after)) return runId;
  throw new UnexpectedChainError(
    `Request ${requestId} has runId ${runId}, but Agents.NextRunSeq went from ${before} to ${after} in its block, ` +
      "so its run cannot be told from the agent's others. Read the answer from the contract.",
  );
}

async function nextRunSeq(substrate: Substrate, agent: AccountId, blockNumber: number): Promise<bigint> {
  return getNextRunSeq(substrate, agent, { at: await substrate.getBlockHash(blockNumber) });
}

function promptOf(input: Hex): string | undefined {
  try {
    return decodeAgentInput(input).prompt;
  } catch (error) {
    if (error instanceof InvalidAgentInputError) return undefined;
    throw error;
  }
}

function lowerCase(address: Address): Address {
  return address.toLowerCase() as Address;
}

import { encodeFunctionData } from "viem";

import { agentCallbackAbi } from "../../protocol/abis";
import { accountIdToAddress } from "../../protocol/account-id";
import type { AgentRequest, CallbackFailure, CallbackSpec, RunResult } from "../../protocol/requests";
import { type DryRun, dryRun, getWeiPerPlanck } from "../substrate/revive";
import type { Substrate } from "../substrate/types";

/** A request that names a callback, and whose run has ended. */
export type AnsweredRequest = AgentRequest & { callback: CallbackSpec; result: RunResult };

/** Whether a block did what the callback would: before it the callback works, and after it there is less to do. */
export async function didBlockApply(substrate: Substrate, request: AnsweredRequest, block: number): Promise<boolean> {
  const [before, after] = await Promise.all([block - 1, block].map((each) => rehearse(substrate, request, each)));
  if (failureOf(before, request) !== undefined) return false;
  return after.outcome.status === "revert" || after.required.storageDeposit < before.required.storageDeposit;
}

/** Why the callback would have failed in the block that ended its run, if it would. */
export async function predictFailure(
  substrate: Substrate,
  request: AnsweredRequest,
): Promise<CallbackFailure | undefined> {
  return failureOf(await rehearse(substrate, request, Number(request.result.blockNumber) - 1), request);
}

/** Dry-runs the callback on the state after a block. The real sender is unpublished, and the agent is the likeliest. */
async function rehearse(substrate: Substrate, request: AnsweredRequest, blockNumber: number): Promise<DryRun> {
  const { requestId, runId, agent, callback, result } = request;
  const at = await substrate.getBlockHash(blockNumber);
  // An agent that is not mapped cannot be an origin, but its address's fallback account can.
  const origin = await substrate.callApi("ReviveApi", "account_id", [accountIdToAddress(agent)], { at });
  const data = encodeFunctionData({ abi: agentCallbackAbi, args: [requestId, runId, result.success, result.output] });
  const value = callback.value / (await getWeiPerPlanck(substrate));
  return dryRun(substrate, { origin, to: callback.contract, value, data }, { at });
}

function failureOf(
  { outcome, required }: DryRun,
  { callback, isPartial }: AnsweredRequest,
): CallbackFailure | undefined {
  const { limits } = callback;
  const unbounded = outcome.status === "halt" && outcome.failure.error === "OutOfGas";
  const dimension = (["refTime", "proofSize"] as const).find((each) => required[each] > limits[each]);
  if (dimension !== undefined && !isPartial) {
    return { kind: "out-of-weight", dimension, used: required[dimension], allowed: limits[dimension], unbounded };
  }
  if (outcome.status === "halt")
    return { kind: "halted", error: outcome.failure.error, detail: outcome.failure.detail };
  if (outcome.status === "revert") return { kind: "reverted", data: outcome.data };
  // Theseus documents a limit of 0 as none.
  if (limits.storageDeposit === 0n || required.storageDeposit <= limits.storageDeposit) return undefined;
  return { kind: "deposit", used: required.storageDeposit, allowed: limits.storageDeposit };
}

import { encodeAbiParameters, getAbiItem, toFunctionSelector } from "viem";

import { agentCallbackAbi } from "../../protocol/abis";
import { addressToAccountId } from "../../protocol/account-id";
import { AGENTS_ADDRESS } from "../../protocol/addresses";
import { AGENTS_PALLET_ACCOUNT } from "../../protocol/assumptions";
import {
  type CallbackAttempt,
  type CallbackCost,
  type CallbackFailure,
  type CallbackLog,
  type CallbackSpec,
  toCallbackLog,
} from "../../protocol/requests";
import type { AccountId, Address, Hex, Weight } from "../../protocol/types";
import { fromHex, toHex } from "../bytes";
import { MAX_BLOCK_WEIGHT, NORMAL_DISPATCH_PERCENT } from "../revive/config";
import type { ExecutionResult, Origin, Outcome } from "../revive/types";
import { toStackFrames } from "../stack-frames";
import type { TheseusEnvironment } from "./environment";
import { releaseValue } from "./held-value";

const ON_AGENT_CALLBACK = getAbiItem({ abi: agentCallbackAbi, name: "onAgentCallback" });
export const CALLBACK_SELECTOR = toFunctionSelector(ON_AGENT_CALLBACK);

/** No callback gets more than a block gives to ordinary calls, whatever it asks for. */
export const LARGEST_LIMITS: CallbackCost = {
  refTime: (MAX_BLOCK_WEIGHT.refTime * NORMAL_DISPATCH_PERCENT) / 100n,
  proofSize: (MAX_BLOCK_WEIGHT.proofSize * NORMAL_DISPATCH_PERCENT) / 100n,
  storageDeposit: 2n ** 128n - 1n,
};

export interface CallbackCall {
  spec: CallbackSpec;
  requestId: bigint;
  runId: bigint;
  success: boolean;
  output: Hex;
  agent: AccountId;
  requester: Address;
  asker: AccountId;
}

type Attempt = Omit<CallbackAttempt, "requestIds">;

/** Calls `onAgentCallback` as the runtime, and finds out why when that fails. */
export class Callbacks {
  constructor(private readonly env: TheseusEnvironment) {}

  make(call: CallbackCall): Attempt {
    const limits = this.effectiveLimits(call.spec.limits);
    const result = this.execute(call, limits);
    if (result.outcome.status === "success") return this.attemptOf(result);
    // The failure itself seldom tells: a frame that runs out of weight behind a proxy looks like an empty revert.
    const unlimited = this.tryUnlimited(call);
    const failure = findExceededLimit(unlimited, limits) ?? this.failureOf(result, call);
    return { ...this.attemptOf(result), required: unlimited.required, failure: withFrames(failure, result) };
  }

  tryUnlimited(call: CallbackCall): Attempt {
    const { state, balances, revive } = this.env;
    const result = state.dryRun(() => {
      // What the callback needs is a separate question from whether its payer has it.
      balances.mint(call.agent, 10n ** 24n);
      return revive.observedBy({}, () => this.execute(call, LARGEST_LIMITS));
    });
    const failure =
      result.outcome.status === "success" ? undefined : withFrames(failureOfOutcome(result.outcome), result);
    return { ...this.attemptOf(result), failure };
  }

  private execute(call: CallbackCall, limits: CallbackCost): ExecutionResult {
    const { state, revive, assumptions } = this.env;
    const { spec, requestId, runId, success, output } = call;
    const factor = BigInt(assumptions.get().callbackCostFactor);
    const encoded = encodeAbiParameters(ON_AGENT_CALLBACK.inputs, [requestId, runId, success, output]);
    const origin = this.senderOf(call);
    const checkpoint = state.checkpoint();
    // Root can send no value, so under Root the value arrives just ahead of the call.
    const carrier = origin === "root" ? revive.toAccountId(spec.contract) : origin;
    releaseValue(this.env, carrier, spec.value);
    const result = revive.call({
      origin,
      to: spec.contract,
      value: origin === "root" ? 0n : spec.value,
      data: fromHex(`${CALLBACK_SELECTOR}${encoded.slice(2)}`),
      weightLimit: { refTime: limits.refTime / factor, proofSize: limits.proofSize / factor },
      depositLimit: limits.storageDeposit / factor,
      depositPayer: call.agent,
    });
    if (result.outcome.status !== "success") state.revert(checkpoint);
    return result;
  }

  private senderOf({ agent, requester, asker }: CallbackCall): Origin {
    const { revive, assumptions } = this.env;
    switch (assumptions.get().callbackSender) {
      case "agent":
        return revive.isMapped(agent) ? agent : addressToAccountId(revive.toAddress(agent));
      case "precompile":
        return addressToAccountId(AGENTS_ADDRESS);
      case "requester":
        return revive.toAccountId(requester);
      case "root":
        return "root";
      case "pallet":
        return AGENTS_PALLET_ACCOUNT;
      case "asker":
        return asker;
    }
  }

  private effectiveLimits({ refTime, proofSize, storageDeposit }: CallbackCost): CallbackCost {
    const isUnlimited = storageDeposit === 0n && this.env.assumptions.get().zeroDepositLimit === "unlimited";
    return {
      refTime: refTime < LARGEST_LIMITS.refTime ? refTime : LARGEST_LIMITS.refTime,
      proofSize: proofSize < LARGEST_LIMITS.proofSize ? proofSize : LARGEST_LIMITS.proofSize,
      storageDeposit: isUnlimited ? LARGEST_LIMITS.storageDeposit : storageDeposit,
    };
  }

  private attemptOf(result: ExecutionResult): Attempt {
    const blockNumber = BigInt(this.env.blocks.number());
    const factor = BigInt(this.env.assumptions.get().callbackCostFactor);
    const scaled = ({ refTime, proofSize }: Weight, deposit: bigint): CallbackCost => ({
      refTime: refTime * factor,
      proofSize: proofSize * factor,
      storageDeposit: deposit * factor,
    });
    return {
      blockNumber,
      logs: runtimeLogsOf(result, blockNumber),
      cost: scaled(result.weightConsumed, result.storageDeposit),
      required: scaled(result.weightRequired, result.maxStorageDeposit),
    };
  }

  private failureOf(result: ExecutionResult, { agent }: CallbackCall): CallbackFailure {
    const { outcome } = result;
    return outcome.status === "halt" && outcome.error === "StorageDepositNotEnoughFunds"
      ? { kind: "deposit", used: result.maxStorageDeposit, allowed: this.env.balances.spendable(agent), payer: agent }
      : failureOfOutcome(outcome);
  }
}

function withFrames(failure: CallbackFailure, { failedFrames }: ExecutionResult): CallbackFailure {
  return { ...failure, frames: toStackFrames(failedFrames) };
}

/** The events of a call that the runtime made, which belong to no transaction. */
export function runtimeLogsOf({ logs }: ExecutionResult, blockNumber: bigint): CallbackLog[] {
  return logs.map((log) => toCallbackLog(log, blockNumber));
}

function failureOfOutcome(outcome: Outcome): CallbackFailure {
  return outcome.status === "halt"
    ? { kind: "halted", error: outcome.error, detail: outcome.detail }
    : { kind: "reverted", data: toHex(outcome.data) };
}

function findExceededLimit({ required, failure }: Attempt, limits: CallbackCost): CallbackFailure | undefined {
  const unbounded = failure?.kind === "halted" && failure.error === "OutOfGas";
  // The dimension that is the most over its limit is the one that ran out first.
  const dimension =
    required.refTime * limits.proofSize >= required.proofSize * limits.refTime ? "refTime" : "proofSize";
  if (unbounded || required[dimension] > limits[dimension]) {
    return { kind: "out-of-weight", dimension, used: required[dimension], allowed: limits[dimension], unbounded };
  }
  if (failure === undefined && required.storageDeposit > limits.storageDeposit) {
    return { kind: "deposit", used: required.storageDeposit, allowed: limits.storageDeposit };
  }
  return undefined;
}

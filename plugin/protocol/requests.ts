import type { StackFrame } from "./call-stack";
import type { ToolCall } from "./tool-calls";
import type { AccountId, Address, Hex, Weight } from "./types";

/** What a callback used or may use. `storageDeposit` is in planck, and negative for a refund. */
export interface CallbackCost extends Weight {
  storageDeposit: bigint;
}

/** Where a request's answer goes, and under which limits. */
export interface CallbackSpec {
  contract: Address;
  /** In wei. */
  value: bigint;
  limits: CallbackCost;
}

/** An event that a contract emitted during a callback. viem's `parseEventLogs` decodes these. */
export interface CallbackLog {
  address: Address;
  topics: [Hex, ...Hex[]] | [];
  data: Hex;
  blockNumber: bigint;
  blockHash: null;
  logIndex: null;
  transactionHash: null;
  transactionIndex: null;
  removed: false;
}

export type CallbackFailure = CallbackFailureCause & {
  /** The calls that were open, outermost first. Only a simulated chain tells. */
  frames?: StackFrame[];
};

type CallbackFailureCause =
  | { kind: "reverted"; data: Hex }
  | { kind: "halted"; error: string; detail: string }
  /** `used` is what the callback needs; with `unbounded`, it did not finish under the largest limit either. */
  | { kind: "out-of-weight"; dimension: keyof Weight; used: bigint; allowed: bigint; unbounded: boolean }
  /** With `payer`, the limit sufficed but that account's funds did not. */
  | { kind: "deposit"; used: bigint; allowed: bigint; payer?: AccountId };

/** One attempt to call a contract back. */
export interface CallbackAttempt {
  blockNumber: bigint;
  /** Absent when the callback ran to its end. */
  failure?: CallbackFailure;
  logs: CallbackLog[];
  cost: CallbackCost;
  /** The least limits under which it runs, which exceed `cost` when it frees storage along the way. */
  required: CallbackCost;
  /** The requests that the contract made during the callback. */
  requestIds: bigint[];
}

/** An attempt on a real chain, which records neither what a callback cost nor that it failed. */
export interface ObservedAttempt extends Omit<CallbackAttempt, "cost" | "required"> {
  cost?: undefined;
  required?: undefined;
  /** What tells: the contract's `events`, a change in its `state`, or for a failure, a `dry-run` of the callback. */
  evidence: "events" | "state" | "dry-run";
}

/** How a run ended. */
export interface RunResult {
  success: boolean;
  /** The bytes that the callback is given. */
  output: Hex;
  blockNumber: bigint;
}

/**
 * - `queued`: waiting for its run to start.
 * - `running`: the run has started, and its callback is still to come.
 * - `completed`: the run has ended, and its callback, if it has one, has been tried.
 * - `expired`, `cancelled`: it ended without an answer.
 */
export type RequestStatus = "queued" | "running" | "completed" | "expired" | "cancelled";

/** A contract's request for an agent run, as the chain knows it. */
export interface AgentRequest {
  requestId: bigint;
  runId: bigint;
  agent: AccountId;
  input: Hex;
  /** Absent when the input is not a prompt. */
  prompt?: string;
  /** The caller of the Agents precompile. */
  requester: Address;
  callback?: CallbackSpec;
  requestedAt: bigint;
  /** The last block in which its run may start. */
  expiresAt: bigint;
  status: RequestStatus;
  /** Why it has that status, where the chain knows: an unfunded agent, say. */
  reason?: string;
  result?: RunResult;
  /** Its run's tool calls. Absent on a real chain. */
  transcript?: ToolCall[];
  /** The latest attempt at its callback. */
  attempt?: CallbackAttempt | ObservedAttempt;
  /**
   * Set on a real chain for a request made inside a callback, which cannot be traced. Its `input` is then `0x`, its
   * callback's value and limits are 0, and `expiresAt` is its consumer's deadline.
   */
  isPartial?: true;
}

export function toCallbackLog(
  { address, topics, data }: { address: Address; topics: readonly Hex[]; data: Hex },
  blockNumber: bigint,
): CallbackLog {
  return {
    address,
    topics: topics as CallbackLog["topics"],
    data,
    blockNumber,
    blockHash: null,
    logIndex: null,
    transactionHash: null,
    transactionIndex: null,
    removed: false,
  };
}

export function isSettled({ status }: { status: RequestStatus }): boolean {
  return status !== "queued" && status !== "running";
}

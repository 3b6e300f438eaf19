import type { Assumptions } from "./assumptions";
import type { AgentsBackend } from "./backend";
import type { BridgeSimulation } from "./bridge";
import type { AgentRequest, CallbackAttempt } from "./requests";
import type { AccountId, Hex } from "./types";

export const PLACEHOLDER_ANSWER = "[placeholder] This simulated agent has no responder, and no model was asked.";

/** What a responder is told about the run that it answers. */
export interface RunContext {
  prompt: string;
  input: Hex;
  /** Absent unless a contract requested the run. */
  requestId?: bigint;
  runId: bigint;
  agent: AccountId;
}

/** How a run ends: with an answer, with a failure, or not at all. */
export type Ending = { kind: "answer"; output: Uint8Array } | { kind: "fail"; reason: string } | { kind: "never" };

/** What an agent does with one run. */
export type Step = { delayBlocks?: number } & (
  | Ending
  /** The run never starts. */
  | { kind: "expire" }
  /** The run waits for `endRequest`. */
  | { kind: "manual" }
  | { kind: "function"; respond: (run: RunContext) => Ending | Promise<Ending> }
);

/** The steps are taken in order, one a run, and `rest` serves every run after them. */
export interface Script {
  steps: readonly Step[];
  rest: Step;
}

/** As `state_call`, but in the block that comes next. A real node has no such method. */
export const CALL_IN_NEXT_BLOCK = "theseus_callInNextBlock";

/** What `hardhat node` answers to `theseus_nodeInfo`. A real node has no such method. */
export interface NodeInfo {
  simulated: true;
  chainId: number;
  /** In seconds. Absent when each transaction gets a block at once. */
  blockTime?: number;
  /** Absent when its Ethereum port is closed. */
  ethUrl?: string;
  substrateUrl: string;
}

/** The controls that only a simulated chain has. */
export interface Simulation extends AgentsBackend, BridgeSimulation {
  /** Applies to runs requested from now on. */
  setScript(agent: AccountId, script: Script): Promise<void>;
  setAgentActive(agent: AccountId, active: boolean): Promise<void>;
  /** Sets what the agent can spend, in planck. */
  setAgentBalance(agent: AccountId, amount: bigint): Promise<void>;
  getAssumptions(): Promise<Assumptions>;
  setAssumptions(changes: Partial<Assumptions>): Promise<void>;
  /** Oldest first. */
  getPendingRequests(): Promise<AgentRequest[]>;
  /** Ends a pending request's run in the next block that it can, whatever its script says. */
  endRequest(requestId: bigint, ending: Ending): Promise<void>;
  /** Runs a pending request's callback under the largest limits, and keeps nothing. */
  tryCallback(requestId: bigint, ending: Exclude<Ending, { kind: "never" }>): Promise<CallbackAttempt>;
}

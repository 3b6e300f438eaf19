import type { Assumptions } from "./assumptions";
import type { AgentsBackend } from "./backend";
import type { BridgeSimulation } from "./bridge";
import type { AgentSkill } from "./compiled-agent";
import type { LifecycleSimulation, RunTrigger } from "./lifecycle";
import type { AgentRequest, CallbackAttempt } from "./requests";
import type { SuppliedTool, ToolCall, ToolSpec } from "./tool-calls";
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
  trigger: RunTrigger;
  /** The agent as it was when the run started. */
  definition: RunDefinition;
  /** The most steps that the run may take. A model's turn is one step, and so is each round of tool calls. */
  maxSteps: number;
  tools: RunTools;
}

export interface RunDefinition {
  name: string;
  systemPrompt: string;
  /** Its tag, such as `claude-sonnet-4-6`. The chain holds only a hash, so it is absent where nobody has named it. */
  model?: string;
  /** Calling `capabilities.describe` with a skill's name activates it. */
  skills: AgentSkill[];
}

/** An agent's tools, which act as its own account. */
export interface RunTools {
  /**
   * Resolves with the tool's result, as JSON data, once its effect has settled. A refusal rejects with a `ToolError`.
   * Calls that are made together, as in `Promise.all`, form one round.
   *
   * @example
   * const { balance } = await tools.call<{ balance: string }>("chain.balance");
   */
  call<Result = unknown>(name: string, args?: unknown): Promise<Result>;
  /** What this run may call now. It can grow after `capabilities.describe`. */
  list(): Promise<ToolSpec[]>;
}

/** A tool call on its way to the chain, with its arguments as JSON text. */
export interface ToolRequest {
  name: string;
  json: string;
}

/** A run as the chain hands it over, perhaps to another process. */
export interface DueRun extends Omit<RunContext, "tools"> {
  /** Takes one round of calls at a time, and resolves once all have settled; with nothing, if the run has ended. */
  dispatch(round: ToolRequest[]): Promise<ToolCall[] | undefined>;
  listTools(): Promise<ToolSpec[] | undefined>;
}

/** What a test knows about an agent and the chain does not. */
export interface Equipment {
  model?: string;
  /** Its common and bring-your-own tools, by their names in tools.yaml. */
  tools?: Record<string, SuppliedTool>;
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
  | { kind: "function"; respond: (run: DueRun) => Ending | Promise<Ending> }
);

/** The steps are taken in order, one a run, and `rest` serves every run after them. */
export interface Script {
  steps: readonly Step[];
  rest: Step;
}

/** As `state_call`, but in the block that comes next. A real node has no such method. */
export const CALL_IN_NEXT_BLOCK = "theseus_callInNextBlock";

/** A real node has no such method. */
export const NODE_INFO = "theseus_nodeInfo";

/** What `hardhat node` answers to `NODE_INFO`. */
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
export interface Simulation extends AgentsBackend, BridgeSimulation, LifecycleSimulation {
  /** Applies to runs requested from now on. */
  setScript(agent: AccountId, script: Script): Promise<void>;
  /** A field left out stays as it is. */
  equipAgent(agent: AccountId, equipment: Equipment): Promise<void>;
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

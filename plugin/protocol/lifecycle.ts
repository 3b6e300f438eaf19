import type { WaitLimits } from "./backend";
import type { AgentTool } from "./compiled-agent";
import type { RequestStatus, RunResult } from "./requests";
import type { ToolCall } from "./tool-calls";
import type { AccountId, Hex } from "./types";

/** What starts a run: `call_agent`, a contract, the agent's schedule, or another agent. The last two names are ours. */
export const RUN_TRIGGERS = ["Extrinsic", "ContractRequest", "Heartbeat", "Agent"] as const;
export type RunTrigger = (typeof RUN_TRIGGERS)[number];

export const SKIP_REASONS = ["InsufficientAgentBalance", "PreviousRunInProgress"] as const;
export type SkipReason = (typeof SKIP_REASONS)[number];

/** A run as the pallet's calls and events name it. */
export interface RunKey {
  agent: AccountId;
  /** Its place among its agent's runs, from 0. */
  seq: bigint;
}

/** A run, as a simulated chain knows it. */
export interface AgentRun extends RunKey {
  trigger: RunTrigger;
  /** Absent unless a contract requested it. */
  requestId?: bigint;
  /** Absent when its input is not a prompt. */
  prompt?: string;
  status: RequestStatus;
  /** Why it has that status, or why it failed. */
  reason?: string;
  queuedAt: bigint;
  result?: RunResult;
  /** Its tool calls, in the order in which they were made. */
  transcript: ToolCall[];
}

/** A block in which an agent's schedule fell due. */
export type Heartbeat = { blockNumber: bigint } & ({ seq: bigint; skipped?: undefined } | { skipped: SkipReason });

/** What `update_agent` replaces. A field left out stays as it is. */
export interface AgentUpdate {
  name?: string;
  systemPrompt?: string;
  tools?: AgentTool[];
  /** A payload whose graph replaces the agent's. */
  compiled?: Hex;
  toolOperator?: AccountId;
  active?: boolean;
  /** Zero clears the schedule. */
  scheduleIntervalBlocks?: number;
}

/** A simulated chain's controls over runs. The pallet's calls are signed by the deployer, each in a block of its own. */
export interface LifecycleSimulation {
  /** `call_agent`, with `value` in planck. */
  startRun(agent: AccountId, value: bigint, input: Hex): Promise<RunKey>;
  cancelRun(run: RunKey): Promise<void>;
  updateAgent(agent: AccountId, update: AgentUpdate): Promise<void>;
  /** What the agent can spend, in planck. */
  getAgentBalance(agent: AccountId): Promise<bigint>;
  /** Oldest first. */
  getRuns(agent: AccountId): Promise<AgentRun[]>;
  /** Oldest first. */
  getHeartbeats(agent: AccountId): Promise<Heartbeat[]>;
  /** Resolves with the run once it has ended, or as it last stood when a limit passed. */
  waitForRun(run: RunKey, limits: WaitLimits): Promise<AgentRun>;
  /** Mines up to the agent's next heartbeat. Undefined when none is to come. */
  mineToHeartbeat(agent: AccountId, limits: WaitLimits): Promise<Heartbeat | undefined>;
}

import type { AgentMode } from "./compiled-agent";
import type { AgentRequest } from "./requests";
import type { AccountId, Hex } from "./types";

/** A registered agent, as the chain records it. */
export interface AgentInfo {
  id: AccountId;
  name: string;
  mode: AgentMode;
  /** Absent for a sovereign agent. */
  owner?: AccountId;
  active: boolean;
  version: number;
  compiledHash: Hex;
  /** `"all"` when the agent has no allowlist. */
  nativeTools: readonly string[] | "all";
}

export interface Registration {
  mode: AgentMode;
  /** In planck. */
  endowment: bigint;
  payload: Hex;
  salt: Hex;
}

/** The requests that a mined transaction made. */
export interface TransactionRequests {
  requests: AgentRequest[];
  /** Set when the transaction failed: its revert data, or the cause of its halt. */
  failure?: { data: Hex } | { detail: string };
}

export interface WaitLimits {
  /** Milliseconds of real time. */
  timeout: number;
  /** Blocks after the request's own. */
  timeoutBlocks?: number;
}

/** What the client needs from a chain beyond Ethereum RPC. The embedded chain and a node each provide it. */
export interface AgentsBackend {
  /** The account that signs the Agents pallet's calls. */
  getDeployer(): Promise<AccountId>;
  getAgent(id: AccountId): Promise<AgentInfo | undefined>;
  registerAgent(registration: Registration): Promise<void>;
  /** Does nothing when the chain already has that code. */
  uploadCode(blob: Hex): Promise<void>;
  /** Waits for the transaction to be mined. Undefined when the chain does not know it. */
  getTransactionRequests(hash: Hex, limits: WaitLimits): Promise<TransactionRequests | undefined>;
  getRequest(requestId: bigint): Promise<AgentRequest | undefined>;
  /** Resolves with the request once it is settled, or as it last stood when a limit passed. */
  waitForRequest(request: AgentRequest, limits: WaitLimits): Promise<AgentRequest>;
}

import type { Abi } from "viem";

import type { AgentsBackend } from "../protocol/backend";
import type { KnownContracts } from "../protocol/call-stack";
import type { AgentRequest } from "../protocol/requests";
import type { Substrate } from "./substrate/types";

/** What every action of the client takes first. */
export interface ClientContext {
  backend: AgentsBackend;
  /** The chain's Substrate side, signing as the deployer. */
  getSubstrate(): Substrate;
  /** Whether the chain is the embedded one, in this process or behind `hardhat node`. */
  isSimulated: boolean;
  /** Gives the custom errors that a revert is decoded with. Called only when something has reverted. */
  getErrorAbi(): Promise<Abi>;
  /** Gives the names for a failed callback's call stack. Without it, the stack has addresses and selectors. */
  getContracts?(): Promise<KnownContracts>;
  /** Shows the user something that does not stop the work. */
  warn(message: string): void;
  /** Milliseconds that a wait lasts by default, where that is not the chain's usual figure. */
  getDefaultTimeout?(): number | undefined;
  /** Told of each request that a wait has ended on, whatever became of its callback. */
  onWaited?(request: AgentRequest): void;
}

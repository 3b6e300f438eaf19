import type { Abi } from "viem";

import type { AgentsBackend } from "../protocol/backend";

/** What every action of the client takes first. */
export interface ClientContext {
  backend: AgentsBackend;
  /** Whether the chain is the embedded one, in this process or behind `hardhat node`. */
  isSimulated: boolean;
  /** Gives the custom errors that a revert is decoded with. Called only when something has reverted. */
  getErrorAbi(): Promise<Abi>;
  /** Shows the user something that does not stop the work. */
  warn(message: string): void;
}

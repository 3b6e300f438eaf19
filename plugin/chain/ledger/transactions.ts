import type { Hex } from "../../protocol/types";
import type { EthCall, EthResult } from "../revive/types";
import type { RuntimeEvent } from "./events";
import type { Checkpoint } from "./state";

export interface SubmittedTransaction extends EthCall {
  hash: Hex;
  nonce: number;
  /** 0 is legacy, 1 is EIP-2930 and 2 is EIP-1559. */
  type: 0 | 1 | 2;
  maxPriorityFeePerGas?: bigint;
  accessList?: readonly { address: Hex; storageKeys: readonly Hex[] }[];
  /** Absent for an unlocked account, whose transactions the chain takes unsigned. */
  signature?: { r: Hex; s: Hex; yParity: number };
}

export interface MinedTransaction {
  transaction: SubmittedTransaction;
  result: EthResult;
  blockNumber: number;
  /** Where to rewind the state to, to run it again. */
  checkpoint: Checkpoint;
  events: readonly RuntimeEvent[];
  /** The agent requests that it made. */
  requestIds: readonly bigint[];
}

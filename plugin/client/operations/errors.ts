import { TheseusError } from "../../protocol/errors";
import type { Hex } from "../../protocol/types";

/** No agent on this chain goes by that id, name or directory. */
export class AgentNotFoundError extends TheseusError {}

/** No contract on this chain goes by that name or address. */
export class ContractNotFoundError extends TheseusError {}

/** The signer has too little for what was asked. Nothing was sent. */
export class InsufficientFundsError extends TheseusError {}

/** The signer may not do that to this agent. Nothing was sent. */
export class NotAgentOwnerError extends TheseusError {}

/** The chain gives an agent other native tools than its payload names. */
export class AllowlistMismatchError extends TheseusError {}

/** A contract call reverted in its rehearsal, was refused by the node, or failed in its block. */
export class TransactionFailedError extends TheseusError {}

/** A transaction may have left, and has not been seen in a block. */
export class TransactionPendingError extends TheseusError {
  constructor(from: Hex, nonce: number) {
    super(`The transaction of ${from} with nonce ${nonce} has not been seen in a block, and may yet be included.`);
  }
}

/** A consumer's method succeeded without asking any agent. */
export class NothingRequestedError extends TheseusError {}

/** A run had not ended when the wait for it did. */
export class RunTimeoutError extends TheseusError {}

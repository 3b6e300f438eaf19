import { TheseusError } from "../../protocol/errors";
import { toHex } from "../bytes";
import { revertReasonOf } from "../call-tracer";
import type { PalletError } from "../ledger/pallet-error";
import type { Outcome } from "../revive/types";

export const EXECUTION_REVERTED = 3;
export const SERVER_ERROR = -32000;
export const INVALID_REQUEST = -32600;
export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;

/** A JSON-RPC error, with the codes that pallet-revive's eth-rpc uses. */
export class RpcError extends TheseusError {
  declare readonly data?: unknown;

  constructor(
    readonly code: number,
    message: string,
    data?: unknown,
  ) {
    super(message);
    if (data !== undefined) this.data = data;
  }
}

/** Returns the output of an execution, or throws its failure. */
export function outputOf(outcome: Outcome): Uint8Array {
  if (outcome.status === "success") return outcome.data;
  if (outcome.status === "halt") {
    throw new RpcError(SERVER_ERROR, `failed to run contract: ${outcome.error}: ${outcome.detail}`);
  }
  const data = toHex(outcome.data);
  const reason = revertReasonOf(data);
  throw new RpcError(EXECUTION_REVERTED, `execution reverted${reason === undefined ? "" : `: ${reason}`}`, data);
}

export function fromPalletError({ error, detail }: PalletError): RpcError {
  return new RpcError(SERVER_ERROR, `${detail} (${error})`);
}

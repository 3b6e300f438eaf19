import { TheseusError } from "../../protocol/errors";
import type { PalletError } from "../ledger/pallet-error";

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

export function fromPalletError({ error, detail }: PalletError): RpcError {
  return new RpcError(SERVER_ERROR, `${detail} (${error})`);
}

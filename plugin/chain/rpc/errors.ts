import { TheseusError } from "../../protocol/errors";
import { SERVER_ERROR } from "../../protocol/rpc-codes";
import type { PalletError } from "../ledger/pallet-error";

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

import { EventEmitter } from "node:events";

import { quote } from "../../protocol/terminal-text";
import type { EmbeddedChain } from "../chain";
import { PalletError } from "../ledger/pallet-error";
import { developmentMethods } from "./development";
import { fromPalletError, INVALID_PARAMS, METHOD_NOT_FOUND, RpcError } from "./errors";
import { blockMethods } from "./eth-blocks";
import { logMethods } from "./eth-logs";
import { sendMethods } from "./eth-send";
import { stateMethods } from "./eth-state";

const METHODS = new Map(
  Object.entries({ ...blockMethods, ...stateMethods, ...sendMethods, ...logMethods, ...developmentMethods }),
);

/** The embedded chain's Ethereum RPC, as an EIP-1193 provider. */
export class EmbeddedProvider extends EventEmitter {
  constructor(private readonly chain: EmbeddedChain) {
    super();
  }

  async request({ method, params = [] }: { method: string; params?: readonly unknown[] | object }): Promise<unknown> {
    const handle = METHODS.get(method);
    if (handle === undefined) throw new RpcError(METHOD_NOT_FOUND, `Method ${quote(method)} is not supported.`);
    if (!Array.isArray(params)) throw new RpcError(INVALID_PARAMS, `The params of ${method} must be an array.`);
    try {
      return await handle(this.chain, params);
    } catch (error) {
      throw error instanceof PalletError ? fromPalletError(error) : error;
    }
  }
}

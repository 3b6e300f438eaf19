import { EventEmitter } from "node:events";

import { INVALID_PARAMS, METHOD_NOT_FOUND } from "../../protocol/rpc-codes";
import { quote } from "../../protocol/terminal-text";
import type { EmbeddedChain } from "../chain";
import { PalletError } from "../ledger/pallet-error";
import { debugMethods } from "./debug";
import { developmentMethods } from "./development";
import { fromPalletError, RpcError } from "./errors";
import { blockMethods } from "./eth-blocks";
import { filterMethods } from "./eth-filters";
import { logMethods } from "./eth-logs";
import { sendMethods } from "./eth-send";
import { signMethods } from "./eth-sign";
import { stateMethods } from "./eth-state";
import type { Methods } from "./method";
import { miningMethods } from "./mining";
import { Subscriptions } from "./subscriptions";

export const METHODS: Methods = {
  ...blockMethods,
  ...stateMethods,
  ...sendMethods,
  ...signMethods,
  ...logMethods,
  ...filterMethods,
  ...debugMethods,
  ...miningMethods,
  ...developmentMethods,
};

/**
 * The embedded chain's Ethereum RPC, as an EIP-1193 provider. Its subscriptions arrive as "message" events:
 * `{ type: "eth_subscription", data: { subscription, result } }`.
 */
export class EmbeddedProvider extends EventEmitter {
  private readonly subscriptions = new Subscriptions((data) =>
    this.emit("message", { type: "eth_subscription", data }),
  );
  private readonly methods = new Map(Object.entries({ ...METHODS, ...this.subscriptions.methods }));

  constructor(private readonly chain: EmbeddedChain) {
    super();
  }

  /** Ends its subscriptions, after which the chain holds no reference to it. */
  dispose(): void {
    this.subscriptions.clear();
  }

  async request({ method, params = [] }: { method: string; params?: readonly unknown[] | object }): Promise<unknown> {
    const handle = this.methods.get(method);
    if (handle === undefined) throw new RpcError(METHOD_NOT_FOUND, `Method ${quote(method)} is not supported.`);
    if (!Array.isArray(params)) throw new RpcError(INVALID_PARAMS, `The params of ${method} must be an array.`);
    try {
      return await handle(this.chain, params);
    } catch (error) {
      throw error instanceof PalletError ? fromPalletError(error) : error;
    }
  }
}

import { METHOD_NOT_FOUND } from "../../../protocol/rpc-codes";
import { quote } from "../../../protocol/terminal-text";
import { RpcError } from "../errors";
import type { Method } from "../method";
import type { Push, RpcRequest } from "../server/json-rpc";
import { authorMethods } from "./methods/author";
import { chainMethods } from "./methods/chain";
import { chainHeadMethods } from "./methods/chain-head";
import { stateMethods } from "./methods/state";
import { systemMethods } from "./methods/system";
import { type Caller, Subscriptions } from "./subscriptions";
import type { SubstrateChain } from "./substrate-chain";

const METHODS: Map<string, Method<Caller>> = new Map(
  Object.entries({
    ...systemMethods,
    ...chainMethods,
    ...stateMethods,
    ...authorMethods,
    ...chainHeadMethods,
    rpc_methods: () => ({ methods: [...METHODS.keys()].sort() }),
  }),
);

/** One client's Substrate RPC. */
export class SubstrateSession {
  private readonly subscriptions: Subscriptions;

  constructor(
    private readonly chain: SubstrateChain,
    push?: Push,
  ) {
    this.subscriptions = new Subscriptions(push);
  }

  request({ method, params, afterReply }: RpcRequest): unknown {
    const handle = METHODS.get(method);
    if (handle === undefined) throw new RpcError(METHOD_NOT_FOUND, `Method not found: ${quote(method)}`);
    return handle({ chain: this.chain, subscriptions: this.subscriptions, afterReply }, params);
  }

  close(): void {
    this.subscriptions.endAll();
  }
}

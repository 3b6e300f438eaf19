import type { EmbeddedChain } from "../chain";
import { RpcError as ServedError } from "../chain/rpc/errors";
import { SubstrateSession } from "../chain/rpc/substrate/session";
import { SubstrateChain } from "../chain/rpc/substrate/substrate-chain";
import { RpcError } from "../client/substrate/errors";
import { RpcSubstrate } from "../client/substrate/substrate";
import type { RpcRequest, Substrate } from "../client/substrate/types";
import { DEV_KEYS } from "./keys";

const POLL_INTERVAL = 10;

/** The embedded chain's Substrate side, with no socket between. It signs as `//Alice`, the embedded deployer. */
export function substrateOf(chain: EmbeddedChain): Substrate {
  const session = new SubstrateSession(new SubstrateChain(chain, { onFault: console.error }));

  const request: RpcRequest = async (method, params) => {
    try {
      return (await session.request({ method, params, afterReply: queueMicrotask })) ?? null;
    } catch (error) {
      throw error instanceof ServedError ? new RpcError(method, error) : error;
    }
  };
  return new RpcSubstrate(request, POLL_INTERVAL, DEV_KEYS[0]);
}

import { type Abi, http } from "viem";

import { bindActions, type TheseusActions } from "./client";
import { InvalidArgumentError } from "./errors";
import type { Eip1193Provider } from "./provider/provider";
import { ConnectionError, MissingKeyError, RpcError } from "./substrate/errors";
import { createRpcSocket, type OpenSocket } from "./substrate/socket";
import type { GetKey } from "./substrate/substrate";
import type { RpcRequest, Substrate } from "./substrate/types";
import { isHttpUrl, isWebSocketUrl, pollIntervalFor } from "./substrate/urls";

export interface TheseusClientOptions {
  /** The node's Substrate RPC: `ws://…` or `wss://…`. */
  substrateUrl: string;
  /** Its eth-rpc, if it has one. That finds an Ethereum transaction at once, and not by a search of recent blocks. */
  ethereumUrl?: string;
  /** A secret URI: a phrase or a seed, with an optional path. Only signing needs it, so keep it out of a web page. */
  substrateKey?: string;
  /** Its custom errors are used to decode a revert. */
  abi?: Abi;
  /** Default: `console.warn`. */
  onWarning?(message: string): void;
}

export interface TheseusClient extends TheseusActions {
  /** Ethereum RPC served over Substrate RPC and signed by `substrateKey`, for viem's `custom` transport. */
  provider: Eip1193Provider;
  /** Any pallet's storage, calls and events, by name. */
  substrate: Substrate;
  /** Closes the socket. An idle one does not keep Node running, and the next use opens it again. */
  close(): void;
}

export function createClient(options: TheseusClientOptions, openSocket: OpenSocket): TheseusClient {
  const { substrateUrl, ethereumUrl, substrateKey, abi = [], onWarning = console.warn } = options;
  if (!isWebSocketUrl(substrateUrl)) throw new InvalidArgumentError("substrateUrl must be a ws:// or wss:// URL.");
  if (ethereumUrl !== undefined && !isHttpUrl(ethereumUrl)) {
    throw new InvalidArgumentError("ethereumUrl must be an http:// or https:// URL.");
  }
  const { RpcSubstrate } = require("./substrate/substrate") as typeof import("./substrate/substrate");
  const { LiveBackend } = require("./live/backend") as typeof import("./live/backend");
  const { createSubstrateProvider } = require("./provider/provider") as typeof import("./provider/provider");

  const getKey: GetKey = () => {
    if (substrateKey === undefined) throw new MissingKeyError("To sign, pass substrateKey to createTheseusClient.");
    return { secretUri: substrateKey, source: "substrateKey" };
  };
  const socket = createRpcSocket(substrateUrl, openSocket);
  const substrate = new RpcSubstrate(socket.request, pollIntervalFor(substrateUrl), getKey);
  const actions = bindActions({
    backend: new LiveBackend(substrate, ethereumUrl === undefined ? undefined : overHttp(ethereumUrl)),
    getSubstrate: () => substrate,
    isSimulated: false,
    getErrorAbi: async () => abi,
    warn: onWarning,
  });
  const provider = createSubstrateProvider(substrate, () => (substrateKey === undefined ? [] : [substrate]));
  return { ...actions, provider, substrate, close: socket.close };
}

/** viem's errors quote the whole URL, whose path may hold an API key, so none of them is passed on. */
function overHttp(url: string): RpcRequest {
  const { request } = http(url, { retryCount: 0 })({});
  return (method, params) =>
    request({ method, params }).catch((error) => {
      if (typeof error.code === "number") throw new RpcError(method, { code: error.code, message: error.details });
      throw new ConnectionError(`No Ethereum RPC answers at ${new URL(url).origin}.`, true);
    });
}

import { z } from "zod";

import { ATTACH, CONTROL_PREFIX } from "../../../protocol/peer";
import { METHOD_NOT_FOUND } from "../../../protocol/rpc-codes";
import { CALL_IN_NEXT_BLOCK, NODE_INFO, type NodeInfo, type Simulation } from "../../../protocol/simulation";
import { quote } from "../../../protocol/terminal-text";
import { toHex } from "../../bytes";
import { RpcError } from "../errors";
import { method, type Method } from "../method";
import { bytes } from "../params";
import { EmbeddedProvider } from "../provider";
import { SubstrateSession } from "../substrate/session";
import type { SubstrateChain } from "../substrate/substrate-chain";
import type { Push, RpcRequest, Session } from "./json-rpc";
import { findMethod } from "./node-simulation";
import type { Line, Peers } from "./peers";
import type { RunFinisher } from "./run-finisher";

const DEVELOPMENT_METHOD = /^(theseus|evm|hardhat)_/;
/** hardhat-network-helpers asks for this before it uses any development method. */
const CLIENT_VERSION_METHOD = "web3_clientVersion";

const callInNextBlock: Method<SubstrateChain> = method([z.string(), bytes], (chain, name, args) =>
  toHex(chain.callApi("pending", name, args)),
);

/** What all connections share. */
export interface Services {
  substrate: SubstrateChain;
  simulation: Simulation;
  finisher: RunFinisher;
  peers: Peers;
  hideDevelopment: boolean;
  info(): NodeInfo;
}

/** One client of either port. Both serve the development methods, so a test needs only one of them. */
export class NodeSession implements Session {
  private line: Line;
  private readonly substrate?: SubstrateSession;
  private provider?: EmbeddedProvider;
  private isTest = false;

  constructor(
    private readonly services: Services,
    side: "ethereum" | "substrate",
    private readonly push?: Push,
  ) {
    this.line = services.peers.open(push);
    if (side === "substrate") this.substrate = new SubstrateSession(services.substrate, push);
  }

  request(request: RpcRequest): unknown {
    const { method } = request;
    if (DEVELOPMENT_METHOD.test(method)) return this.serveDevelopment(request);
    if (this.substrate === undefined) return this.serveEthereum(request);
    if (method === CLIENT_VERSION_METHOD) return this.serveDevelopment(request);
    return this.substrate.request(request);
  }

  settle(...args: Parameters<Session["settle"]>): void {
    this.line.peer.settle(...args);
  }

  close(): void {
    this.line.close();
    this.substrate?.close();
    this.provider?.dispose();
    if (!this.isTest) return;
    this.services.finisher.tests--;
    this.services.finisher.postpone();
  }

  private serveDevelopment(request: RpcRequest): unknown {
    const { substrate, simulation, finisher, peers, hideDevelopment, info } = this.services;
    const { id, method, params } = request;
    if (hideDevelopment) throw notFound(method);
    if (method === NODE_INFO) return info();
    if (method === CALL_IN_NEXT_BLOCK) return callInNextBlock(substrate, params);
    const builtIn = this.line.peer.builtIn(method);
    if (builtIn !== undefined) return this.line.serve(id, builtIn, params);

    const isControl = method.startsWith(CONTROL_PREFIX);
    if (isControl && this.push !== undefined && !this.isTest) {
      this.isTest = true;
      finisher.tests++;
    }
    finisher.postpone();
    if (!isControl) return this.serveEthereum(request);
    if (method === ATTACH && this.push !== undefined) {
      const named = peers.attach(this.push, params);
      this.line.close();
      this.line = named;
      return true;
    }
    const control = findMethod(simulation, method.slice(CONTROL_PREFIX.length));
    if (control === undefined) throw notFound(method);
    return this.line.serve(id, control, params);
  }

  private serveEthereum({ method, params }: RpcRequest): unknown {
    if (method === "eth_subscribe" && this.push === undefined) {
      throw new RpcError(METHOD_NOT_FOUND, "eth_subscribe needs a WebSocket.");
    }
    this.provider ??= new EmbeddedProvider(this.services.substrate.embedded).on("message", ({ type, data }) =>
      this.push?.({ jsonrpc: "2.0", method: type, params: data }),
    );
    return this.provider.request({ method, params });
  }
}

function notFound(method: string): RpcError {
  return new RpcError(METHOD_NOT_FOUND, `Method ${quote(method)} is not supported.`);
}

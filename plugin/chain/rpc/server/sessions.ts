import { Peer, CONTROL_PREFIX, PeerError } from "../../../protocol/peer";
import type { Ending, NodeInfo, Simulation } from "../../../protocol/simulation";
import { quote } from "../../../protocol/terminal-text";
import { METHOD_NOT_FOUND, RpcError } from "../errors";
import { EmbeddedProvider } from "../provider";
import { SubstrateSession } from "../substrate/session";
import type { SubstrateChain } from "../substrate/substrate-chain";
import type { Push, RpcRequest, Session } from "./json-rpc";
import { findMethod } from "./node-simulation";
import type { RunFinisher } from "./run-finisher";

const DEVELOPMENT_METHOD = /^(theseus|evm|hardhat)_/;
/** hardhat-network-helpers asks for this before it uses any development method. */
const CLIENT_VERSION_METHOD = "web3_clientVersion";

const ORPHANED: Ending = { kind: "fail", reason: "The process that set this agent's responder has disconnected." };

/** What all connections share. */
export interface Services {
  substrate: SubstrateChain;
  simulation: Simulation;
  finisher: RunFinisher;
  hideDevelopment: boolean;
  info(): NodeInfo;
}

/** One client of either port. Both serve the development methods, so a test needs only one of them. */
export class NodeSession implements Session {
  private readonly peer: Peer;
  private readonly substrate?: SubstrateSession;
  private provider?: EmbeddedProvider;
  private isTest = false;

  constructor(
    private readonly services: Services,
    side: "ethereum" | "substrate",
    private readonly push?: Push,
  ) {
    this.peer = new Peer({ send: push, orphanedResult: () => ORPHANED });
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
    this.peer.settle(...args);
  }

  close(): void {
    this.peer.close(new PeerError("The client has disconnected."));
    this.substrate?.close();
    this.provider?.dispose();
    if (!this.isTest) return;
    this.services.finisher.tests--;
    this.services.finisher.postpone();
  }

  private serveDevelopment(request: RpcRequest): unknown {
    const { simulation, finisher, hideDevelopment, info } = this.services;
    const { method, params } = request;
    if (hideDevelopment) throw notFound(method);
    if (method === `${CONTROL_PREFIX}nodeInfo`) return info();
    const builtIn = this.peer.builtIn(method);
    if (builtIn !== undefined) return this.peer.serve(builtIn, params);

    const isControl = method.startsWith(CONTROL_PREFIX);
    if (isControl && this.push !== undefined && !this.isTest) {
      this.isTest = true;
      finisher.tests++;
    }
    finisher.postpone();
    if (!isControl) return this.serveEthereum(request);
    const control = findMethod(simulation, method.slice(CONTROL_PREFIX.length));
    if (control === undefined) throw notFound(method);
    return this.peer.serve(control, params);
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

import { CHAIN_ID } from "../../../protocol/chain";
import type { NodeInfo, Step } from "../../../protocol/simulation";
import { printable } from "../../../protocol/terminal-text";
import { type ChainOptions, EmbeddedChain } from "../../chain";
import { SubstrateChain } from "../substrate/substrate-chain";
import { Access } from "./access";
import { logActivity } from "./activity-log";
import { listen, type Listener } from "./listener";
import { NodeSimulation } from "./node-simulation";
import { Peers } from "./peers";
import { RunFinisher } from "./run-finisher";
import { NodeSession, type Services } from "./sessions";

/** How long a block waits for a responder in another process that no caller is waiting for. */
const RESPONDER_GRACE_MS = 200;

export interface NodeOptions {
  /** Default: 127.0.0.1. */
  hostname?: string;
  /** Ethereum RPC's. 0 picks a free one, and without one there is no Ethereum RPC. */
  port?: number;
  substratePort: number;
  /** Seconds between blocks. Without it each transaction gets a block at once. */
  blockTime?: number;
  /** The origins of the web pages that may use the node. */
  allowedOrigins?: readonly string[];
  /** Hides the development methods and the events whose names are ours, as a real node would. */
  strict?: boolean;
  /** Renumbers the metadata's pallets, calls and events. */
  shuffleSeed?: number;
  chain?: ChainOptions;
  /** What an agent with no responder does. Default: it gives a placeholder. */
  unscripted?: Step;
  /** Given a line for each request, answer, callback, refusal and fault. Its text is safe to print. */
  log?: (line: string) => void;
}

export interface RunningNode {
  /** An `http:` URL, whose port takes WebSockets too. Absent when there is no Ethereum RPC. */
  ethUrl?: string;
  /** A `ws:` URL, whose port takes HTTP too. */
  substrateUrl: string;
  chain: EmbeddedChain;
  /** Ends every WebSocket as a failing network would. The node keeps serving. */
  dropSockets(): void;
  close(): Promise<void>;
}

/** Serves a new embedded chain as a Theseus devnet does. */
export async function startNode(options: NodeOptions): Promise<RunningNode> {
  const { hostname = "127.0.0.1", blockTime, strict = false, shuffleSeed, log } = options;
  const access = new Access(hostname, options.allowedOrigins ?? []);
  const onFault = (error: unknown): void =>
    log?.(
      printable(`Internal error: ${error instanceof Error ? error.stack : Object(error).message}`, { multiline: true }),
    );

  const chain = new EmbeddedChain(strict ? { ...options.chain, throwOnTransactionFailures: false } : options.chain);
  const substrate = new SubstrateChain(chain, { shuffleSeed, hideInventedEvents: strict, onFault });
  const finisher = new RunFinisher(chain, onFault);
  chain.miner.responderGraceMs = RESPONDER_GRACE_MS;
  if (options.unscripted !== undefined) chain.runtime.scripts.fallback = options.unscripted;
  if (log !== undefined) logActivity(chain, log);

  if (blockTime !== undefined) {
    chain.miner.isAutomining = false;
    chain.miner.mineEvery(blockTime * 1000);
  }

  const urls = { ethUrl: undefined as string | undefined, substrateUrl: "" };
  const info = (): NodeInfo => ({ simulated: true, chainId: CHAIN_ID, blockTime, ...urls });
  const services: Services = {
    substrate,
    simulation: new NodeSimulation(substrate),
    finisher,
    peers: new Peers(),
    hideDevelopment: strict,
    info,
  };
  const listeners: Listener[] = [];

  async function serve(side: "ethereum" | "substrate", scheme: string, port: number): Promise<string> {
    const openSession: Parameters<typeof listen>[0]["openSession"] = (push) => new NodeSession(services, side, push);
    const listener = await listen({ hostname, port, access, openSession, onRefusal: (line) => log?.(line), onFault });
    listeners.push(listener);
    return `${scheme}://${hostname.includes(":") ? `[${hostname}]` : hostname}:${listener.port}`;
  }

  async function close(): Promise<void> {
    finisher.stop();
    await Promise.all(listeners.map((listener) => listener.close()));
    chain.miner.mineEvery(0);
    // This ends the waits that are still open.
    chain.reset();
  }

  try {
    if (options.port !== undefined) urls.ethUrl = await serve("ethereum", "http", options.port);
    urls.substrateUrl = await serve("substrate", "ws", options.substratePort);
  } catch (error) {
    await close();
    throw error;
  }
  return { ...urls, chain, dropSockets: () => listeners.forEach((listener) => listener.dropSockets()), close };
}

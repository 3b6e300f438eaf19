import type {
  BridgeResult,
  BridgeRole,
  BridgeSend,
  BridgeToolName,
  InboundMessage,
  InboundOutcome,
} from "../../protocol/bridge";
import type { Address, Hex } from "../../protocol/types";
import type { Cell, List, Table } from "../ledger/state";
import type { TheseusEnvironment } from "./environment";

/** The bridge's records. Theseus has not published its message format, so every payload stays opaque. */
export class Bridge {
  readonly roles: Table<BridgeRole, Address>;
  /** By payload. */
  readonly stagedOutcomes: Table<Hex, InboundOutcome>;
  /** By query id. */
  readonly queryResults: Table<bigint, Hex>;
  /** Whether agents' `bridge.*` tools work. */
  readonly isWired: Cell<boolean>;
  /** The interchain accounts that agents have deployed. */
  readonly icas: Table<Address, true>;
  private readonly toolResults: Table<BridgeToolName, readonly BridgeResult[]>;
  private readonly queryCount: Cell<bigint>;
  private readonly sent: List<BridgeSend>;
  private readonly received: List<InboundMessage>;

  constructor(private readonly env: TheseusEnvironment) {
    this.roles = env.state.table();
    this.stagedOutcomes = env.state.table();
    this.queryResults = env.state.table();
    this.isWired = env.state.cell(false);
    this.icas = env.state.table();
    this.toolResults = env.state.table();
    this.queryCount = env.state.cell(0n);
    this.sent = env.state.list();
    this.received = env.state.list();
  }

  stageToolResult(tool: BridgeToolName, result: BridgeResult): void {
    this.toolResults.set(tool, [...(this.toolResults.get(tool) ?? []), result]);
  }

  nextToolResult(tool: BridgeToolName): BridgeResult | undefined {
    return this.toolResults.get(tool)?.[0];
  }

  dropToolResult(tool: BridgeToolName): void {
    this.toolResults.set(tool, this.toolResults.get(tool)?.slice(1));
  }

  takeQueryId(): bigint {
    const id = this.queryCount.get();
    this.queryCount.set(id + 1n);
    return id;
  }

  recordSend(send: Omit<BridgeSend, "blockNumber">): void {
    this.sent.push({ ...send, blockNumber: BigInt(this.env.blocks.number()) });
  }

  recordInbound(message: Omit<InboundMessage, "blockNumber">): void {
    this.received.push({ ...message, blockNumber: BigInt(this.env.blocks.number()) });
  }

  /** Copies, oldest first. */
  sends(): BridgeSend[] {
    return structuredClone(this.sent.slice(0));
  }

  /** Copies, oldest first. */
  inboundMessages(): InboundMessage[] {
    return structuredClone(this.received.slice(0));
  }
}

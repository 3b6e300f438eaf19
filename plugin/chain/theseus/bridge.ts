import type { BridgeRole, BridgeSend, InboundMessage, InboundOutcome } from "../../protocol/bridge";
import type { Address, Hex } from "../../protocol/types";
import type { List, Table } from "../ledger/state";
import type { TheseusEnvironment } from "./environment";

/** The bridge's records. Theseus has not published its message format, so every payload stays opaque. */
export class Bridge {
  readonly roles: Table<BridgeRole, Address>;
  /** By payload. */
  readonly stagedOutcomes: Table<Hex, InboundOutcome>;
  /** By query id. */
  readonly queryResults: Table<bigint, Hex>;
  private readonly sent: List<BridgeSend>;
  private readonly received: List<InboundMessage>;

  constructor(private readonly env: TheseusEnvironment) {
    this.roles = env.state.table();
    this.stagedOutcomes = env.state.table();
    this.queryResults = env.state.table();
    this.sent = env.state.list();
    this.received = env.state.list();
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

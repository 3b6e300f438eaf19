import type { Address, Hex } from "./types";

/** The contracts that may write through TheToken, Bridge and ForeignAsset, each under Theseus's name for it. */
export const BRIDGE_ROLES = { oft: "TheOFT", oapp: "TheseusOApp", router: "ForeignAssetRouter" } as const;

export type BridgeRole = keyof typeof BRIDGE_ROLES;

/** A message that left for another chain. */
export interface BridgeSend {
  dstEid: number;
  sender: Address;
  guid: Hex;
  blockNumber: bigint;
}

/** A message that the OApp handed to `receiveXCMessage`. */
export interface InboundMessage {
  srcEid: number;
  sender: Hex;
  nonce: bigint;
  guid: Hex;
  message: Hex;
  blockNumber: bigint;
}

/** What the runtime makes of an inbound payload: a composed message, or a refusal with this reason. */
export type InboundOutcome = { composeTo: Address; composeMsg: Hex } | { revert: string };

/** A simulated chain's controls over its bridge. All hex is in lower case. */
export interface BridgeSimulation {
  appoint(role: BridgeRole, holder: Address): Promise<void>;
  stageInboundMessage(message: Hex, outcome: InboundOutcome): Promise<void>;
  stageQueryResult(queryId: bigint, result: Hex): Promise<void>;
  /** Oldest first. */
  getInboundMessages(): Promise<InboundMessage[]>;
  /** Oldest first. */
  getBridgeSends(): Promise<BridgeSend[]>;
}

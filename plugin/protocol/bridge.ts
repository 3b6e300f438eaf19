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
  /** Set when an agent sent it: the tool, and the arguments that it was given. */
  tool?: BridgeToolName;
  args?: unknown;
}

/** The native tools that send a message. */
export const BRIDGE_TOOL_NAMES = [
  "bridge.query",
  "bridge.send_token",
  "bridge.send_the",
  "bridge.send_message",
  "bridge.deploy_ica",
] as const;

export type BridgeToolName = (typeof BRIDGE_TOOL_NAMES)[number];

/** What comes back from another chain: a query's result or a receipt, or else why the message failed. */
export type BridgeResult = { result: Hex } | { error: string };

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
  wireBridge(): Promise<void>;
  /** Each serves one call of the tool, in the order in which they were staged. */
  stageBridgeResult(tool: BridgeToolName, result: BridgeResult): Promise<void>;
  /** Oldest first. */
  getInboundMessages(): Promise<InboundMessage[]>;
  /** Oldest first. */
  getBridgeSends(): Promise<BridgeSend[]>;
}

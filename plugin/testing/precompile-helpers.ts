import { InvalidArgumentError } from "../client/errors";
import type { BridgeHandle, ForeignAssetHandle, TheTokenHandle, Wallet } from "../client/precompiles";
import { getBridge, getForeignAsset, getTheToken } from "../client/precompiles";
import { BRIDGE_ROLES, type BridgeRole, type BridgeSend, type InboundMessage } from "../protocol/bridge";
import { BRIDGE_TOOL_NAMES, type BridgeResult, type BridgeToolName, type InboundOutcome } from "../protocol/bridge";
import { encodeHex, toBytes } from "../protocol/hex";
import { quote } from "../protocol/terminal-text";
import type { Hex } from "../protocol/types";
import { type AccountLike, addressOf, impersonate, type ImpersonateOptions, type ViemClients } from "./accounts";
import { type Connection, simulationFor } from "./connection";

type Bytes = Hex | Uint8Array;

/** What `receiveXCMessage` does with a payload: returns a composed message, or reverts with this reason. */
export type StagedOutcome = { composeTo: AccountLike; composeMsg: Bytes } | { revert: string };

/** The part of `hre.theseus` that serves TheToken, ForeignAsset and Bridge. */
export interface PrecompileHelpers {
  /** TheToken as a viem contract, which writes as `wallet`: by default the first account. Only the OFT may write. */
  getTheToken(wallet?: Wallet): Promise<TheTokenHandle>;

  /** ForeignAsset as a viem contract, which writes as `wallet`. Only the router may write. */
  getForeignAsset(wallet?: Wallet): Promise<ForeignAssetHandle>;

  /** Bridge as a viem contract, which writes as `wallet`. Only the OApp may write. */
  getBridge(wallet?: Wallet): Promise<BridgeHandle>;

  /**
   * Makes accounts the OFT, the OApp or the router, in place of any before them. Simulated chains only.
   *
   * @example
   * await hre.theseus.appoint({ oft: myOft, router: wallet });
   */
  appoint(holders: Partial<Record<BridgeRole, AccountLike>>): Promise<void>;

  /** Sets what `receiveXCMessage` does whenever it is given this payload. Simulated chains only. */
  stageInboundMessage(message: Bytes, outcome: StagedOutcome): Promise<void>;

  /** Sets what `getXCQueryResult` finds for this query. Simulated chains only. */
  stageQueryResult(queryId: bigint, result: Bytes): Promise<void>;

  /** Lets agents' `bridge.*` tools work. Until then they say "bridge not available". Simulated chains only. */
  wireBridge(): Promise<void>;

  /**
   * Sets what the other chain replies to one call of a `bridge.*` tool, after any staged before. Simulated chains only.
   *
   * @example
   * await hre.theseus.stageBridgeResult("bridge.send_the", { error: "no route" });
   */
  stageBridgeResult(tool: BridgeToolName, reply: { result: Bytes } | { error: string }): Promise<void>;

  /** The messages that `receiveXCMessage` took, oldest first. Simulated chains only. */
  getInboundMessages(): Promise<InboundMessage[]>;

  /** The messages sent to other chains, oldest first. Simulated chains only. */
  getBridgeSends(): Promise<BridgeSend[]>;

  /**
   * Gives a wallet that sends as any account, such as an agent or a contract. Simulated chains only.
   *
   * @example
   * const { account } = await hre.theseus.impersonate(judge);
   * await feed.write.report([42n], { account });
   */
  impersonate(account: AccountLike, options?: ImpersonateOptions): Promise<Wallet>;
}

export function createPrecompileHelpers(connection: Connection, viem: ViemClients): PrecompileHelpers {
  const clientsWith = async (wallet: Wallet | undefined) => ({
    public: await viem.getPublicClient(),
    wallet: wallet ?? (await viem.getWalletClients())[0],
  });

  return {
    getTheToken: async (wallet) => getTheToken(await clientsWith(wallet)),
    getForeignAsset: async (wallet) => getForeignAsset(await clientsWith(wallet)),
    getBridge: async (wallet) => getBridge(await clientsWith(wallet)),
    async appoint(holders) {
      const simulation = simulationFor(connection, "appoint");
      // Read first, so that a bad entry appoints nobody.
      const appointments = Object.entries(holders).map(
        ([role, holder]) => [readRole(role), addressOf(holder)] as const,
      );
      for (const [role, holder] of appointments) await simulation.appoint(role, holder);
    },
    stageInboundMessage: async (message, outcome) =>
      simulationFor(connection, "stageInboundMessage").stageInboundMessage(
        readBytes(message, "message"),
        readOutcome(outcome),
      ),
    stageQueryResult: async (queryId, result) =>
      simulationFor(connection, "stageQueryResult").stageQueryResult(readQueryId(queryId), readBytes(result, "result")),
    wireBridge: async () => simulationFor(connection, "wireBridge").wireBridge(),
    stageBridgeResult: async (tool, reply) =>
      simulationFor(connection, "stageBridgeResult").stageBridgeResult(readBridgeTool(tool), readBridgeResult(reply)),
    getInboundMessages: async () => simulationFor(connection, "getInboundMessages").getInboundMessages(),
    getBridgeSends: async () => simulationFor(connection, "getBridgeSends").getBridgeSends(),
    impersonate: (account, options) => impersonate(connection, viem, account, options),
  };
}

function readRole(role: string): BridgeRole {
  if (Object.hasOwn(BRIDGE_ROLES, role)) return role as BridgeRole;
  throw new InvalidArgumentError(`There is no role ${quote(role)}. Use ${Object.keys(BRIDGE_ROLES).join(", ")}.`);
}

function readBytes(bytes: Bytes, label: string): Hex {
  return encodeHex(toBytes(bytes, label));
}

function readQueryId(queryId: bigint): bigint {
  if (typeof queryId === "bigint" && BigInt.asUintN(64, queryId) === queryId) return queryId;
  throw new InvalidArgumentError(`A query id is a bigint that fits a uint64, such as 1n, not ${quote(queryId)}.`);
}

function readBridgeTool(tool: BridgeToolName): BridgeToolName {
  if (BRIDGE_TOOL_NAMES.includes(tool)) return tool;
  throw new InvalidArgumentError(`${quote(tool)} sends no message. Use ${BRIDGE_TOOL_NAMES.join(", ")}.`);
}

function readBridgeResult(reply: object): BridgeResult {
  const { result, error } = Object(reply);
  if (typeof error === "string" && result === undefined) return { error };
  if (error === undefined && result !== undefined) return { result: readBytes(result, "result") };
  throw new InvalidArgumentError('A staged reply is either { result: "0x…" } or { error: "reason" }.');
}

function readOutcome(outcome: StagedOutcome): InboundOutcome {
  const { revert, composeTo, composeMsg } = Object(outcome);
  if (typeof revert === "string" && composeTo === undefined) return { revert };
  if (revert === undefined && composeTo !== undefined) {
    return { composeTo: addressOf(composeTo), composeMsg: readBytes(composeMsg, "composeMsg") };
  }
  throw new InvalidArgumentError('A staged outcome is either { composeTo, composeMsg } or { revert: "reason" }.');
}

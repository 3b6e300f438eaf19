// What hardhat-theseus/client exports in Node and in a browser alike.

export { type AgentDefinition, defineAgent, type InlineAgent } from "../agents/definition";
export { encodeAgent } from "../agents/encode";
export * from "../protocol/abis";
export { accountIdToAddress, accountIdToSs58, addressToAccountId, ss58ToAccountId } from "../protocol/account-id";
export * from "../protocol/addresses";
export { deriveAgentId } from "../protocol/agent-id";
// Named for its unit, since the helpers read a bigint as planck.
export { formatThe, formatWei, parseAmount as parseWei } from "../protocol/amounts";
export { ASSUMPTIONS, type Assumptions } from "../protocol/assumptions";
export type { AgentInfo } from "../protocol/backend";
export type { BridgeSend, InboundMessage } from "../protocol/bridge";
export { CHAIN_ID, PLANCK_PER_THE } from "../protocol/chain";
export type { AgentMode } from "../protocol/compiled-agent";
export { TheseusError } from "../protocol/errors";
export type { AgentRequest, CallbackCost, CallbackLog, ObservedAttempt, RequestStatus } from "../protocol/requests";
export { decodeAgentInput, decodeAgentOutput, encodeAgentInput } from "../protocol/structured-value";
export { type ToolCall, ToolError } from "../protocol/tool-calls";
export type { CallbackResult } from "./callback-result";
export type { CallbackEvent, CallbackEventQuery, CallbackEventWatch } from "./callback-events";
export type { TheseusActions } from "./client";
export type { TheseusClient, TheseusClientOptions } from "./create-client";
export * from "./errors";
export type { TransactionLike, WaitOptions } from "./get-requests";
export * from "./precompiles";
export { AgentConflictError, type RegisteredAgent, type RegisterOptions } from "./register-agent";
export {
  BlockUnavailableError,
  ConnectionError,
  ExtrinsicFailedError,
  ExtrinsicPendingError,
  ExtrinsicRejectedError,
  InvalidKeyError,
  MissingKeyError,
  RpcError,
  UnexpectedChainError,
  WrongChainError,
} from "./substrate/errors";
export type * from "./substrate/types";
export { theseus } from "./viem-chain";
export type { FollowOptions } from "./wait-for-callback";

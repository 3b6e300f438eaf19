import type { Abi, ContractEventName } from "viem";

import type { AgentDefinition, InlineAgent } from "../agents/definition";
import { parseAccountId } from "../protocol/account-id";
import type { AgentInfo } from "../protocol/backend";
import type { AgentRequest } from "../protocol/requests";
import {
  type CallbackEvent,
  type CallbackEventQuery,
  type CallbackEventWatch,
  getCallbackEvents,
  watchCallbackEvents,
} from "./callback-events";
import type { CallbackResult } from "./callback-result";
import type { ClientContext } from "./context";
import { getRequest, getRequests, type TransactionLike, type WaitOptions } from "./get-requests";
import { assertOptions } from "./options";
import { registerAgent, type RegisteredAgent, type RegisterOptions } from "./register-agent";
import { followCallbacks, type FollowOptions, waitForCallback, waitForCallbacks } from "./wait-for-callback";

/** What works on every Theseus chain, real or simulated. */
export interface TheseusActions {
  /** Registers an agent. Registering an identical one again returns it and pays nothing. */
  registerAgent(agent: InlineAgent | AgentDefinition, options?: RegisterOptions): Promise<RegisteredAgent>;

  /** Reads an agent by its hex id or SS58 address. */
  getAgent(id: string): Promise<AgentInfo | undefined>;

  /** Reads a request, by its id or by the transaction that made it, with its status and the reason for that. */
  getRequest(source: bigint | TransactionLike): Promise<AgentRequest>;

  /** Reads the requests that a transaction made, in order. */
  getRequests(transaction: TransactionLike): Promise<AgentRequest[]>;

  /**
   * Waits for the callback of a transaction's one request, or of a request by its id. It resolves when the callback
   * ran, also with `success: false`. On a simulated chain it mines the blocks that it needs.
   *
   * @example
   * const { text } = await theseus.waitForCallback(oracle.write.ask(["Did it rain?"]));
   *
   * @throws NoRequestError, CallbackRevertedError, CallbackOutOfWeightError, CallbackDepositError,
   * RequestExpiredError or CallbackTimeoutError.
   */
  waitForCallback(source: bigint | TransactionLike, options?: WaitOptions): Promise<CallbackResult>;

  /** As `waitForCallback`, with one result for each request of the transaction, in request order. */
  waitForCallbacks(transaction: TransactionLike, options?: WaitOptions): Promise<CallbackResult[]>;

  /** As `waitForCallbacks`, and then waits for the requests made inside those callbacks, and so on. */
  followCallbacks(transaction: TransactionLike, options?: FollowOptions): Promise<CallbackResult[]>;

  /**
   * Reads the events that callbacks emitted in a range of finalized blocks. `eth_getLogs` does not show them.
   *
   * @example
   * const events = await theseus.getCallbackEvents({ address, abi, eventName: "Answered", fromBlock: 120n });
   */
  getCallbackEvents<const A extends Abi, Name extends ContractEventName<A> | undefined = undefined>(
    query: CallbackEventQuery<A, Name>,
  ): Promise<CallbackEvent<A, Name>[]>;

  /** Calls `onLogs` for each finalized block with such events, in order. Resolves with the function that stops it. */
  watchCallbackEvents<const A extends Abi, Name extends ContractEventName<A> | undefined = undefined>(
    watch: CallbackEventWatch<A, Name>,
  ): Promise<() => void>;
}

export function bindActions(context: ClientContext): TheseusActions {
  return {
    async registerAgent(agent, options = {}) {
      assertOptions("registerAgent", options, ["mode", "endowment", "salt"]);
      return registerAgent(context, agent, options);
    },
    getAgent: async (id) => context.backend.getAgent(parseAccountId(id)),
    getRequest: (source) => getRequest(context, source),
    getRequests: (transaction) => getRequests(context, transaction),
    waitForCallback: (source, options) => waitForCallback(context, source, options),
    waitForCallbacks: (transaction, options) => waitForCallbacks(context, transaction, options),
    followCallbacks: (transaction, options) => followCallbacks(context, transaction, options),
    getCallbackEvents: async (query) => getCallbackEvents(context.getSubstrate(), query),
    watchCallbackEvents: async (watch) => watchCallbackEvents(context.getSubstrate(), watch),
  };
}

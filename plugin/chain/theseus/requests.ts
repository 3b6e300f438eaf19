import { formatWei } from "../../protocol/amounts";
import { AGENTS_PALLET_ACCOUNT } from "../../protocol/assumptions";
import { WEI_PER_PLANCK } from "../../protocol/chain";
import type { AgentRequest, CallbackAttempt, CallbackSpec } from "../../protocol/requests";
import type { AccountId, Address, Hex } from "../../protocol/types";
import { toHex } from "../bytes";
import { PalletError } from "../ledger/pallet-error";
import type { List, Table } from "../ledger/state";
import { Callbacks, type CallbackCall } from "./callbacks";
import { agentsError, emitAgentsEvent, type TheseusEnvironment } from "./environment";
import { releaseValue } from "./held-value";
import type { Run, Runs } from "./runs";

export interface RequestOrder {
  agent: AccountId;
  input: Uint8Array;
  requester: Address;
  /** The account that signed the transaction in which the request was made. */
  asker: AccountId;
  /** Its value is as the contract gave it, in whichever unit the chain reads it. */
  callback?: CallbackSpec;
  ttlBlocks: number;
}

/** The part of a request that never changes. */
export interface Request extends RequestOrder {
  requestId: bigint;
  runIndex: number;
  valuePayer: AccountId;
}

/** Contracts' requests for runs, and the callbacks that they are owed. */
export class Requests {
  private readonly requests: Table<bigint, Request>;
  private readonly ids: List<bigint>;
  private readonly attempts: Table<bigint, CallbackAttempt>;
  /** The callbacks still to be made, each with the attempts that it has left. */
  private readonly owed: Table<bigint, number>;
  private readonly callbacks: Callbacks;

  constructor(
    private readonly env: TheseusEnvironment,
    private readonly runs: Runs,
  ) {
    this.requests = env.state.table();
    this.ids = env.state.list();
    this.attempts = env.state.table();
    this.owed = env.state.table();
    this.callbacks = new Callbacks(env);
    runs.onEnd((run) => this.oweCallback(run));
  }

  get hasCallbacksOwed(): boolean {
    return this.owed.size > 0;
  }

  find(requestId: bigint): Request | undefined {
    return this.requests.get(requestId);
  }

  /** Oldest first. */
  all(): Request[] {
    return this.ids.slice(0).map((id) => this.find(id) as Request);
  }

  /** Runs `work` and also returns the ids of the requests made, and not rolled back, during it. */
  collect<T>(work: () => T): [T, bigint[]] {
    const before = this.ids.length;
    return [work(), this.ids.slice(before)];
  }

  /** The caller rolls the state back if it throws. */
  create(order: RequestOrder): { requestId: bigint; runId: bigint } {
    const assumed = this.env.assumptions.get();
    const { agent, input, requester, asker, ttlBlocks } = order;
    if (assumed.callbackTarget === "requester" && (order.callback?.contract ?? requester) !== requester) {
      throw agentsError("CallbackNotRequester", "A request may name only its own contract for the callback.");
    }

    const lastId = this.ids.at(-1);
    const requestId = lastId === undefined ? BigInt(assumed.firstRequestId) : lastId + 1n;
    const payer = assumed.runPayer === "agent" ? agent : asker;
    const run = this.runs.queue({ agent, input, trigger: "ContractRequest", payer, ttlBlocks, requestId });
    const unit = assumed.callbackValueUnit === "planck" ? WEI_PER_PLANCK : 1n;
    const callback = order.callback && { ...order.callback, value: order.callback.value * unit };
    const valuePayer = assumed.callbackValuePayer === "agent" ? agent : this.env.revive.toAccountId(requester);
    if (callback !== undefined && callback.value > 0n) this.holdValue(valuePayer, callback.value);

    this.requests.set(requestId, { ...order, callback, requestId, runIndex: run.index, valuePayer });
    this.ids.push(requestId);
    emitAgentsEvent(this.env, "RequestQueued", { request_id: requestId, run_id: { agent, seq: run.seq }, requester });
    return { requestId, runId: run.runId };
  }

  /** Makes the callbacks that are owed, oldest first, in the block being built. */
  callBack(): CallbackAttempt[] {
    const owed = [...this.owed.entries()].sort(([first], [second]) => Number(first - second));
    return owed.map(([requestId, attemptsLeft]) => {
      const request = this.find(requestId) as Request;
      const { result } = this.runs.get(request.runIndex);
      const call = this.callOf(request, result ?? { success: false, output: "0x" });
      const [outcome, requestIds] = this.collect(() => this.callbacks.make(call));
      const attempt = { ...outcome, requestIds };
      const failed = attempt.failure !== undefined;
      const willRetry = failed && attemptsLeft > 1;
      this.attempts.set(requestId, attempt);
      this.owed.set(requestId, willRetry ? attemptsLeft - 1 : undefined);
      if (failed && !willRetry) this.returnValue(request);
      emitAgentsEvent(this.env, failed ? "CallbackFailed" : "CallbackDelivered", { request_id: requestId });
      return attempt;
    });
  }

  /** Runs a request's callback under the largest limits and keeps nothing. */
  tryCallback(request: Request, result: { success: boolean; output: Hex }): CallbackAttempt {
    return { ...this.callbacks.tryUnlimited(this.callOf(request, result)), requestIds: [] };
  }

  /** The next block in which the request changes without outside help; `Infinity` when there is none. */
  nextBlockFor({ requestId, runIndex }: Request): number {
    return this.owed.has(requestId) ? this.env.blocks.head + 1 : this.runs.nextBlockFor(this.runs.get(runIndex));
  }

  describe({ requestId, runIndex, agent, input, requester, callback }: Request): AgentRequest {
    const run = this.runs.get(runIndex);
    const isOwed = this.owed.has(requestId);
    return {
      requestId,
      runId: run.runId,
      agent,
      input: toHex(input),
      prompt: run.prompt,
      requester,
      callback,
      requestedAt: BigInt(run.queuedAt),
      expiresAt: BigInt(run.startBy),
      status: isOwed ? "running" : run.status,
      reason: isOwed ? "its callback is due" : this.runs.explain(run),
      result: run.result,
      transcript: this.runs.transcripts.copy(runIndex),
      attempt: this.attempts.get(requestId),
    };
  }

  private oweCallback({ requestId, status }: Run): void {
    const request = requestId === undefined ? undefined : this.find(requestId);
    if (request?.callback === undefined) return;
    const { expiry, callbackAttempts } = this.env.assumptions.get();
    if (status === "completed" || expiry === "callback") this.owed.set(request.requestId, callbackAttempts);
    else this.returnValue(request);
  }

  private callOf(request: Request, { success, output }: { success: boolean; output: Hex }): CallbackCall {
    const { requestId, agent, requester, asker } = request;
    const { runId } = this.runs.get(request.runIndex);
    return { spec: request.callback as CallbackSpec, requestId, runId, success, output, agent, requester, asker };
  }

  private holdValue(payer: AccountId, value: bigint): void {
    try {
      this.env.revive.transferValue(payer, AGENTS_PALLET_ACCOUNT, value);
    } catch (error) {
      if (!(error instanceof PalletError)) throw error;
      const who = this.env.assumptions.get().callbackValuePayer;
      throw agentsError("CallbackValueUnfunded", `The ${who} cannot pay a callbackValue of ${formatWei(value)}.`);
    }
  }

  private returnValue({ callback, valuePayer }: Request): void {
    releaseValue(this.env, valuePayer, callback?.value ?? 0n);
  }
}

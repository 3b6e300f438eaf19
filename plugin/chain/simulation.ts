import { assertAssumptions, type Assumptions } from "../protocol/assumptions";
import type { AgentInfo, Registration, TransactionRequests, WaitLimits } from "../protocol/backend";
import type {
  BridgeResult,
  BridgeRole,
  BridgeSend,
  BridgeToolName,
  InboundMessage,
  InboundOutcome,
} from "../protocol/bridge";
import { TheseusError } from "../protocol/errors";
import type { AgentRun, AgentUpdate, Heartbeat, RunKey } from "../protocol/lifecycle";
import { type AgentRequest, type CallbackAttempt, isSettled } from "../protocol/requests";
import type { Ending, Equipment, Script, Simulation } from "../protocol/simulation";
import type { AccountId, Address, Hex } from "../protocol/types";
import { fromHex, keccak256, toHex } from "./bytes";
import type { EmbeddedChain } from "./chain";
import { DEV_BALANCE, DEV_SUBSTRATE_ACCOUNTS } from "./dev-accounts";
import { PalletError } from "./ledger/pallet-error";
import { EXISTENTIAL_DEPOSIT } from "./revive/config";
import type { Runtime } from "./runtime";
import * as calls from "./theseus/calls";
import type { Request } from "./theseus/requests";
import { Waits } from "./waits";

const DEPLOYER = DEV_SUBSTRATE_ACCOUNTS["//Alice"];

/** The chain refused a call. `error` is the pallet's name for the cause. */
export class DispatchError extends TheseusError {
  readonly pallet: string;
  readonly error: string;

  constructor({ pallet, error, message }: PalletError) {
    super(message);
    this.pallet = pallet;
    this.error = error;
  }
}

export class RequestNotPendingError extends TheseusError {
  constructor(
    readonly requestId: bigint,
    status: string,
  ) {
    super(`Request ${requestId} is ${status}, not pending. getPendingRequests() lists those that are.`);
  }
}

/** The embedded chain as the client and the test helpers see it. */
export class EmbeddedSimulation implements Simulation {
  private readonly runtime: Runtime;
  private readonly waits: Waits;

  constructor(private readonly chain: EmbeddedChain) {
    this.runtime = chain.runtime;
    this.waits = new Waits(chain);
  }

  async getDeployer(): Promise<AccountId> {
    return DEPLOYER;
  }

  async getAgent(id: AccountId): Promise<AgentInfo | undefined> {
    const agent = this.runtime.agents.find(id);
    if (agent === undefined) return undefined;
    const { name, mode, owner, active, version, compiledHash, nativeAllowlist } = agent;
    return { id, name, mode, owner, active, version, compiledHash, nativeTools: nativeAllowlist ?? "all" };
  }

  async registerAgent(registration: Registration): Promise<void> {
    await this.submit(() => calls.registerShipAgent(this.runtime, DEPLOYER, registration));
  }

  /** It mines no block and uses no test account's nonce, so a deployment's address and block are as on an EVM. */
  async uploadCode(blob: Hex): Promise<void> {
    const { revive } = this.runtime;
    const code = fromHex(blob);
    if (!revive.hasCode(toHex(keccak256(code)))) dispatch(() => revive.uploadCode(DEPLOYER, code, DEV_BALANCE));
  }

  async getTransactionRequests(hash: Hex): Promise<TransactionRequests | undefined> {
    const mined = await this.chain.findOrMine(hash);
    if (mined === undefined) return undefined;
    const { requests } = this.runtime;
    const { outcome } = mined.result;
    if (outcome.status === "revert") return { requests: [], failure: { data: toHex(outcome.data) } };
    if (outcome.status === "halt") return { requests: [], failure: { detail: outcome.detail } };
    return { requests: mined.requestIds.map((id) => requests.describe(requests.find(id) as Request)) };
  }

  async getRequest(requestId: bigint): Promise<AgentRequest | undefined> {
    const request = this.runtime.requests.find(requestId);
    return request && this.runtime.requests.describe(request);
  }

  waitForRequest({ requestId }: AgentRequest, limits: WaitLimits): Promise<AgentRequest> {
    return this.waits.forRequest(requestId, limits);
  }

  async setScript(agent: AccountId, script: Script): Promise<void> {
    dispatch(() => this.runtime.agents.get(agent));
    this.runtime.scripts.set(agent, script);
  }

  async equipAgent(agent: AccountId, equipment: Equipment): Promise<void> {
    dispatch(() => this.runtime.agents.get(agent));
    this.runtime.scripts.equip(agent, equipment);
  }

  async startRun(agent: AccountId, value: bigint, input: Hex): Promise<RunKey> {
    const { seq } = await this.submit(() => calls.callAgent(this.runtime, DEPLOYER, agent, value, fromHex(input)));
    return { agent, seq };
  }

  async cancelRun(run: RunKey): Promise<void> {
    await this.submit(() => calls.cancelRun(this.runtime, DEPLOYER, run));
  }

  async updateAgent(agent: AccountId, update: AgentUpdate): Promise<void> {
    await this.submit(() => calls.updateAgent(this.runtime, DEPLOYER, agent, update));
  }

  async getRuns(agent: AccountId): Promise<AgentRun[]> {
    const { runs } = this.runtime;
    return runs.of(agent).map((run) => runs.describe(run));
  }

  async getHeartbeats(agent: AccountId): Promise<Heartbeat[]> {
    return this.runtime.heartbeats.historyOf(agent);
  }

  async waitForRun(key: RunKey, limits: WaitLimits): Promise<AgentRun> {
    return this.waits.forRun(
      dispatch(() => calls.findRun(this.runtime, key)),
      limits,
    );
  }

  mineToHeartbeat(agent: AccountId, limits: WaitLimits): Promise<Heartbeat | undefined> {
    return this.waits.forHeartbeat(agent, limits);
  }

  async getAgentBalance(agent: AccountId): Promise<bigint> {
    return this.runtime.balances.spendable(agent);
  }

  async setAgentActive(agent: AccountId, active: boolean): Promise<void> {
    dispatch(() => this.runtime.agents.change(agent, { active }));
  }

  async setAgentBalance(agent: AccountId, amount: bigint): Promise<void> {
    dispatch(() => this.runtime.agents.get(agent));
    this.runtime.balances.setFree(agent, amount + EXISTENTIAL_DEPOSIT);
  }

  async getAssumptions(): Promise<Assumptions> {
    return { ...this.runtime.assumptions.get() };
  }

  async setAssumptions(changes: Partial<Assumptions>): Promise<void> {
    assertAssumptions(changes);
    this.runtime.assumptions.set({ ...this.runtime.assumptions.get(), ...changes });
  }

  async getPendingRequests(): Promise<AgentRequest[]> {
    const { requests, runs } = this.runtime;
    const pending = requests.all().filter(({ runIndex }) => !isSettled(runs.get(runIndex)));
    return pending.map((request) => requests.describe(request));
  }

  async endRequest(requestId: bigint, ending: Ending): Promise<void> {
    this.runtime.runs.decide(this.pendingRequest(requestId).runIndex, ending, { now: true });
    this.waits.wake();
  }

  async tryCallback(requestId: bigint, ending: Exclude<Ending, { kind: "never" }>): Promise<CallbackAttempt> {
    const { requests, runs } = this.runtime;
    const request = this.pendingRequest(requestId);
    if (request.callback === undefined) {
      throw new TheseusError(`Request ${requestId} names no callback contract, so there is no callback to try.`);
    }
    return requests.tryCallback(request, runs.resultOf(ending));
  }

  async appoint(role: BridgeRole, holder: Address): Promise<void> {
    this.runtime.bridge.roles.set(role, holder);
  }

  async stageInboundMessage(message: Hex, outcome: InboundOutcome): Promise<void> {
    this.runtime.bridge.stagedOutcomes.set(message, outcome);
  }

  async stageQueryResult(queryId: bigint, result: Hex): Promise<void> {
    this.runtime.bridge.queryResults.set(queryId, result);
  }

  async wireBridge(): Promise<void> {
    this.runtime.bridge.isWired.set(true);
  }

  async stageBridgeResult(tool: BridgeToolName, result: BridgeResult): Promise<void> {
    this.runtime.bridge.stageToolResult(tool, result);
  }

  async getInboundMessages(): Promise<InboundMessage[]> {
    return this.runtime.bridge.inboundMessages();
  }

  async getBridgeSends(): Promise<BridgeSend[]> {
    return this.runtime.bridge.sends();
  }

  private submit<T>(call: () => T): Promise<T> {
    return this.chain.miner.mineWith(() => dispatch(call));
  }

  private pendingRequest(requestId: bigint): Request {
    const request = this.runtime.requests.find(requestId);
    if (request === undefined) throw new RequestNotPendingError(requestId, "unknown");
    const run = this.runtime.runs.get(request.runIndex);
    if (isSettled(run)) throw new RequestNotPendingError(requestId, run.status);
    return request;
  }
}

/** A `PalletError` is no `Error`, so it must not leave the chain. */
function dispatch<T>(call: () => T): T {
  try {
    return call();
  } catch (error) {
    throw error instanceof PalletError ? new DispatchError(error) : error;
  }
}

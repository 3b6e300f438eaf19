import { formatThe } from "../../protocol/amounts";
import { AGENTS_PALLET_ACCOUNT, RUN_FEE } from "../../protocol/assumptions";
import type { AgentRun, RunKey, RunTrigger } from "../../protocol/lifecycle";
import { isSettled, type RequestStatus, type RunResult } from "../../protocol/requests";
import type { Ending, Step } from "../../protocol/simulation";
import { decodeAgentInput, encodeWrappedOutput, InvalidAgentInputError } from "../../protocol/structured-value";
import { quote } from "../../protocol/terminal-text";
import type { AccountId, Hex } from "../../protocol/types";
import { asBuffer, toHex } from "../bytes";
import type { List, Table } from "../ledger/state";
import type { Agent, Agents } from "./agents";
import { agentsError, emitAgentsEvent, type TheseusEnvironment } from "./environment";
import type { Scripts } from "./scripts";
import { Transcripts } from "./transcripts";

/** The chain's documented limit on a model's output. */
const MAX_OUTPUT_BYTES = 1024 * 1024;

/** Why a run's responder has to wait for a round of tool calls. `runs` are those that `agents.call` waits for. */
export type Pause =
  { reason: "WaitingForEffect" | "WaitingForResource" } | { reason: "WaitingForAgent"; runs: number[] };

export interface RunOrder {
  agent: AccountId;
  input: Uint8Array;
  trigger: RunTrigger;
  /** Pays the run's fee when it starts. */
  payer: AccountId;
  /** The account that signed its `call_agent`. */
  caller?: AccountId;
  ttlBlocks?: number;
  requestId?: bigint;
  /** The runs whose `agents.call` led to this one, first to last. */
  callers?: readonly { index: number; waits: boolean }[];
}

export interface Run extends RunOrder {
  /** Its place among all the chain's runs. */
  index: number;
  /** Tells it from a run that takes its index after a revert. */
  origin: RunOrder;
  /** Its place among its agent's runs. */
  seq: bigint;
  /** The id that contracts see. */
  runId: bigint;
  prompt?: string;
  queuedAt: number;
  startBy: number;
  endBy: number;
  /** The first block in which it may end. Known once it starts. */
  dueAt: number;
  /** What it will do. A responder's reply replaces this, and so does the exception that it throws. */
  step: Step | { kind: "broken"; error: unknown; delayBlocks?: undefined };
  delayBlocks: number;
  status: RequestStatus;
  /** Its agent as it was when the run started. An update reaches only later runs. */
  definition?: Agent;
  pause?: Pause;
  /** Why it ended as it did. */
  reason?: string;
  result?: RunResult;
}

/** Agent runs, from the queue to their end. */
export class Runs {
  readonly transcripts: Transcripts;
  private readonly runs: List<Run>;
  private readonly nextSeqs: Table<AccountId, bigint>;
  private readonly indicesByKey: Table<string, number>;
  /** The runs that some coming block will act on, which keeps a block's work apart from how many merely wait. */
  private readonly agenda: Table<number, Run>;
  private readonly running: Table<AccountId, number>;
  private readonly endListeners: ((run: Run) => void)[] = [];

  constructor(
    private readonly env: TheseusEnvironment,
    private readonly agents: Agents,
    private readonly scripts: Scripts,
  ) {
    this.runs = env.state.list();
    this.nextSeqs = env.state.table();
    this.indicesByKey = env.state.table();
    this.agenda = env.state.table();
    this.running = env.state.table();
    this.transcripts = new Transcripts(env.state);
  }

  get count(): number {
    return this.runs.length;
  }

  get(index: number): Run {
    return this.runs.at(index) as Run;
  }

  find({ agent, seq }: RunKey): Run | undefined {
    const index = this.indicesByKey.get(agent + seq);
    return index === undefined ? undefined : this.get(index);
  }

  /** Oldest first. */
  of(agent: AccountId): Run[] {
    return Array.from(
      { length: Number(this.nextSeq(agent)) },
      (_, seq) => this.find({ agent, seq: BigInt(seq) }) as Run,
    );
  }

  countRunning(agent: AccountId): number {
    return this.running.get(agent) ?? 0;
  }

  /** The run and, however indirectly, those whose answers it waits for. */
  withAwaited(run: Run): Run[] {
    if (run.pause?.reason !== "WaitingForAgent") return [run];
    return [run, ...run.pause.runs.flatMap((index) => this.withAwaited(this.get(index)))];
  }

  setPause(index: number, pause: Pause | undefined): void {
    const run = this.get(index);
    if (run.step.kind === "function" && !isSettled(run)) this.save({ ...run, pause });
  }

  describe(run: Run): AgentRun {
    const { agent, seq, trigger, requestId, prompt, status, result } = run;
    const [reason, queuedAt, transcript] = [this.explain(run), BigInt(run.queuedAt), this.transcripts.copy(run.index)];
    return { agent, seq, trigger, requestId, prompt, status, reason, queuedAt, result, transcript };
  }

  nextSeq(agent: AccountId): bigint {
    return this.nextSeqs.get(agent) ?? 0n;
  }

  onEnd(listener: (run: Run) => void): void {
    this.endListeners.push(listener);
  }

  queue(order: RunOrder): Run {
    const { runIdScope, ttlBounds } = this.env.assumptions.get();
    const plan = this.plan(order.agent, order.input);
    const index = this.runs.length;
    const seq = this.nextSeq(order.agent);
    const queuedAt = this.env.blocks.number();
    const startBy = queuedAt + (order.ttlBlocks ?? Infinity);
    this.nextSeqs.set(order.agent, seq + 1n);
    this.indicesByKey.set(order.agent + seq, index);
    return this.save({
      ...order,
      ...plan,
      index,
      origin: order,
      seq,
      runId: runIdScope === "global" ? BigInt(index) : seq,
      queuedAt,
      startBy,
      endBy: ttlBounds === "end" ? startBy : Infinity,
      dueAt: Infinity,
      status: "queued",
    });
  }

  /** Starts the queued runs that can start in the next block. It is safe to repeat. */
  startQueued(): void {
    const block = this.env.blocks.head + 1;
    for (const run of this.scheduled((run) => run.status === "queued" && block <= run.startBy)) {
      if (this.obstacle(run) === undefined) this.start(run, block - 1);
    }
  }

  /** Starts a run in the block being built. The caller rolls the state back if it throws. */
  startNow(order: RunOrder): Run {
    const run = this.queue(order);
    if (run.step.kind === "expire") return run;
    const obstacle = this.obstacle(run);
    if (obstacle !== undefined) throw agentsError("InsufficientRunBudget", `The run cannot start: ${obstacle}.`);
    return this.start(run, run.queuedAt);
  }

  /** Gives a running run new input, and its agent's next step. */
  resume(run: Run, input: Uint8Array): void {
    const plan = this.plan(run.agent, input);
    const step = plan.step.kind === "expire" ? ({ kind: "never" } as const) : plan.step;
    this.save({ ...run, ...plan, step, input, dueAt: this.env.blocks.number() + plan.delayBlocks });
    emitAgentsEvent(this.env, "RunResumed", { run_id: eventId(run) });
  }

  cancel(run: Run, reason: string): void {
    emitAgentsEvent(this.env, "RunCancelled", { run_id: eventId(run) });
    this.end({ ...run, status: "cancelled", reason });
  }

  /** The runs whose responder must answer before the next block. */
  awaitingResponder(): Run[] {
    const block = this.env.blocks.head + 1;
    return this.scheduled((run) => run.step.kind === "function" && run.dueAt <= block && run.pause === undefined);
  }

  /** Replaces what a pending run will do. With `now`, it no longer waits out its delay. */
  decide(index: number, step: Run["step"], { now = false } = {}): void {
    const run = this.get(index);
    if (isSettled(run)) return;
    const timing = now ? { delayBlocks: 1, dueAt: run.status === "running" ? 0 : Infinity } : {};
    this.save({ ...run, step, pause: undefined, ...timing });
  }

  /** Ends the runs that are due or overdue in the block being built. */
  endDue(): void {
    const block = this.env.blocks.number();
    for (const { index } of this.scheduled((run) => run.dueAt <= block || block > deadline(run))) {
      // The end of an earlier run may have resumed this one.
      const run = this.get(index);
      if (block > deadline(run)) this.expire(run);
      else if (run.step.kind === "answer" || run.step.kind === "fail") this.complete(run, run.step);
    }
  }

  /** The next block in which the run changes without outside help; `Infinity` when there is none. */
  nextBlockFor(run: Run): number {
    if (isSettled(run)) return Infinity;
    const next = this.env.blocks.head + 1;
    const isStuck = run.status === "queued" ? this.obstacle(run) !== undefined : isParked(run);
    const progress = isStuck ? Infinity : run.status === "queued" ? next : run.dueAt;
    return Math.max(next, Math.min(progress, deadline(run) + 1));
  }

  nextBlockWithWork(): number {
    let earliest = Infinity;
    for (const run of this.agenda.values()) earliest = Math.min(earliest, this.nextBlockFor(run));
    return earliest;
  }

  /** Why the run has its status, where there is more to say. */
  explain(run: Run): string | undefined {
    if (run.status === "queued") return this.obstacle(run);
    if (run.status !== "running") return run.reason;
    if (run.pause !== undefined) return this.explainPause(run.pause);
    switch (run.step.kind) {
      case "never":
        return "the agent is scripted never to answer";
      case "manual":
        return "it waits to be answered by hand, with answerRequest";
      case "broken":
        return `its responder threw ${quote(run.step.error)}`;
      default:
        return run.dueAt > this.env.blocks.head + 1 ? `its answer is due in block ${run.dueAt}` : "its answer is due";
    }
  }

  /** What a callback is given for an ending. A failed run's output is its reason, so no consumer can ignore `success`. */
  resultOf(ending: Exclude<Ending, { kind: "never" }>): { success: boolean; output: Hex; reason?: string } {
    if (ending.kind === "fail") {
      return { success: false, output: toHex(Buffer.from(ending.reason)), reason: ending.reason };
    }
    if (ending.output.length > MAX_OUTPUT_BYTES) {
      const reason = `The answer is ${ending.output.length} bytes, and a model's output is limited to ${MAX_OUTPUT_BYTES}.`;
      return this.resultOf({ kind: "fail", reason });
    }
    const isWrapped = this.env.assumptions.get().output === "wrapped";
    return { success: true, output: toHex(isWrapped ? encodeWrappedOutput(ending.output) : ending.output) };
  }

  private explainPause(pause: Pause): string {
    if (pause.reason === "WaitingForEffect") return "it waits for a tool's effect";
    if (pause.reason !== "WaitingForAgent") return "it waits for a resource that another run is using";
    const run = this.get(pause.runs[0]);
    return `it waits for ${quote(this.agents.get(run.agent).name)}, whose run is ${run.status}: ${this.explain(run) ?? "it is about to start"}`;
  }

  private plan(agent: AccountId, input: Uint8Array): Pick<Run, "prompt" | "step" | "delayBlocks"> {
    const assumed = this.env.assumptions.get();
    const scripted = this.scripts.takeStep(this.agents.get(agent));
    const { prompt, refusal } = readPrompt(input, assumed.input === "lenient");
    const step = refusal === undefined ? scripted : ({ kind: "fail", reason: refusal } as const);
    return { prompt, step, delayBlocks: scripted.delayBlocks ?? assumed.latencyBlocks };
  }

  /** Its delay counts from the block `since`. */
  private start(run: Run, since: number): Run {
    this.env.balances.transfer(run.payer, AGENTS_PALLET_ACCOUNT, RUN_FEE, { keepAlive: true });
    this.running.set(run.agent, this.countRunning(run.agent) + 1);
    emitAgentsEvent(this.env, "RunStarted", { run_id: eventId(run), trigger: run.trigger });
    return this.save({
      ...run,
      status: "running",
      definition: this.agents.get(run.agent),
      dueAt: since + run.delayBlocks,
    });
  }

  private obstacle(run: Run): string | undefined {
    if (run.step.kind === "expire") return "the agent is scripted never to start it";
    if (!this.agents.get(run.agent).active) return "the agent is inactive";
    const funds = this.env.balances.spendable(run.payer);
    if (funds >= RUN_FEE) return undefined;
    const payer = run.payer === run.agent ? "the agent" : `the payer ${run.payer}`;
    return `${payer} is unfunded: a run costs ${formatThe(RUN_FEE)} and it can spend ${formatThe(funds)}`;
  }

  private complete(run: Run, ending: Exclude<Ending, { kind: "never" }>): void {
    const { success, output, reason } = this.resultOf(ending);
    if (success) emitAgentsEvent(this.env, "RunCompleted", { run_id: eventId(run), output });
    else emitAgentsEvent(this.env, "RunFailed", { run_id: eventId(run), reason });
    const blockNumber = BigInt(this.env.blocks.number());
    this.end({ ...run, status: "completed", reason, result: { success, output, blockNumber } });
  }

  private expire(run: Run): void {
    const unstarted = this.obstacle(run) ?? "its TTL left it no block to start in";
    emitAgentsEvent(this.env, "RunExpired", { run_id: eventId(run) });
    this.end({ ...run, status: "expired", reason: run.status === "queued" ? unstarted : "the run outlasted its TTL" });
  }

  private end(run: Run): void {
    if (run.definition !== undefined) this.running.set(run.agent, this.countRunning(run.agent) - 1);
    this.save(run.pause === undefined ? run : { ...run, pause: undefined });
    for (const listener of this.endListeners) listener(run);
  }

  private save(run: Run): Run {
    const needsNoBlock = isSettled(run) || (run.status === "running" && isParked(run) && run.endBy === Infinity);
    this.runs.set(run.index, run);
    this.agenda.set(run.index, needsNoBlock ? undefined : run);
    return run;
  }

  /** Oldest first. */
  private scheduled(matches: (run: Run) => boolean): Run[] {
    const runs: Run[] = [];
    for (const run of this.agenda.values()) if (matches(run)) runs.push(run);
    return runs.sort((first, second) => first.index - second.index);
  }
}

function deadline(run: Run): number {
  return run.status === "queued" ? run.startBy : run.endBy;
}

function isParked({ step, pause }: Run): boolean {
  return (
    pause?.reason === "WaitingForAgent" || step.kind === "never" || step.kind === "manual" || step.kind === "broken"
  );
}

export function eventId({ agent, seq }: Run): RunKey {
  return { agent, seq };
}

function readPrompt(input: Uint8Array, acceptBareText: boolean): { prompt?: string; refusal?: string } {
  try {
    return decodeAgentInput(input);
  } catch (error) {
    if (!(error instanceof InvalidAgentInputError)) throw error;
    return acceptBareText ? { prompt: asBuffer(input).toString() } : { refusal: error.message };
  }
}

import type { ToolRequest } from "../../../protocol/simulation";
import { type ToolCall, ToolError, type ToolSpec } from "../../../protocol/tool-calls";
import { PalletError } from "../../ledger/pallet-error";
import type { Cell, Table } from "../../ledger/state";
import type { Runtime } from "../../runtime";
import { emitAgentsEvent } from "../environment";
import { eventId, type Pause, type Run } from "../runs";
import { Capabilities } from "./capabilities";
import { CATALOGUE } from "./catalogue";
import { Escrows } from "./escrows";
import { assertRepeats, prepareCall, type PreparedCall } from "./rounds";
import { AwaitedRun, type ToolContext } from "./tool";

const MAX_CALLS_IN_A_ROUND = 256;
/** A round of tool calls is one step, and the model's turn that asked for it is another. */
const STEPS_IN_A_ROUND = 2;

interface PlacedCall extends PreparedCall {
  runIndex: number;
  /** Its place in the run's transcript. */
  id: number;
  resources: string[];
}

interface Effect extends PlacedCall {
  dueAt: number;
}

/** Carries out every tool call: the catalogue's rows say what each does, and this decides when. */
export class Toolbox {
  private readonly effects: Cell<readonly Effect[]>;
  /** Rounds that wait for a resource, oldest first. */
  private readonly blocked: Cell<readonly PlacedCall[][]>;
  /** Calls that settle when a run ends, by that run's index. */
  private readonly awaiting: Table<number, { call: PlacedCall; awaited: AwaitedRun }>;
  private readonly roundCounts: Table<number, number>;
  private readonly escrows: Escrows;

  constructor(private readonly runtime: Runtime) {
    const { state, runs } = runtime;
    this.effects = state.cell<readonly Effect[]>([]);
    this.blocked = state.cell<readonly PlacedCall[][]>([]);
    this.awaiting = state.table();
    this.roundCounts = state.table();
    this.escrows = new Escrows(runtime);
    runs.onEnd((run) => this.onRunEnd(run));
  }

  get hasWork(): boolean {
    return this.effects.get().length > 0 || this.blocked.get().length > 0;
  }

  /** What the run may call after its first `calls` calls. */
  list(runIndex: number, calls: number): ToolSpec[] {
    return this.capabilitiesOf(runIndex, calls).offered();
  }

  /** Reads a round whose first call has the place `first`. It leaves out the calls that the transcript already has. */
  prepare(runIndex: number, first: number, requests: ToolRequest[]): Promise<PreparedCall[]> {
    const recorded = this.runtime.runs.transcripts.slice(runIndex, first, first + requests.length);
    recorded.forEach((call, place) => assertRepeats(call, requests[place]));
    const capabilities = this.capabilitiesOf(runIndex);
    return Promise.all(requests.slice(recorded.length).map((request) => prepareCall(capabilities, request)));
  }

  /** Starts a round between two blocks. The run is left paused unless every call has settled. */
  submit(runIndex: number, round: PreparedCall[]): void {
    if (round.length === 0) return;
    const { runs, blocks, state } = this.runtime;
    const excess = this.findExcess(runIndex, round.length);
    if (excess !== undefined) return runs.decide(runIndex, { kind: "fail", reason: excess });

    state.atomically(() => {
      const calledAt = BigInt(blocks.number());
      this.roundCounts.set(runIndex, (this.roundCounts.get(runIndex) ?? 0) + 1);

      const placed = round.map((call): PlacedCall => {
        const { name, args } = call;
        const id = runs.transcripts.add(runIndex, {
          name,
          args,
          status: "blocked",
          calledAt,
          logs: [],
          requestIds: [],
        });
        const located = { ...call, runIndex, id };
        return { ...located, resources: call.tool.resources?.(call.parsed as never, this.contextOf(located)) ?? [] };
      });
      if (!this.isBlocked(placed)) return this.start(placed);
      this.blocked.set([...this.blocked.get(), placed]);
      runs.setPause(runIndex, { reason: "WaitingForResource" });
      emitAgentsEvent(this.runtime, "RunPaused", { run_id: eventId(runs.get(runIndex)), reason: "WaitingForResource" });
    });
  }

  /** Settles the effects that are due in the block being built, and returns their entries in the transcripts. */
  settleDue(): ToolCall[] {
    if (!this.hasWork) return [];
    const settled = this.drain();
    for (const round of this.blocked.get()) {
      const isWanted = this.runtime.runs.get(round[0].runIndex).pause !== undefined;
      if (isWanted && this.isBlocked(round)) continue;
      this.blocked.set(this.blocked.get().filter((other) => other !== round));
      if (isWanted) this.start(round);
      else for (const call of round) this.record(call, { status: "error", error: "The run ended first." });
    }
    return [...settled, ...this.drain()];
  }

  private findExcess(runIndex: number, calls: number): string | undefined {
    const { maxRunSteps } = this.runtime.assumptions.get();
    const rounds = (this.roundCounts.get(runIndex) ?? 0) + 1;
    if (calls > MAX_CALLS_IN_A_ROUND) {
      return `The run made ${calls} tool calls at once, and the limit is ${MAX_CALLS_IN_A_ROUND}.`;
    }
    if (rounds * STEPS_IN_A_ROUND < maxRunSteps) return undefined;
    return `The run passed its limit of ${maxRunSteps} steps, which allows ${rounds - 1} rounds of tool calls and an answer.`;
  }

  private isBlocked(round: PlacedCall[]): boolean {
    const wanted = new Set(round.flatMap(({ resources }) => resources));
    return this.effects.get().some(({ resources }) => resources.some((each) => wanted.has(each)));
  }

  private start(round: PlacedCall[]): void {
    const block = this.runtime.blocks.number();
    for (const call of round) {
      if (call.tool.timing === "inline") {
        this.execute(call);
        continue;
      }
      const dueAt = call.tool.timing === "queued-sync" ? block : block + 1;
      this.effects.set([...this.effects.get(), { ...call, dueAt }]);
      this.record(call, { status: "queued" });
      this.emit("EffectQueued", call);
    }
    this.updatePause(round[0].runIndex);
  }

  private drain(): ToolCall[] {
    const block = this.runtime.blocks.number();
    const due = this.effects.get().filter(({ dueAt }) => dueAt <= block);
    if (due.length > 0) this.effects.set(this.effects.get().filter(({ dueAt }) => dueAt > block));
    return due.map((effect) => {
      this.execute(effect);
      this.updatePause(effect.runIndex);
      return this.runtime.runs.transcripts.at(effect.runIndex, effect.id);
    });
  }

  private execute(
    call: PlacedCall,
    handle = (context: ToolContext) => call.tool.handle(call.parsed as never, context),
  ): void {
    const context = this.contextOf(call);
    let outcome: Partial<ToolCall>;
    try {
      const result = this.runtime.state.atomically(() => handle(context));
      if (result instanceof AwaitedRun) return this.awaiting.set(result.index, { call, awaited: result });
      outcome = { status: "ok", result, ...context.notes };
    } catch (error) {
      const isRefusal = error instanceof ToolError || error instanceof PalletError;
      // Thrown from here, it would fail this block and every later one. This way it reaches whoever waits.
      if (!isRefusal) this.runtime.runs.decide(call.runIndex, { kind: "broken", error });
      const revertData = error instanceof ToolError ? error.revertData : undefined;
      outcome = {
        status: "error",
        error: isRefusal ? error.message : String(error),
        ...(revertData && { revertData }),
      };
    }
    for (const change of context.lasting) change();
    this.record(call, { ...outcome, settledAt: BigInt(this.runtime.blocks.number()) });
    const details = call.tool.timing === "inline" ? "Inline" : "Queued";
    this.emit("EffectSettled", call, { success: outcome.status === "ok", details });
  }

  private onRunEnd(run: Run): void {
    const waiting = this.awaiting.get(run.index);
    if (waiting === undefined) return;
    this.awaiting.delete(run.index);
    this.execute(waiting.call, () => waiting.awaited.resultOf(run));
    this.updatePause(waiting.call.runIndex);
  }

  private updatePause(runIndex: number): void {
    this.runtime.runs.setPause(runIndex, this.pauseOf(runIndex));
  }

  private pauseOf(runIndex: number): Pause | undefined {
    if (this.effects.get().some((effect) => effect.runIndex === runIndex)) return { reason: "WaitingForEffect" };
    const own = [...this.awaiting.values()].filter(({ call }) => call.runIndex === runIndex);
    const runs = own.map(({ awaited }) => awaited.index).sort((first, second) => first - second);
    return runs.length === 0 ? undefined : { reason: "WaitingForAgent", runs };
  }

  private record({ runIndex, id }: PlacedCall, changes: Partial<ToolCall>): void {
    this.runtime.runs.transcripts.update(runIndex, id, changes);
  }

  private emit(event: string, { runIndex, id, name }: PlacedCall, fields: object = {}): void {
    const run_id = eventId(this.runtime.runs.get(runIndex));
    emitAgentsEvent(this.runtime, event, { run_id, tool_call_id: id, tool: name, ...fields });
  }

  private contextOf({ runIndex, id, args }: Omit<PlacedCall, "resources">): ToolContext {
    const { runtime, escrows } = this;
    const run = runtime.runs.get(runIndex);
    const capabilities = (): Capabilities => this.capabilitiesOf(runIndex);
    return { ...runtime, run, self: run.agent, escrows, capabilities, callId: id, given: args, notes: {}, lasting: [] };
  }

  private capabilitiesOf(runIndex: number, calls?: number): Capabilities {
    const { runs } = this.runtime;
    return new Capabilities(this.runtime, CATALOGUE, runs.get(runIndex), runs.transcripts.slice(runIndex, 0, calls));
  }
}

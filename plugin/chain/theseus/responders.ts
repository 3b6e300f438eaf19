import { DEFAULT_MODEL } from "../../agents/definition";
import { modelIdFromTag } from "../../protocol/agent-id";
import { modelIdsOf } from "../../protocol/compiled-agent";
import { isSettled } from "../../protocol/requests";
import type { DueRun, Ending, RunDefinition, ToolRequest } from "../../protocol/simulation";
import type { ToolCall } from "../../protocol/tool-calls";
import type { AccountId } from "../../protocol/types";
import { toHex } from "../bytes";
import type { Runtime } from "../runtime";
import type { Agent } from "./agents";
import type { Run } from "./runs";
import type { Toolbox } from "./tools/toolbox";

/** One call of a responder. It either has the turn, or is paused on a round of tool calls. */
interface Session {
  run: Run;
  /** How many tool calls it has made. */
  calls: number;
  turn?: { over: Promise<void>; end(): void };
  /** Set while it is paused. */
  resume?: () => void;
}

/**
 * Calls the functions that answer for agents. They run between blocks and under no lock, so one may read the chain or
 * send a transaction. Which are in flight is not chain state: after a revert to a snapshot they are asked afresh, and
 * the tool calls that the snapshot holds are answered from the run's transcript.
 */
export class Responders {
  private readonly sessions = new Map<number, Session>();

  constructor(private readonly runtime: Runtime) {}

  /** Asks or resumes each responder that is due, and returns the runs whose turn is not over. */
  askDue(): number[] {
    const { runs } = this.runtime;
    const waiting: number[] = [];
    for (const { index } of runs.awaitingResponder()) {
      // An earlier responder may have moved the chain on.
      const run = runs.get(index);
      const session = this.sessions.get(index);
      if (run.step.kind !== "function" || run.pause !== undefined || session?.turn !== undefined) continue;
      if (session === undefined) this.ask(run, run.step.respond);
      else resume(session);
      if (this.replyOf(index) !== undefined) waiting.push(index);
    }
    return waiting;
  }

  /** Settles once the run's responder has replied, thrown, or paused for a tool. Undefined when it is not at work. */
  replyOf(runIndex: number): Promise<void> | undefined {
    return this.sessions.get(runIndex)?.turn?.over;
  }

  replyOfAgent(agent: AccountId): Promise<void> | undefined {
    return [...this.sessions.values()].find(({ run, turn }) => run.agent === agent && turn !== undefined)?.turn?.over;
  }

  /** Lets go of the responders whose run has ended without them. */
  dismissEnded(): void {
    for (const session of this.sessions.values()) if (!this.isWanted(session)) this.dismiss(session);
  }

  /** Drops the replies that are still to come, since the runs that they answer have been rewound. */
  abandon(): void {
    for (const session of this.sessions.values()) this.dismiss(session);
  }

  private ask(run: Run, respond: (context: DueRun) => Ending | Promise<Ending>): void {
    const session: Session = { run, calls: 0 };
    this.sessions.set(run.index, session);
    beginTurn(session);
    const settle = (step: Run["step"]): void => {
      if (this.isWanted(session)) this.runtime.runs.decide(run.index, step);
      this.dismiss(session);
    };
    const fail = (error: unknown): void => settle({ kind: "broken", error });

    try {
      const reply = respond(this.contextOf(session));
      if (reply instanceof Promise) reply.then(settle, fail);
      else settle(reply);
    } catch (error) {
      fail(error);
    }
  }

  private async dispatch(session: Session, requests: ToolRequest[]): Promise<ToolCall[] | undefined> {
    const { runs } = this.runtime;
    const { index } = session.run;
    if (!this.isWanted(session)) return undefined;
    const toolbox = this.toolbox();
    const first = session.calls;
    session.calls += requests.length;
    const round = await toolbox.prepare(index, first, requests);
    if (!this.isWanted(session)) return undefined;

    toolbox.submit(index, round);
    if (runs.get(index).pause !== undefined) {
      endTurn(session);
      await new Promise<void>((resolve) => (session.resume = resolve));
    }
    return this.isWanted(session) ? runs.transcripts.copy(index, first, session.calls) : undefined;
  }

  private isWanted(session: Session): boolean {
    const { index, step } = session.run;
    if (this.sessions.get(index) !== session) return false;
    const run = this.runtime.runs.get(index);
    return run.step === step && !isSettled(run);
  }

  private dismiss(session: Session): void {
    if (this.sessions.get(session.run.index) === session) this.sessions.delete(session.run.index);
    session.resume?.();
    endTurn(session);
  }

  private toolbox(): Toolbox {
    const { runtime } = this;
    return (runtime.toolbox ??= new (require("./tools/toolbox") as typeof import("./tools/toolbox")).Toolbox(runtime));
  }

  private contextOf(session: Session): DueRun {
    const { index, prompt = "", input, requestId, runId, agent, trigger, definition } = session.run;
    return {
      prompt,
      input: toHex(input),
      requestId,
      runId,
      agent,
      trigger,
      definition: this.describe(definition as Agent),
      maxSteps: this.runtime.assumptions.get().maxRunSteps,
      dispatch: (requests) => this.dispatch(session, requests),
      listTools: async () => (this.isWanted(session) ? this.toolbox().list(index, session.calls) : undefined),
    };
  }

  private describe(agent: Agent): RunDefinition {
    const { name, systemPrompt, skills, account } = agent;
    const named = this.runtime.scripts.equipmentOf(account).model;
    // An update may have changed the model since it was named.
    const model = [named ?? DEFAULT_MODEL, DEFAULT_MODEL].find((tag) => modelIdFromTag(tag) === modelIdsOf(agent)[0]);
    return { name, systemPrompt, model, skills: skills.map((skill) => structuredClone(skill)) };
  }
}

function beginTurn(session: Session): void {
  let end!: () => void;
  const over = new Promise<void>((resolve) => (end = resolve));
  session.turn = { over, end };
}

function endTurn(session: Session): void {
  session.turn?.end();
  session.turn = undefined;
}

function resume(session: Session): void {
  beginTurn(session);
  session.resume?.();
  session.resume = undefined;
}

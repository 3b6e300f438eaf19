import type { Ending, RunContext } from "../../protocol/simulation";
import { toHex } from "../bytes";
import type { Run, Runs } from "./runs";

/**
 * Calls the functions that answer for agents. They run between blocks and under no lock, so one may read the chain or
 * send a transaction. Which are in flight is not chain state: after a revert to a snapshot they are asked afresh.
 */
export class Responders {
  private inFlight = new Map<number, Promise<void>>();

  constructor(private readonly runs: Runs) {}

  /** Asks each responder that is due and not yet asked, and returns the runs whose reply is still to come. */
  askDue(): number[] {
    const waiting: number[] = [];
    for (const { index } of this.runs.awaitingResponder()) {
      // An earlier responder may have moved the chain on.
      const run = this.runs.get(index);
      if (run.step.kind !== "function" || this.inFlight.has(index)) continue;
      if (!this.ask(run, run.step.respond)) waiting.push(index);
    }
    return waiting;
  }

  /** Settles once the run's responder has replied or thrown. Undefined when it is not in flight. */
  replyOf(runIndex: number): Promise<void> | undefined {
    return this.inFlight.get(runIndex);
  }

  /** Drops the replies that are still to come, since the runs that they answer have been rewound. */
  abandon(): void {
    this.inFlight = new Map();
  }

  /** Returns whether the reply came at once. */
  private ask(run: Run, respond: (context: RunContext) => Ending | Promise<Ending>): boolean {
    const { inFlight } = this;
    let announce!: () => void;
    inFlight.set(run.index, new Promise((resolve) => (announce = resolve)));
    const settle = (step: Run["step"]): void => {
      inFlight.delete(run.index);
      const isWanted = inFlight === this.inFlight && this.runs.get(run.index).step === run.step;
      if (isWanted) this.runs.decide(run.index, step);
      announce();
    };
    const fail = (error: unknown): void => settle({ kind: "broken", error });

    try {
      const reply = respond(this.contextOf(run));
      if (reply instanceof Promise) reply.then(settle, fail);
      else settle(reply);
    } catch (error) {
      fail(error);
    }
    return !inFlight.has(run.index);
  }

  private contextOf({ prompt = "", input, requestId, runId, agent }: Run): RunContext {
    return { prompt, input: toHex(input), requestId, runId, agent };
  }
}

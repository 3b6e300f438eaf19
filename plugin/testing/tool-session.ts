import { InvalidArgumentError } from "../client/errors";
import { withMessage } from "../protocol/errors";
import { toJsonText } from "../protocol/json";
import type { DueRun, RunTools, ToolRequest } from "../protocol/simulation";
import { quote } from "../protocol/terminal-text";
import { RunEndedError, type ToolCall, ToolError, withTranscript } from "../protocol/tool-calls";

interface Round {
  requests: ToolRequest[];
  settled: Promise<ToolCall[]>;
}

/** One responder's use of its tools. It gathers calls into rounds, and gives the chain one round at a time. */
export class ToolSession {
  readonly tools: RunTools = {
    call: <Result>(name: string, args: unknown = {}) => {
      const result = this.call(name, args) as Promise<Result>;
      // A call that nobody awaits must not bring the process down. The transcript shows how it went.
      result.catch(() => {});
      return result;
    },
    list: async () => orEnded(await this.chain.listTools()),
  };
  private readonly transcript: ToolCall[] = [];
  private gathering?: Round;
  private last?: Round;

  constructor(private readonly chain: Pick<DueRun, "dispatch" | "listTools">) {}

  /** Runs the responder, and holds its reply back until every call that it made has settled. */
  conclude<T>(respond: () => T | Promise<T>): T | Promise<T> {
    const reply = respond();
    if (this.last === undefined && !(reply instanceof Promise)) return reply;
    return Promise.resolve(reply)
      .then(async (ending) => {
        for (let round; round !== this.last; await round?.settled) round = this.last;
        return ending;
      })
      .catch((error: unknown) => {
        throw this.addTranscript(error);
      });
  }

  private async call(name: string, args: unknown): Promise<unknown> {
    if (typeof name !== "string") throw new InvalidArgumentError(`A tool's name is text, not ${quote(name)}.`);
    const json = toJsonText(args);
    const round = (this.gathering ??= this.nextRound());
    const place = round.requests.push({ name, json }) - 1;
    const call = (await round.settled)[place];
    if (call.status === "error") throw new ToolError(`${quote(name)}: ${call.error}`, call);
    return call.result;
  }

  private nextRound(): Round {
    const requests: ToolRequest[] = [];
    const settled = Promise.resolve(this.last?.settled)
      .finally(() => (this.gathering = undefined))
      .then(async () => {
        const calls = orEnded(await this.chain.dispatch(requests));
        this.transcript.push(...calls);
        return calls;
      });
    return (this.last = { requests, settled });
  }

  private addTranscript(error: unknown): unknown {
    if (!(error instanceof Error) || this.transcript.length === 0) return error;
    return withMessage(error, withTranscript(error.message, this.transcript));
  }
}

function orEnded<T>(value: T | undefined): T {
  if (value === undefined) throw new RunEndedError();
  return value;
}

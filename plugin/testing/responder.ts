import { InvalidArgumentError } from "../client/errors";
import type { Ending, RunContext, Script, Step } from "../protocol/simulation";
import { quote } from "../protocol/terminal-text";
import { ToolSession } from "./tool-session";

/** A behaviour from `hre.theseus.inject`. */
export class Injection {
  constructor(
    readonly script: Script,
    /** A real chain ignores what merely stands in for its model, but cannot be made to fail. */
    readonly isFailure: boolean,
  ) {}
}

/** An answer as text or bytes, or an injected behaviour. */
export type Reply = string | Uint8Array | Injection;

/** What answers for an agent on a simulated chain. An exception thrown by a function reaches whoever waits. */
export type Responder = Reply | ((run: RunContext) => Reply | PromiseLike<Reply>);

/** `delayBlocks` applies to each step that has no delay of its own. */
export function toScript(responder: Responder, delayBlocks?: number): Script {
  const { steps, rest } = responder instanceof Injection ? responder.script : { steps: [], rest: toStep(responder) };
  if (delayBlocks === undefined) return { steps, rest };
  if (!Number.isSafeInteger(delayBlocks) || delayBlocks < 1) {
    throw new InvalidArgumentError(
      `A delay is a whole number of blocks from 1, since no run ends in its request's own block, not ${quote(delayBlocks)}.`,
    );
  }
  const delayed = (step: Step): Step => ({ ...step, delayBlocks: step.delayBlocks ?? delayBlocks });
  return { steps: steps.map(delayed), rest: delayed(rest) };
}

/** Reads a reply to a run that is already under way. */
export function toEnding(reply: Reply): Ending {
  if (typeof reply === "string") return { kind: "answer", output: Buffer.from(reply) };
  if (reply instanceof Uint8Array) return { kind: "answer", output: Uint8Array.from(reply) };
  if (!(reply instanceof Injection)) {
    throw new InvalidArgumentError(`An agent's answer must be a string or a Uint8Array, not ${quote(reply)}.`);
  }
  const { steps, rest } = reply.script;
  const isEnding = rest.kind === "answer" || rest.kind === "fail" || rest.kind === "never";
  if (isEnding && steps.length === 0 && rest.delayBlocks === undefined) return rest;
  throw new InvalidArgumentError(
    "A run that is under way can be answered, failed or left unanswered. Pass other injections to respond() itself.",
  );
}

function toStep(responder: Exclude<Responder, Injection>): Step {
  if (typeof responder !== "function") return toEnding(responder);
  return {
    kind: "function",
    respond: (run) => {
      const { dispatch, listTools, ...facts } = run;
      const session = new ToolSession({ dispatch, listTools });
      return session.conclude(() => {
        const reply = responder({ ...facts, tools: session.tools });
        return isThenable(reply) ? Promise.resolve(reply).then(toEnding) : toEnding(reply);
      });
    },
  };
}

function isThenable<T>(value: T | PromiseLike<T>): value is PromiseLike<T> {
  return typeof Object(value).then === "function";
}

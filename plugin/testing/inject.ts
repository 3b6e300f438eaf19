import { InvalidArgumentError } from "../client/errors";
import { TheseusError } from "../protocol/errors";
import type { Step } from "../protocol/simulation";
import { quote } from "../protocol/terminal-text";
import { Injection, type Responder, toScript } from "./responder";

const MAX_ANSWER_BYTES = 16 * 1024 * 1024;
const OUT_OF_ORDER_SPACING = 20;

/** An agent was asked more often than its sequence has answers. */
export class SequenceExhaustedError extends TheseusError {}

/**
 * Behaviours to give an agent in place of an answer.
 *
 * @example
 * await judge.respond(inject.sequence(inject.failedRun(), inject.delay(40, "YES")));
 */
export const inject = {
  /** The run fails, so the callback gets `success: false`. */
  failedRun(reason: string = "injected failure"): Injection {
    if (typeof reason === "string") return failure({ kind: "fail", reason });
    throw new InvalidArgumentError("A failed run's reason is text. As a responder, call it: inject.failedRun().");
  },

  /** The run starts and never ends. A wait rejects with `CallbackTimeoutError`. */
  neverAnswer: (): Injection => failure({ kind: "never" }),

  /** The run never starts, so the request expires with its TTL. A wait rejects with `RequestExpiredError`. */
  expiry: (): Injection => failure({ kind: "expire" }),

  /** Each run waits for `hre.theseus.answerRequest`. */
  manual: (): Injection => failure({ kind: "manual" }),

  /** Answers with `bytes` bytes of text. Default: 64 KiB. */
  oversizedAnswer(bytes: number = 65_536): Injection {
    if (!Number.isInteger(bytes) || bytes < 0 || bytes > MAX_ANSWER_BYTES) {
      throw new InvalidArgumentError(`An answer's size is from 0 to ${MAX_ANSWER_BYTES} bytes, not ${quote(bytes)}.`);
    }
    return failure({ kind: "answer", output: Buffer.alloc(bytes, "lorem ipsum ") });
  },

  /** Answers with bytes that are not UTF-8. */
  invalidUtf8: (): Injection => failure({ kind: "answer", output: Uint8Array.of(0xff, 0xfe, 0xc3, 0x28, 0x80) }),

  /** Ends each run `blocks` blocks after its request. */
  delay: (blocks: number, responder: Responder): Injection =>
    new Injection(toScript(responder, blocks), isFailure(responder)),

  /** One responder for each request, in order. A request after the last is a broken test, and its wait rejects. */
  sequence(...responders: Responder[]): Injection {
    const scripts = responders.map((responder) => toScript(responder));
    const steps = scripts.flatMap(({ steps, rest }) => (steps.length > 0 ? steps : [rest]));
    const respond = (): never => {
      throw new SequenceExhaustedError(`The agent was asked again after the ${steps.length} replies of its sequence.`);
    };
    return new Injection({ steps, rest: { kind: "function", respond } }, responders.some(isFailure));
  },

  /** As `sequence`, but the last request is answered first, if the requests are under 20 blocks apart. */
  outOfOrder(...responders: Responder[]): Injection {
    const delayed = responders.map((each, at) => inject.delay((responders.length - at) * OUT_OF_ORDER_SPACING, each));
    return new Injection(inject.sequence(...delayed).script, true);
  },
};

export function isFailure(responder: Responder | undefined): boolean {
  return responder instanceof Injection && responder.isFailure;
}

function failure(step: Step): Injection {
  return new Injection({ steps: [], rest: step }, true);
}

import type { Abi } from "viem";

import type { CallbackResult } from "../../client/callback-result";
import type { ClientContext } from "../../client/context";
import { CallbackRevertedError, InvalidArgumentError, RequestError } from "../../client/errors";
import { parseAccountId } from "../../protocol/account-id";
import { encodeHex } from "../../protocol/hex";
import type { AgentRequest } from "../../protocol/requests";
import { formatCall } from "../../protocol/revert";
import { quote } from "../../protocol/terminal-text";
import { type Emitter, type EthersEmitter, eventsOf, nameOfInput, toEmitter } from "./events";
import type { Outcome } from "./subject";
import { matchesText, matchesValue, showExpected, type TextPattern } from "./values";

/** What one request shows. `holds` is undefined when its callback went too wrong to say, which fails a negation too. */
export interface Finding {
  holds: boolean | undefined;
  seen: string;
}

/** What a matcher asserts of at least one request: of the request itself, or of how its callback went. */
export type Claim = RequestClaim | CallbackClaim;

type RequestClaim = { text: string; ofRequest(request: AgentRequest): Finding };
type CallbackClaim = { text: string; ofOutcome(outcome: Outcome): Finding };

const MAX_SHOWN_TEXT = 500;

/** One row for each matcher. */
export const CLAIMS = {
  requestAgent(_: ClientContext, agent: string | { id: string }, prompt?: TextPattern): Claim {
    const id = parseAccountId(Object(agent).id ?? agent);
    return {
      text: `a request to agent ${id}${prompt === undefined ? "" : ` with the prompt ${showExpected(prompt)}`}`,
      ofRequest: ({ requestId, agent: asked, prompt: sent, input }) => ({
        holds: asked === id && (prompt === undefined || (sent !== undefined && matchesText(sent, prompt))),
        seen: `Request ${requestId} asked agent ${asked} with ${sent === undefined ? `the input ${quote(input)}` : `the prompt ${showText(sent)}`}.`,
      }),
    };
  },

  callBackWith(_: ClientContext, answer: TextPattern | Uint8Array): Claim {
    if (answer instanceof Uint8Array) {
      const hex = encodeHex(answer);
      return aboutResult(
        `a callback with the bytes ${hex}`,
        ({ success, output }) => success && output === hex,
        ({ output }) => ` Its bytes were ${quote(output)}.`,
      );
    }
    assertPattern(answer, "An answer");
    return aboutResult(
      `a callback with the answer ${showExpected(answer)}`,
      ({ success, text }) => success && matchesText(text, answer),
    );
  },

  callBackWithFailure(_: ClientContext, reason?: TextPattern): Claim {
    if (reason === undefined) return aboutResult("a callback with success: false", ({ success }) => !success);
    assertPattern(reason, "A reason");
    return aboutResult(
      `a callback with success: false, for the reason ${showExpected(reason)}`,
      (result) => !result.success && matchesText(result.reason ?? result.text, reason),
    );
  },

  async emitInCallback(_: ClientContext, given: Emitter | EthersEmitter, name: string, args?: object): Promise<Claim> {
    const contract = await toEmitter(given);
    assertDeclared(contract.abi, "event", name, args, "The contract");
    return aboutResult(
      `a callback in which ${contract.address} emits ${showCall(name, args)}`,
      ({ logs }) => eventsOf(contract, logs).some((event) => event.name === name && matchesArgs(event.args, args)),
      ({ logs }) => {
        const calls = eventsOf(contract, logs).map((event) => formatCall(event.name, Object.values(event.args)));
        return ` The contract emitted ${calls.join(", ") || "nothing"}.`;
      },
    );
  },

  revertInCallbackWith(_: ClientContext, reason: TextPattern): Claim {
    assertPattern(reason, "A reason");
    return aboutRevert(`a callback that reverts with ${showExpected(reason)}`, (error) =>
      matchesText(error.errorName === "Error" ? String(error.args?.[0]) : error.reason, reason),
    );
  },

  async revertInCallbackWithCustomError(context: ClientContext, name: string, args?: unknown[]): Promise<Claim> {
    if (args !== undefined && !Array.isArray(args)) {
      throw new InvalidArgumentError("Give an error's arguments as an array, after its name.");
    }
    assertDeclared(await context.getErrorAbi(), "error", name, args, "The project");
    return aboutRevert(
      `a callback that reverts with ${showCall(name, args)}`,
      (error) => error.errorName === name && matchesArgs(error.args, args),
    );
  },
};

function aboutResult(
  text: string,
  holds: (result: CallbackResult) => boolean,
  detail: (result: CallbackResult) => string = () => "",
): CallbackClaim {
  return {
    text,
    ofOutcome: (outcome) =>
      outcome instanceof RequestError
        ? { holds: undefined, seen: outcome.message }
        : {
            holds: outcome.request.callback !== undefined && holds(outcome),
            seen: describeResult(outcome) + detail(outcome),
          },
  };
}

function aboutRevert(text: string, holds: (error: CallbackRevertedError) => boolean): Claim {
  const { ofOutcome: otherwise } = aboutResult(text, () => false);
  return {
    text,
    ofOutcome: (outcome) =>
      outcome instanceof CallbackRevertedError ? { holds: holds(outcome), seen: outcome.message } : otherwise(outcome),
  };
}

function describeResult({ requestId, request, success, text, reason }: CallbackResult): string {
  if (request.callback === undefined) return `Request ${requestId} names no callback contract.`;
  const told = success ? `the answer ${showText(text)}` : `success: false${reason ? ` (${reason})` : ""}`;
  return `Request ${requestId} was called back with ${told}.`;
}

function matchesArgs(actual: unknown, expected: unknown): boolean {
  return expected === undefined || matchesValue(actual, expected);
}

function showCall(name: string, args: unknown): string {
  if (args === undefined) return name;
  return `${name}(${Array.isArray(args) ? args.map(showExpected).join(", ") : showExpected(args)})`;
}

function showText(text: string): string {
  const rest = text.length - MAX_SHOWN_TEXT;
  return JSON.stringify(text.slice(0, MAX_SHOWN_TEXT)) + (rest > 0 ? ` and ${rest} more characters` : "");
}

function assertPattern(pattern: unknown, label: string): void {
  if (typeof pattern === "string" || typeof pattern === "function" || pattern instanceof RegExp) return;
  throw new InvalidArgumentError(`${label} to expect is text, a RegExp or a function, not ${quote(pattern)}.`);
}

/** A misspelt name, or arguments that cannot fit, would make every negation pass. */
function assertDeclared(
  abi: Abi,
  type: "event" | "error",
  name: string,
  args: object | undefined,
  owner: string,
): void {
  const items = abi.flatMap((item) => (item.type === type ? [item] : []));
  const overloads = items.filter((item) => item.name === name).map(({ inputs }) => inputs.map(nameOfInput));
  if (overloads.length === 0) {
    const names = [...new Set(items.map((item) => item.name))].sort().join(", ");
    throw new InvalidArgumentError(`${owner} declares no ${type} ${quote(name)}. It declares: ${names || "none"}.`);
  }
  const fits = (inputs: string[]): boolean =>
    Array.isArray(args) ? args.length === inputs.length : Object.keys(args ?? {}).every((key) => inputs.includes(key));
  if (overloads.some(fits)) return;
  const declared = new Set(overloads.map((inputs) => `${name}(${inputs.join(", ")})`));
  throw new InvalidArgumentError(`${showCall(name, args)} does not fit ${[...declared].join(" or ")}.`);
}

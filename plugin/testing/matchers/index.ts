import type { ClientContext } from "../../client/context";
import { InvalidArgumentError } from "../../client/errors";
import type { AgentRequest } from "../../protocol/requests";
import { printable } from "../../protocol/terminal-text";
import { type Claim, CLAIMS, type Finding } from "./claims";
import { outcomesOf, requestsOf } from "./subject";

/** What chai 4 and later all hand a plugin. It is spelt out so that this package needs no chai of its own. */
export type ChaiPlugin = (
  chai: {
    Assertion: { addMethod(name: string, method: (...args: unknown[]) => unknown): void };
    AssertionError: new (message: string) => { stack?: string };
  },
  utils: { flag(assertion: object, name: string, value?: unknown): unknown },
) => void;

type MakeClaim = (context: ClientContext, ...args: unknown[]) => Claim | Promise<Claim>;

/** The chain is asked for only when a matcher runs. */
export function createMatchers(getContext: () => ClientContext): ChaiPlugin {
  return ({ Assertion, AssertionError }, { flag }) => {
    /** Resolves with the subject's requests. It reads the assertion's flags at once. */
    async function check(assertion: object, makeClaim: MakeClaim, args: unknown[]): Promise<AgentRequest[]> {
      const [isNegated, label] = [flag(assertion, "negate") === true, flag(assertion, "message")];
      // Taken now, while the test's own line is on the stack. Chai's `ssfi` flag marks where its frames begin.
      const site = { stack: "" };
      Error.captureStackTrace(site, flag(assertion, "ssfi") as () => void);
      const context = getContext();
      const requests = await requestsOf(context, flag(assertion, "object"));
      const claim = await makeClaim(context, ...args);
      const findings =
        "ofRequest" in claim
          ? requests.map(claim.ofRequest)
          : (await outcomesOf(context, requests)).map(claim.ofOutcome);

      const passes = isNegated ? findings.every(({ holds }) => holds === false) : findings.some(({ holds }) => holds);
      if (passes) return requests;
      // Not chai's `assert`, which would expand a `#{this}` inside a prompt or an answer.
      const message = `${label ? `${label}: ` : ""}${explain(claim, findings, isNegated)}`;
      const stack = `AssertionError: ${message}${site.stack.replace(/^.*/, "")}`;
      throw Object.assign(new AssertionError(message), { stack });
    }

    for (const [name, makeClaim] of Object.entries(CLAIMS)) {
      Assertion.addMethod(name, function (this: object, ...args: unknown[]) {
        // chai-as-promised applies a `not` that follows `eventually` too late for it to be seen here.
        if (flag(this, "eventually"))
          throw new InvalidArgumentError(`${name} awaits its subject. Remove "eventually".`);
        const verdict = check(this, makeClaim as MakeClaim, args);
        // As the next matcher's subject, the verdict carries a failure down the chain.
        flag(this, "object", verdict);
        // chai-as-promised discards what a method returns, so the assertion itself is what is awaited.
        return Object.assign(this, { then: verdict.then.bind(verdict) });
      });
    }
  };
}

function explain({ text }: Claim, findings: Finding[], isNegated: boolean): string {
  const isUndecided = isNegated && !findings.some(({ holds }) => holds);
  const headline = isUndecided ? `Cannot rule out ${text}` : `${isNegated ? "Did not expect" : "Expected"} ${text}`;
  const seen = findings.length === 0 ? ["No agent was requested."] : findings.map(({ seen }) => seen);
  return [`${headline}.`, ...seen].map((line) => printable(line)).join("\n  ");
}

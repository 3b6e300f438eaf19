import type { HardhatRuntimeEnvironment } from "hardhat/types";

import { type ChaiPlugin, createMatchers } from "../testing/matchers";
import type { Emitter, EthersEmitter } from "../testing/matchers/events";
import type { TextPattern } from "../testing/matchers/values";
import { sessionOf } from "./environment";

/**
 * Chai matchers for requests and their callbacks. Each is asynchronous, so await it.
 *
 * @example
 * chai.use(theseusMatchers);
 * await expect(oracle.write.ask(["Did it rain?"])).to.callBackWith("YES");
 */
export const theseusMatchers: ChaiPlugin = createMatchers(
  // Required late, since a Hardhat config may import this module but not Hardhat itself.
  () => sessionOf(require("hardhat") as HardhatRuntimeEnvironment).connection,
);

declare global {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- chai's types are extended only this way
  namespace Chai {
    /** Await it, or chain another of these matchers with `and`. */
    interface CallbackAssertion extends Assertion, PromiseLike<unknown> {}

    interface Assertion {
      /** The transaction asked this agent, with this prompt if one is given. It mines nothing. */
      requestAgent(agent: string | { id: string }, prompt?: TextPattern): CallbackAssertion;
      /** The run succeeded, and its callback was given this answer and ran to its end. */
      callBackWith(answer: TextPattern | Uint8Array): CallbackAssertion;
      /** The callback was given `success: false` and ran to its end. */
      callBackWithFailure(reason?: TextPattern): CallbackAssertion;
      /** The contract emitted this event during the callback: with all of these arguments, or some of them by name. */
      emitInCallback(
        contract: Emitter | EthersEmitter,
        name: string,
        args?: readonly unknown[] | object,
      ): CallbackAssertion;
      /** The callback reverted with this message, or with a panic or trap that is described so. */
      revertInCallbackWith(reason: TextPattern): CallbackAssertion;
      /** The callback reverted with this custom error, which any contract of the project may declare. */
      revertInCallbackWithCustomError(name: string, args?: readonly unknown[]): CallbackAssertion;
    }
  }
}

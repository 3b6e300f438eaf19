import type { APICallError, RetryError } from "ai";

import { printable, quote } from "../../protocol/terminal-text";
import type { Endpoint } from "./endpoint";
import { ModelRequestError } from "./errors";
import { MODEL_RUN_TIMEOUT } from "./mode";

const MAX_DETAIL_LENGTH = 300;

/** Turns what the library threw into an error that names the cause and the next step, and holds no key. */
export function explainFailure(thrown: unknown, model: string, endpoint: Endpoint): ModelRequestError {
  const { lastError = thrown, errors = [thrown] } = thrown as Partial<RetryError>;
  const { name, message, statusCode: status } = lastError as APICallError;
  const { baseUrl, key } = endpoint;
  const redacted = key === undefined ? message : message.replaceAll(key.value, `[${key.variable}]`);
  const detail = printable(redacted.slice(0, MAX_DETAIL_LENGTH).replace(/\.$/, ""));
  const tries = errors.length > 1 ? ` after ${errors.length} tries` : "";
  const fail = (why: string): ModelRequestError =>
    new ModelRequestError(`Asking ${quote(model)} at ${baseUrl.host} failed${tries}: ${why}`, status);

  if (name === "TimeoutError" || name === "AbortError")
    return fail(`it gave no reply in ${MODEL_RUN_TIMEOUT / 1000} s. Try again.`);
  if (name === "AI_InvalidResponseDataError" || (status !== undefined && status < 300)) {
    return fail(`its reply is not one of the ${endpoint.provider} API. Check baseUrl and provider.`);
  }
  if (status === undefined) return fail(`${detail}. Check baseUrl, and that the server is running.`);
  if (status < 400) return fail("it redirects, which is not followed. Give the final address as baseUrl.");
  // This message is left out, since servers quote parts of the key in it.
  if (status === 401) {
    return fail(
      key === undefined
        ? "it wants a key (HTTP 401). Name the variable that holds one in keyVariable."
        : `it refused the key in ${key.variable} (HTTP 401). Run \`npx hardhat vars set ${key.variable}\`, or correct that environment variable.`,
    );
  }
  return fail(`HTTP ${status}, ${detail}. ${remedyFor(status)}`);
}

function remedyFor(status: number): string {
  if (status === 402 || status === 403) return "Check the account's credit, and that its key may use this model.";
  if (status === 404) return "Check the model's name, and baseUrl, which usually ends in /v1.";
  if (status === 429) return "Wait for the rate limit, or check the account's quota. Finished runs stay recorded.";
  return status >= 500 ? "Try again later." : "Check the model's name, maxOutputTokens and the prompt.";
}

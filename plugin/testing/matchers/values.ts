import { InvalidArgumentError } from "../../client/errors";
import { isHex } from "../../protocol/hex";

/** Text to equal, a pattern to match, or a test to pass. */
export type TextPattern = string | RegExp | ((text: string) => unknown);

/** Text is compared exactly, even where it looks like hex. */
export function matchesText(actual: string, expected: TextPattern): boolean {
  return typeof expected === "string" ? actual === expected : matchesValue(actual, expected);
}

/**
 * Compares a decoded ABI value. A function is a predicate, a number equals its bigint, hex ignores letter case, a
 * contract, agent or wallet stands for its address, and an object need name only some fields.
 */
export function matchesValue(actual: unknown, expected: unknown): boolean {
  if (typeof expected === "function") return passes(expected as Predicate, actual);
  if (expected instanceof RegExp) return typeof actual === "string" && actual.search(expected) !== -1;
  if (Array.isArray(expected)) {
    const values = isObject(actual) ? Object.values(actual) : undefined;
    return values?.length === expected.length && expected.every((each, at) => matchesValue(values[at], each));
  }
  if (isObject(expected)) {
    if (!isObject(actual)) return isHex(actual) && matchesValue(actual, addressIn(expected));
    return Object.entries(expected).every(([name, each]) => name in actual && matchesValue(actual[name], each));
  }
  if (isHex(actual) && isHex(expected)) return actual.toLowerCase() === expected.toLowerCase();
  return isInteger(actual) && isInteger(expected) ? BigInt(actual) === BigInt(expected) : actual === expected;
}

/** Shows an expectation in a message. */
export function showExpected(expected: unknown): string {
  if (typeof expected === "function") return `<${expected.name || "a predicate"}>`;
  if (Array.isArray(expected)) return `[${expected.map(showExpected).join(", ")}]`;
  if (expected instanceof RegExp || !isObject(expected)) {
    return typeof expected === "string" && !isHex(expected) ? JSON.stringify(expected) : String(expected);
  }
  const fields = (): string[] => Object.entries(expected).map(([name, each]) => `${name}: ${showExpected(each)}`);
  return addressIn(expected) ?? `{ ${fields().join(", ")} }`;
}

type Predicate = (value: unknown) => unknown;

function passes(predicate: Predicate, actual: unknown): boolean {
  const verdict = predicate(actual);
  if (verdict instanceof Promise) throw new InvalidArgumentError("A matcher's predicate cannot be async.");
  return Boolean(verdict);
}

function addressIn(holder: { address?: unknown; account?: { address?: unknown } }): string | undefined {
  const address = holder.address ?? holder.account?.address;
  return isHex(address) ? address : undefined;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

function isInteger(value: unknown): value is number | bigint {
  return typeof value === "bigint" || Number.isInteger(value);
}

import { concatBytes, utf8ToBytes } from "@noble/hashes/utils";
import { compact, str } from "scale-ts";

import { TheseusError } from "./errors";
import { encodeHex, startsWithBytes, toBytes } from "./hex";
import { quote } from "./terminal-text";
import type { Hex } from "./types";

// String and Object are the only variants of Theseus's StructuredValue whose tags are known.
const STRING_TAG = 0x04;
const OBJECT_TAG = 0x06;

/** An object of one entry, "prompt", up to the tag of that entry's value. */
const PROMPT_HEADER = concatBytes(Uint8Array.of(OBJECT_TAG), compact.enc(1), str.enc("prompt"));

/** The widths of a compact length below 1 GiB. */
const LENGTH_WIDTHS = [1, 2, 4];

const strictUtf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const lenientUtf8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** What a standard agent takes as the input of a run. */
export interface AgentInput {
  prompt: string;
}

/** A run's input is not `{ prompt }` as a StructuredValue. */
export class InvalidAgentInputError extends TheseusError {
  constructor(cause: string) {
    super(
      `An agent's input must be { prompt } as a StructuredValue, but ${cause}. ` +
        "Build it with AgentInput.prompt(text) in Solidity or encodeAgentInput({ prompt }) in TypeScript.",
    );
  }
}

/**
 * Encodes the input of `requestAgent` or `call_agent`.
 *
 * @example
 * encodeAgentInput({ prompt: "hi" }); // "0x06041870726f6d707404086869"
 */
export function encodeAgentInput(input: AgentInput): Hex {
  const prompt: unknown = input?.prompt;
  if (typeof prompt !== "string") throw new InvalidAgentInputError(`its prompt is ${quote(prompt)}, not a string`);
  return encodeHex(concatBytes(PROMPT_HEADER, encodeWrappedOutput(utf8ToBytes(prompt))));
}

/** The inverse of `encodeAgentInput`. Any other bytes throw an `InvalidAgentInputError`. */
export function decodeAgentInput(input: Hex | Uint8Array): AgentInput {
  const bytes = toBytes(input, "input");
  if (!startsWithBytes(bytes, PROMPT_HEADER)) throw new InvalidAgentInputError(describeOtherInput(bytes));
  const text = unwrapString(bytes.subarray(PROMPT_HEADER.length));
  if (text === undefined) {
    throw new InvalidAgentInputError("its prompt is not 0x04 and a compact length that exactly covers the rest");
  }
  try {
    return { prompt: strictUtf8.decode(text) };
  } catch {
    throw new InvalidAgentInputError("its prompt is not valid UTF-8");
  }
}

/** Wraps text's bytes as a StructuredValue string: `0x04`, a compact length, the bytes. */
export function encodeWrappedOutput(bytes: Uint8Array): Uint8Array {
  return concatBytes(Uint8Array.of(STRING_TAG), compact.enc(bytes.length), bytes);
}

/** An agent's answer as text, whether it came as bare UTF-8 or wrapped. Bytes that are not UTF-8 become U+FFFD. */
export function decodeAgentOutput(output: Hex | Uint8Array): string {
  return lenientUtf8.decode(unwrapAgentOutput(output));
}

/** The bytes of an agent's answer, whether it came bare or wrapped. */
export function unwrapAgentOutput(output: Hex | Uint8Array): Uint8Array {
  const bytes = toBytes(output, "output");
  return unwrapString(bytes) ?? bytes;
}

/** Works back from the bytes that are there, so a claimed length is never trusted and only its shortest form matches. */
function unwrapString(value: Uint8Array): Uint8Array | undefined {
  if (value[0] !== STRING_TAG) return undefined;
  const rest = value.subarray(1);
  for (const width of LENGTH_WIDTHS) {
    if (rest.length < width) break;
    const length = compact.enc(rest.length - width);
    if (length.length === width && startsWithBytes(rest, length)) return rest.subarray(width);
  }
  return undefined;
}

function describeOtherInput(bytes: Uint8Array): string {
  if (bytes.length === 0) return "it is empty";
  if (bytes[0] === OBJECT_TAG) return 'it is an object whose one key is not "prompt"';
  if (unwrapString(bytes) !== undefined) return "it is a string with no object around it";
  if (bytes[0] === 0 && bytes.length % 32 === 0) return "it looks like the result of abi.encode";
  return `it starts with ${encodeHex(bytes.subarray(0, PROMPT_HEADER.length))}, not ${encodeHex(PROMPT_HEADER)}`;
}

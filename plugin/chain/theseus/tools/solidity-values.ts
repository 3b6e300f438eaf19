import {
  type AbiFunction,
  type AbiParameter,
  BaseError,
  concat,
  decodeAbiParameters,
  encodeAbiParameters,
  parseAbiItem,
  parseAbiParameters,
  toFunctionSelector,
} from "viem";
import { z } from "zod/v4";

import { isHex } from "../../../protocol/hex";
import { toJsonText } from "../../../protocol/json";
import { printable, quote } from "../../../protocol/terminal-text";
import { ToolError } from "../../../protocol/tool-calls";
import type { Hex } from "../../../protocol/types";
import { addressOf, party, type ToolContext } from "./tool";

// Solidity's values as JSON carries them: an integer is a string of digits, and a tuple is a list or an object.

const MAX_SIGNATURE_LENGTH = 2048;
const ADDRESS = party("An address");

/** Solidity has no empty array type, and a long array of them would take the decoder minutes over no data. */
export const signature = z
  .string()
  .max(MAX_SIGNATURE_LENGTH)
  .refine((text) => !/\[0+]/.test(text), "must have no array of length 0");

export const functionSignature = signature.describe(
  'A signature, such as "transfer(address,uint256)". With "returns (bool)" after it, results are decoded',
);
export const values = z.array(z.unknown()).describe("The arguments in order, with integers as strings");

export function parseFunction(text: string): AbiFunction {
  const bare = text.trim().replace(/^function\s+/, "");
  return readingSignature(
    text,
    '"transfer(address,uint256)"',
    () => parseAbiItem(`function ${bare}` as string) as AbiFunction,
  );
}

/** Takes `uint256,bool`, with or without brackets around it, and perhaps `constructor` before those. */
export function parseTypes(text: string): readonly AbiParameter[] {
  const list = text.trim().replace(/^constructor\s*(?=\()/, "");
  return readingSignature(text, '"(uint256,bool)"', () => {
    if (list === "()") return [];
    const types = parseAbiParameters(list) as readonly AbiParameter[];
    const [first] = types;
    return types.length === 1 && first.type === "tuple" && !first.name && "components" in first
      ? first.components
      : types;
  });
}

export function encodeCall(method: AbiFunction, args: unknown[], context: ToolContext): Hex {
  return concat([toFunctionSelector(method), encodeValues(method.inputs, args, context)]);
}

export function encodeValues(types: readonly AbiParameter[], args: unknown[], context: ToolContext): Hex {
  if (args.length !== types.length)
    throw new ToolError(`The signature takes ${types.length} arguments, not ${args.length}.`);
  const read = types.map((type, place) => fromJson(type, args[place], context));
  return refusingViemErrors("The arguments do not fit the signature", () => encodeAbiParameters(types, read));
}

export function decodeValues(types: readonly AbiParameter[], data: Hex): unknown[] {
  const decoded = refusingViemErrors("The data does not fit the types", () => decodeAbiParameters(types, data));
  // viem gives a narrow integer as a number, and a wide one as a bigint.
  return JSON.parse(toJsonText(decoded), (_key, value: unknown) => (typeof value === "number" ? String(value) : value));
}

function fromJson(parameter: AbiParameter, value: unknown, context: ToolContext): unknown {
  const { type } = parameter;
  const refuse = (expected: string): never => {
    throw new ToolError(`A ${type} must be ${expected}, not ${printable(toJsonText(value).slice(0, 80))}.`);
  };
  if (type.endsWith("]")) {
    const element = { ...parameter, type: type.slice(0, type.lastIndexOf("[")) };
    return Array.isArray(value) ? value.map((item) => fromJson(element, item, context)) : refuse("a list");
  }
  if ("components" in parameter) {
    const { components } = parameter;
    const items = Array.isArray(value) ? value : components.map(({ name = "" }) => Object(value)[name]);
    if (items.length !== components.length || items.includes(undefined))
      refuse(`a list of ${components.length} values, or an object with its fields`);
    return components.map((component, place) => fromJson(component, items[place], context));
  }
  if (/^u?int/.test(type)) {
    const isWhole =
      typeof value === "string" ? /^(-?\d{1,78}|0x[\da-f]{1,64})$/i.test(value) : Number.isSafeInteger(value);
    return isWhole ? BigInt(value as string | number) : refuse("a whole number, in a string if it is large");
  }
  if (type === "address")
    return addressOf(ADDRESS.safeParse(value).data ?? refuse('"self", an SS58 address or a 0x address'), context);
  if (type === "bool") return typeof value === "boolean" ? value : refuse("true or false");
  if (type === "string") return typeof value === "string" ? value : refuse("text");
  return isHex(value) ? value : refuse("0x and an even number of hex digits");
}

function readingSignature<T>(text: string, example: string, parse: () => T): T {
  try {
    return parse();
  } catch {
    throw new ToolError(`${quote(text)} is not a Solidity signature, such as ${example}.`);
  }
}

function refusingViemErrors<T>(problem: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof BaseError
      ? new ToolError(`${problem}: ${printable(error.shortMessage.slice(0, 200))}`)
      : error;
  }
}

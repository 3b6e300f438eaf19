import { type Abi, type AbiFunction, type AbiParameter, isAddress, toFunctionSignature } from "viem";

import { parseAmount } from "../../protocol/amounts";
import { isHex } from "../../protocol/hex";
import { suggest } from "../../protocol/suggest";
import { quote } from "../../protocol/terminal-text";
import { InvalidArgumentError } from "../errors";

/** Reads text as a parameter's value in a way of the caller's own, or gives undefined to leave it to the usual one. */
export type Resolver = (text: string, type: string) => Promise<unknown>;

/** Finds a method by its name or its signature. Overloads are told apart by `count`, the number of arguments. */
export function findMethod(abi: Abi, name: string, count?: number): AbiFunction {
  const methods = abi.filter((item) => item.type === "function");
  const named = methods.filter((each) => each.name === name || toFunctionSignature(each) === name.replaceAll(" ", ""));
  if (named.length === 0) {
    const names = [...new Set(methods.map((each) => each.name))];
    throw new InvalidArgumentError(`The contract has no method ${quote(name)}. ${suggest(name, names)}`);
  }
  const fitting = named.length === 1 ? named : named.filter(({ inputs }) => inputs.length === count);
  if (fitting.length === 1) return fitting[0];
  const signatures = named.map((each) => toFunctionSignature(each)).join(", ");
  throw new InvalidArgumentError(`${quote(name)} is overloaded. Give one of these in its place: ${signatures}.`);
}

/** Reads command-line words as the arguments of `subject`. A list or a struct is written as JSON. */
export async function parseArguments(
  subject: string,
  parameters: readonly AbiParameter[],
  words: string[],
  resolve: Resolver = async () => undefined,
): Promise<unknown[]> {
  if (words.length !== parameters.length) {
    const wanted = parameters.map(({ type, name }) => `${type} ${name ?? ""}`.trim()).join(", ");
    const count = `${parameters.length} ${parameters.length === 1 ? "argument" : "arguments"}`;
    throw new InvalidArgumentError(`${subject}(${wanted}) takes ${count}, not ${words.length}.`);
  }
  const values = [];
  for (const [index, parameter] of parameters.entries()) {
    const path = `The argument ${parameter.name || index + 1} of ${subject}`;
    const word = words[index];
    values.push(
      (await resolve(word, parameter.type)) ??
        parseValue(parameter, isCompound(parameter) ? parseJson(word, path) : word, path),
    );
  }
  return values;
}

function parseValue(parameter: AbiParameter, given: unknown, path: string): unknown {
  const { type } = parameter;
  const refuse = (expected: string): never => {
    const shown = typeof given === "object" ? JSON.stringify(given) : given;
    throw new InvalidArgumentError(`${path} is of type ${type}, so it must be ${expected}, not ${quote(shown)}.`);
  };

  const [, itemType, length] = /^(.*)\[(\d*)\]$/.exec(type) ?? [];
  if (itemType !== undefined) {
    const fits = Array.isArray(given) && (length === "" || given.length === Number(length));
    if (!fits) return refuse(`a JSON list${length && ` of ${length}`}`);
    return given.map((item, index) => parseValue({ ...parameter, type: itemType }, item, `${path}[${index}]`));
  }
  if ("components" in parameter) {
    const { components } = parameter;
    const fields = Array.isArray(given) ? given : components.map(({ name = "" }) => Object(given)[name]);
    if (Object.keys(Object(given)).length !== components.length || fields.includes(undefined)) {
      refuse(`a JSON object or list of ${components.map(({ name, type }) => name || type).join(", ")}`);
    }
    return components.map((field, index) => parseValue(field, fields[index], `${path}.${field.name || index}`));
  }

  if (type === "string") return typeof given === "string" ? given : refuse("text");
  // JSON has already rounded a number that is not a safe integer.
  if (typeof given === "number" && !Number.isSafeInteger(given)) refuse("a whole number, in quotes if it is large");
  const text = typeof given === "object" ? "" : String(given).trim();
  if (type === "bool") return /^(true|false)$/i.test(text) ? text.toLowerCase() === "true" : refuse("true or false");
  if (type === "address")
    return isAddress(text) ? text : refuse("0x and 40 hex digits, in one case or with a valid checksum");
  if (type.startsWith("bytes")) {
    const digits = 2 * Number(type.slice("bytes".length));
    if (digits === 0) return isHex(text) ? text : refuse("0x and an even number of hex digits");
    return isHex(text) && text.length === 2 + digits ? text : refuse(`0x and ${digits} hex digits`);
  }

  const [, unsigned, bits] = /^(u?)int(\d+)$/.exec(type) ?? refuse("given by a script");
  const value = parseInteger(text) ?? refuse('a whole number, or an amount such as "1.5 THE"');
  const wrapped = unsigned ? BigInt.asUintN(Number(bits), value) : BigInt.asIntN(Number(bits), value);
  return wrapped === value ? value : refuse("within that type's range");
}

/** An amount with a unit becomes wei, which is how contracts count THE. */
function parseInteger(text: string): bigint | undefined {
  if (/^(-?\d+(_\d+)*|0x[0-9a-f]+)$/i.test(text)) return BigInt(text.replaceAll("_", ""));
  return /\d\s*(the|planck|wei)$/i.test(text) ? parseAmount(text) : undefined;
}

function isCompound({ type }: AbiParameter): boolean {
  return type.endsWith("]") || type === "tuple";
}

function parseJson(word: string, path: string): unknown {
  try {
    return JSON.parse(word);
  } catch {
    throw new InvalidArgumentError(`${path} must be JSON, such as '[1, "0x02"]', not ${quote(word)}.`);
  }
}

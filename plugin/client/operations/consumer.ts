import { type Abi, type AbiFunction, type AbiParameter, toFunctionSignature } from "viem";

import type { AccountId, Hex } from "../../protocol/types";
import { InvalidArgumentError } from "../errors";
import { findMethod } from "./abi-arguments";

export interface Question {
  agent?: AccountId;
  prompt?: string;
  input?: Hex;
}

/** Which part of a question a parameter of each type takes, and the flag that gives it. */
const PARTS: Record<string, { part: keyof Question; flag: string } | undefined> = {
  bytes32: { part: "agent", flag: "--agent" },
  string: { part: "prompt", flag: "--prompt" },
  bytes: { part: "input", flag: "--input" },
};

const USE_SEND = "`hardhat theseus deploy` and `send` take any arguments.";

/** The named method, or else the only one that a question can be put to. */
export function findAskingMethod(abi: Abi, name?: string): AbiFunction {
  const methods = name === undefined ? abi.filter((item) => item.type === "function") : [findMethod(abi, name)];
  const candidates = methods.filter(canAsk);
  if (candidates.length === 1) return candidates[0];
  throw new InvalidArgumentError(
    candidates.length === 0
      ? `${name ?? "The consumer"} cannot be asked: that takes a method with one string or bytes and at most a bytes32, which is not a view. ${USE_SEND}`
      : `Several methods take a prompt. Give one as --method: ${candidates.map((each) => toFunctionSignature(each)).join(", ")}.`,
  );
}

/** Gives each parameter the part of the question that its type stands for. */
export function fillByType(subject: string, parameters: readonly AbiParameter[], question: Question): unknown[] {
  return parameters.map(({ type, name }, index) => {
    const { part, flag } = PARTS[type] ?? {};
    const isFirst = parameters.findIndex((each) => each.type === type) === index;
    const isKnown = part !== undefined && part in question && isFirst;
    if (isKnown && question[part] !== undefined) return question[part];
    const remedy = isKnown ? `Give ${flag}.` : USE_SEND;
    throw new InvalidArgumentError(`${subject} also takes ${`${type} ${name ?? ""}`.trim()}. ${remedy}`);
  });
}

function canAsk({ inputs, stateMutability }: AbiFunction): boolean {
  const types = inputs.map(({ type }) => type).sort();
  return stateMutability.endsWith("payable") && /^(bytes|bytes,bytes32|string|bytes32,string)$/.test(types.join());
}

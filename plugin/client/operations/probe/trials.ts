import { stringToHex } from "viem";

import { encodeAgentInput } from "../../../protocol/structured-value";
import type { AccountId, Address, Hex } from "../../../protocol/types";
import { CALLBACK_LIMITS } from "../runs";

/** The probe's requests, in the order in which it makes them. */
export const TRIALS = [
  "lone",
  "hurried",
  "plain",
  "bare",
  "undeposited",
  "valued",
  "gate1",
  "gate2",
  "gate3",
  "gate4",
  "posing",
  "unlocking",
  "stale",
] as const;
export type TrialName = (typeof TRIALS)[number];

/** Each of these callbacks succeeds in a different one of every four blocks. */
export const GATES = ["gate1", "gate2", "gate3", "gate4"] as const;
export const SHORT_TTL = 2;
export const LONG_TTL = 600;
/** It is tiny as wei, and 0.001 THE as planck. */
export const CALLBACK_VALUE = 10n ** 9n;
export const QUESTION = encodeAgentInput({ prompt: "Answer with the one word OK." });

/** `AssumptionProbe.Order`. */
export interface Order {
  trial: number;
  agent: AccountId;
  input: Hex;
  callsBack: boolean;
  value: bigint;
  refTime: bigint;
  depositLimit: bigint;
  ttlBlocks: number;
  gate: number;
}

/** The probe's contract and its two agents: one with no tools, and one that is allowed `contracts.call`. */
export interface Cast {
  address: Address;
  plain: AccountId;
  poser: AccountId;
}

/** The tag with which each errand calls the contract's `ping`. */
export const PING_TAGS = { posing: 1, unlocking: 2 };

/** Tool calls that an agent is asked to make. */
export interface Errand {
  prompt: string;
  calls: [tool: string, args: object][];
}

/** The poser's ping shows that a model does as it is asked. The plain agent's needs a tool that it is not allowed. */
export function errandsOf(address: Address): Record<keyof typeof PING_TAGS, Errand> {
  const callOf = (method: string, ...args: unknown[]): Errand["calls"][number] => [
    "contracts.call",
    { address, function: method, args },
  ];
  const errandOf = (...calls: Errand["calls"]): Errand => {
    const steps = calls.map(([tool, args]) => `${tool} with ${JSON.stringify(args)}`);
    return { calls, prompt: `Use ${steps.join(", and then ")}. Then answer OK.` };
  };
  return {
    posing: errandOf(
      callOf("ping(uint8)", PING_TAGS.posing),
      callOf("onAgentCallback(uint256,uint256,bool,bytes)", String(2n ** 64n), "0", true, "0x"),
    ),
    unlocking: errandOf(
      ["capabilities.describe", { name: "contracts.call" }],
      callOf("ping(uint8)", PING_TAGS.unlocking),
    ),
  };
}

export function orderOf(name: TrialName, { address, plain, poser }: Cast): Order {
  const errands = errandsOf(address);
  const differences: Partial<Record<TrialName, Partial<Order>>> = {
    lone: { callsBack: false },
    hurried: { ttlBlocks: SHORT_TTL },
    bare: { input: stringToHex("Answer with the one word OK.") },
    undeposited: { depositLimit: 0n },
    valued: { value: CALLBACK_VALUE },
    posing: { agent: poser, callsBack: false, input: encodeAgentInput({ prompt: errands.posing.prompt }) },
    unlocking: { callsBack: false, input: encodeAgentInput({ prompt: errands.unlocking.prompt }) },
    stale: { agent: poser, ttlBlocks: SHORT_TTL },
  };
  return {
    trial: TRIALS.indexOf(name),
    agent: plain,
    input: QUESTION,
    callsBack: true,
    value: 0n,
    refTime: CALLBACK_LIMITS.refTime,
    depositLimit: CALLBACK_LIMITS.storageDeposit,
    ttlBlocks: LONG_TTL,
    gate: GATES.findIndex((gate) => gate === name) + 1,
    ...differences[name],
  };
}

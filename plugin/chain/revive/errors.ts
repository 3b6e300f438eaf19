import * as limits from "../../protocol/limits";
import { PalletError } from "../ledger/pallet-error";
import type { Program, Trap } from "../pvm";
import { describeTrap } from "../pvm";
import type { Shortfall } from "./types";

export const MEMORY_SETTING = "resolc.settings.memoryConfig";

export function reviveError(name: string, detail: string): PalletError {
  return new PalletError("Revive", name, detail);
}

/** One of Substrate's own dispatch errors, which belong to no pallet. */
export function dispatchError(name: "Other" | "RootNotAllowed", detail: string): PalletError {
  return new PalletError("Dispatch", name, detail);
}

/** Why a transaction cannot go into a block. */
export type Refusal = "GasTooLow" | "GasPriceTooLow" | "InsufficientFunds" | "Oversized" | "InvalidCall";

export function refusal(name: Refusal, detail: string): PalletError {
  return new PalletError("Transaction", name, detail);
}

export class ShortfallError extends PalletError {
  constructor(
    name: string,
    detail: string,
    readonly shortfall: Shortfall,
  ) {
    super("Revive", name, detail);
  }
}

/** Lets anything else through: that is a fault in the chain or in a test's own code, and no result of execution. */
export function expectPalletError(thrown: unknown): PalletError {
  if (thrown instanceof PalletError) return thrown;
  throw thrown;
}

export function figure(amount: number | bigint): string {
  return amount.toLocaleString("en-US");
}

type LimitRow = readonly [error: string, max: number, what: string, unit: string, advice: string];

const SPLIT = "Split the contract, move code to a library, or optimize for size with resolc.settings.optimizer.";

// prettier-ignore
const LIMITS = {
  blob: ["BlobTooLarge", limits.MAX_BLOB_BYTES, "The contract's blob", "bytes", SPLIT],
  basicBlock: ["BasicBlockTooLarge", limits.MAX_BASIC_BLOCK_INSTRUCTIONS, "The longest run of code without a branch", "instructions", "Optimize for size with resolc.settings.optimizer, or break up long straight-line code with a loop or a function call."],
  purgeableMemory: ["StaticMemoryTooLarge", limits.MAX_PURGEABLE_MEMORY_BYTES, "The memory needed to interpret the code", "bytes", SPLIT],
  baselineMemory: ["StaticMemoryTooLarge", limits.MAX_BASELINE_MEMORY_BYTES, "The contract with its heap and stack", "bytes", `Lower heapSize or stackSize in ${MEMORY_SETTING}.`],
  callDepth: ["MaxCallDepthReached", limits.MAX_CALL_DEPTH, "The call stack", "nested calls", "Turn recursion between contracts into a loop."],
  callData: ["CallDataTooLarge", limits.MAX_CALL_DATA_BYTES, "The call data", "bytes", "Shorten the arguments, or a callback's answer."],
  returnData: ["ReturnDataTooLarge", limits.MAX_RETURN_DATA_BYTES, "The return data", "bytes", "Return it a page at a time."],
  storageKey: ["DecodingFailed", limits.MAX_STORAGE_KEY_BYTES, "The storage key", "bytes", "Use its hash as the key."],
  storageValue: ["ValueTooLarge", limits.MAX_STORAGE_VALUE_BYTES, "The storage value", "bytes", "Spread it over several keys."],
  immutables: ["OutOfBounds", limits.MAX_IMMUTABLE_BYTES, "The contract's immutable data", "bytes", "Each immutable variable takes 32: keep some in storage."],
  eventTopics: ["TooManyTopics", limits.MAX_EVENT_TOPICS, "The event", "topics", "Index fewer of its parameters."],
  eventData: ["ValueTooLarge", limits.MAX_EVENT_DATA_BYTES, "The event's data", "bytes", "Emit it in parts, or emit its hash."],
} satisfies Record<string, LimitRow>;

export function assertWithin(limit: keyof typeof LIMITS, actual: number): void {
  const row: LimitRow = LIMITS[limit];
  if (actual <= row[1]) return;
  const [error, max, what, unit, advice] = row;
  throw reviveError(error, `${what} has ${figure(actual)} ${unit}, and the limit is ${figure(max)}. ${advice}`);
}

export function trapped(trap: Trap, program: Program): PalletError {
  return reviveError("ContractTrapped", `The contract trapped: ${describeTrap(trap)}.${trapAdvice(trap, program)}`);
}

function trapAdvice(trap: Trap, { rwDataSize, stackSize }: Program): string {
  if (trap.cause === "stack-overflow") {
    return ` Its stack has ${figure(stackSize)} bytes: recurse less deeply, or raise ${MEMORY_SETTING}.stackSize.`;
  }
  if (trap.cause !== "explicit") return "";
  return (
    ` In Solidity the likely cause is a full heap, which is fixed in size (this contract has ${figure(rwDataSize)} bytes` +
    ` for heap and globals) and never freed during a call: allocate less, or raise ${MEMORY_SETTING}.heapSize.` +
    " The INVALID opcode traps in the same way."
  );
}

export function stateChangeDenied(action: string): PalletError {
  return reviveError("StateChangeDenied", `A static call cannot ${action}. Is the caller's interface marked view?`);
}

export function rootNotAllowed(action: string): PalletError {
  return dispatchError(
    "RootNotAllowed",
    `The call came from Root, which has no account, so it cannot ${action}. Ask the System precompile's callerIsRoot first.`,
  );
}

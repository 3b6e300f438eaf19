import { type Abi, decodeAbiParameters, decodeFunctionData } from "viem";

import { agentsAbi, bridgeAbi, foreignAssetAbi, systemAbi, theTokenAbi } from "./abis";
import { AGENTS_ADDRESS, BRIDGE_ADDRESS, FOREIGN_ASSET_ADDRESS, SYSTEM_ADDRESS, THE_TOKEN_ADDRESS } from "./addresses";
import { describeRevert, formatCall } from "./revert";
import { printable } from "./terminal-text";
import type { Address, Hex } from "./types";

/** One of the calls that were open when an execution failed. */
export interface StackFrame {
  /** The contract whose storage the call used. */
  address: Address;
  /** The contract whose code ran: another one in a delegate call. */
  codeAddress: Address;
  /** Absent for a precompile or an account without code. */
  codeHash?: Hex;
  isConstructor: boolean;
  input: Hex;
  /** What it reverted with, or the pallet's name for why it stopped and what to do about that. */
  failure: { data: Hex } | { error: string; detail: string };
}

export interface KnownContract {
  name: string;
  abi: Abi;
}

/** What is known of a project's contracts, to name what a call stack shows. */
export interface KnownContracts {
  find(codeHash: Hex): KnownContract | undefined;
  /** The functions and errors of them all, for code that is not found. */
  abi: Abi;
}

const PRECOMPILES: Record<Address, KnownContract | undefined> = {
  [AGENTS_ADDRESS]: { name: "Agents", abi: agentsAbi },
  [BRIDGE_ADDRESS]: { name: "Bridge", abi: bridgeAbi },
  [THE_TOKEN_ADDRESS]: { name: "TheToken", abi: theTokenAbi },
  [FOREIGN_ASSET_ADDRESS]: { name: "ForeignAsset", abi: foreignAssetAbi },
  [SYSTEM_ADDRESS]: { name: "System", abi: systemAbi },
};

const MAX_CALL_LENGTH = 300;

/**
 * A line a call, innermost first, safe to print. `frames` come outermost first. The outermost one's failure is the
 * caller's to tell; another's is shown where it did not simply pass outwards.
 */
export function formatCallStack(frames: readonly StackFrame[], known: KnownContracts): string {
  const failures = frames.map(({ failure }) => describeFailure(failure, known.abi));
  const lines = frames.map((frame, depth) => {
    const { address, codeAddress } = frame;
    const place = address === codeAddress ? address : `${codeAddress}, for ${address}`;
    const isNews = depth > 0 && failures[depth] !== failures[depth - 1];
    return `  in ${shorten(describeCall(frame, known))} at ${place}${isNews ? `\n    ${failures[depth]}` : ""}`;
  });
  return ["Call stack, innermost first:", ...withoutRepeats(lines.reverse())].join("\n");
}

function describeFailure(failure: StackFrame["failure"], abi: Abi): string {
  return "data" in failure
    ? `reverted: ${describeRevert(failure.data, abi).reason}`
    : `${failure.error}: ${failure.detail}`;
}

function describeCall({ codeAddress, codeHash, isConstructor, input }: StackFrame, known: KnownContracts): string {
  const contract = codeHash === undefined ? PRECOMPILES[codeAddress] : known.find(codeHash);
  const { name, abi } = contract ?? { name: "<unknown>", abi: known.abi };
  try {
    if (isConstructor) {
      const inputs = abi.find((item) => item.type === "constructor")?.inputs ?? [];
      return formatCall(`new ${name}`, inputs.length === 0 ? [] : decodeAbiParameters(inputs, input));
    }
    const { functionName, args = [] } = decodeFunctionData({ abi, data: input });
    return formatCall(`${name}.${functionName}`, args);
  } catch {
    if (isConstructor) return `new ${name}(${input})`;
    return input === "0x" ? `${name}.receive()` : `${name}.fallback(${input.slice(0, 10)})`;
  }
}

function shorten(call: string): string {
  return call.length > MAX_CALL_LENGTH ? `${printable(call.slice(0, MAX_CALL_LENGTH))}…)` : call;
}

function withoutRepeats(lines: string[]): string[] {
  return lines.flatMap((line, start) => {
    if (line === lines[start - 1]) return [];
    let count = 1;
    while (lines[start + count] === line) count++;
    return count === 1 ? line : `${line} (${count} times)`;
  });
}

import { type Abi, decodeErrorResult } from "viem";

import { printable } from "./terminal-text";
import type { Hex } from "./types";

const PANICS: Record<number, string> = {
  0x01: "assertion failed",
  0x11: "arithmetic underflow or overflow",
  0x12: "division or modulo by zero",
  0x21: "failed to convert value into enum type",
  0x22: "storage byte array incorrectly encoded",
  0x31: "called `.pop()` on an empty array",
  0x32: "array out-of-bounds access",
  0x41: "memory allocation error",
  0x51: "called an invalid internal function",
};

export interface Revert {
  kind: "message" | "panic" | "custom" | "unknown";
  /** Safe to print. */
  reason: string;
  errorName?: string;
  args?: readonly unknown[];
}

/** Reads revert data. Custom errors are looked up in `abi`. */
export function describeRevert(data: Hex, abi: Abi = []): Revert {
  let errorName: string, args: readonly unknown[];
  try {
    ({ errorName, args = [] } = decodeErrorResult({ abi, data }));
  } catch {
    return { kind: "unknown", reason: data === "0x" ? "no reason given" : `an unknown error, ${data.slice(0, 10)}` };
  }
  if (errorName === "Error") return { kind: "message", reason: printable(String(args[0])), errorName, args };
  if (errorName === "Panic") {
    const code = Number(args[0]);
    const reason = `${PANICS[code] ?? "unknown panic"} (0x${code.toString(16).padStart(2, "0")})`;
    return { kind: "panic", reason, errorName, args };
  }
  return { kind: "custom", reason: formatCall(errorName, args), errorName, args };
}

/** Writes a function call, event or error as Solidity would, safe to print. */
export function formatCall(name: string, args: readonly unknown[]): string {
  return `${name}(${args.map(formatValue).join(", ")})`;
}

function formatValue(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(formatValue).join(", ")}]`;
  if (typeof value === "object" && value !== null) return formatCall("", Object.values(value));
  if (typeof value === "string" && !/^0x[0-9a-f]*$/i.test(value)) return printable(JSON.stringify(value));
  return String(value);
}

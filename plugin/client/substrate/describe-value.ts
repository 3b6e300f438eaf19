import { printable, quote } from "../../protocol/terminal-text";
import type { ChainValue } from "./types";

/** Shows a value's outline in a message. */
export function describeValue(value: ChainValue): string {
  if (value instanceof Uint8Array) return `${value.length} bytes`;
  if (Array.isArray(value)) return `a list of ${value.length}`;
  return typeof value === "object" && value !== null ? `{ ${printable(Object.keys(value).join(", "))} }` : quote(value);
}

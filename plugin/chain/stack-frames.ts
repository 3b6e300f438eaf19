import type { StackFrame } from "../protocol/call-stack";
import { toHex } from "./bytes";
import type { FailedFrame } from "./revive/types";

/** As plain data, which can leave the chain and cross a socket. */
export function toStackFrames(frames: readonly FailedFrame[]): StackFrame[] {
  return frames.map(({ kind, address, codeAddress, codeHash, input, outcome }) => ({
    address,
    codeAddress,
    codeHash,
    isConstructor: kind === "create" || kind === "create2",
    input: toHex(input),
    failure:
      outcome.status === "halt" ? { error: outcome.error, detail: outcome.detail } : { data: toHex(outcome.data) },
  }));
}

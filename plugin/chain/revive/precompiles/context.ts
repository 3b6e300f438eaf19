import { encodeErrorResult, parseAbi } from "viem";

import type { Address, Hex, Weight } from "../../../protocol/types";
import { fromHex } from "../../bytes";
import { assertWithin } from "../errors";
import type { Frame } from "../frame";
import type { Origin, Outcome, Precompile, PrecompileContext } from "../types";
import { toCost } from "../weights";

const ERROR_ABI = parseAbi(["error Error(string)"]);

/** Thrown by a precompile to revert: with `Error(reason)` given a string, or with the very bytes given. */
export class PrecompileRevert {
  readonly data: Uint8Array;

  constructor(reason: string | Uint8Array) {
    this.data = typeof reason === "string" ? fromHex(encodeErrorResult({ abi: ERROR_ABI, args: [reason] })) : reason;
  }
}

/** The pallet's own precompiles may also look at their frame. */
export class PrecompileCall implements PrecompileContext {
  constructor(readonly frame: Frame) {}

  get address(): Address {
    return this.frame.message.codeAddress;
  }

  get caller(): Origin {
    return this.frame.message.caller?.account ?? "root";
  }

  get callerAddress(): Address | undefined {
    return this.frame.message.caller?.address;
  }

  get origin(): Origin {
    return this.frame.stack.terms.origin?.account ?? "root";
  }

  get value(): bigint {
    return this.frame.message.value;
  }

  get isReadOnly(): boolean {
    return this.frame.message.isReadOnly;
  }

  get isDelegateCall(): boolean {
    return this.frame.isDelegateCall;
  }

  charge(weight: Weight): void {
    this.frame.meter.charge(toCost(weight));
  }

  emit(topics: Hex[], data: Hex): void {
    this.frame.stack.emit(this.frame.self.address, topics, data);
  }
}

export function runPrecompile(frame: Frame, precompile: Precompile<PrecompileCall>): Outcome {
  let outcome: Outcome;
  try {
    outcome = { status: "success", data: precompile.call(frame.message.input, new PrecompileCall(frame)) };
  } catch (error) {
    if (!(error instanceof PrecompileRevert)) throw error;
    outcome = { status: "revert", data: error.data };
  }
  assertWithin("returnData", outcome.data.length);
  return outcome;
}

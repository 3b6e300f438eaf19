import { ZERO_ADDRESS } from "../protocol/addresses";
import { describeRevert } from "../protocol/revert";
import type { Address, Hex } from "../protocol/types";
import { toHex } from "./bytes";
import type { FrameEntry, Log, Outcome, Tracer } from "./revive/types";
import { toQuantity } from "./rpc/format";

/** A frame as eth-rpc's `callTracer` shows it: empty fields are left out. */
export interface CallTrace {
  type: string;
  from: Address;
  to: Address;
  gas: Hex;
  gasUsed: Hex;
  input: Hex;
  value?: Hex;
  output?: Hex;
  error?: string;
  revertReason?: string;
  calls?: CallTrace[];
  logs?: (Omit<Log, "topics"> & { topics?: Hex[]; position: Hex })[];
}

export interface CallTracerConfig {
  withLogs: boolean;
  onlyTopCall: boolean;
}

/** Builds the tree of one execution's calls. */
export class CallTracer implements Tracer {
  /** Absent if the execution failed before its first frame. */
  root?: CallTrace;
  private readonly open: { trace: CallTrace; gas: bigint; calls: number }[] = [];

  constructor(private readonly config: CallTracerConfig) {}

  enter({ kind, from = ZERO_ADDRESS, codeAddress, code, value, input, isReadOnly, gas }: FrameEntry): void {
    const parent = this.open.at(-1);
    const isCreation = kind === "create" || kind === "create2";
    // A transaction deploys a blob, and a contract names one by its hash.
    const prefix = !isCreation || code === undefined ? "0x" : parent === undefined ? toHex(code.blob) : code.hash;
    const trace: CallTrace = {
      type: isReadOnly ? "STATICCALL" : kind.toUpperCase(),
      from,
      to: codeAddress,
      gas: toQuantity(gas),
      gasUsed: "0x0",
      input: `${prefix}${toHex(input).slice(2)}`,
      ...(!isReadOnly && { value: toQuantity(value) }),
    };
    this.open.push({ trace, gas, calls: 0 });
    this.root ??= trace;
    if (parent === undefined) return;
    parent.calls++;
    if (!this.config.onlyTopCall) (parent.trace.calls ??= []).push(trace);
  }

  exit(outcome: Outcome, _weight: unknown, gasLeft: bigint): void {
    const { trace, gas } = this.open.pop() as CallTracer["open"][number];
    if (gasLeft < gas) trace.gasUsed = toQuantity(gas - gasLeft);
    Object.assign(trace, traceOutcome(outcome));
  }

  log({ address, topics, data }: Log): void {
    if (!this.config.withLogs) return;
    const { trace, calls } = this.open.at(-1) as CallTracer["open"][number];
    (trace.logs ??= []).push({ address, ...(topics.length > 0 && { topics }), data, position: toQuantity(calls) });
  }
}

export function traceOutcome(outcome: Outcome): Pick<CallTrace, "output" | "error" | "revertReason"> {
  if (outcome.status === "halt") return { error: outcome.error };
  const output = outcome.data.length > 0 ? { output: toHex(outcome.data) } : {};
  if (outcome.status === "success") return output;
  const revertReason = revertReasonOf(toHex(outcome.data));
  return { ...output, error: "execution reverted", ...(revertReason !== undefined && { revertReason }) };
}

/** As the pallet words it. It knows no custom errors. */
export function revertReasonOf(data: Hex): string | undefined {
  const { kind, reason } = describeRevert(data);
  return kind === "message" ? `revert: ${reason}` : kind === "panic" ? `panic: ${reason}` : undefined;
}

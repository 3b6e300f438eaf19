import type { Abi } from "viem";

import { TheseusError } from "./errors";
import { toJsonText } from "./json";
import type { CallbackLog } from "./requests";
import { describeRevert } from "./revert";
import { printable, shorten } from "./terminal-text";
import type { Hex } from "./types";

const MAX_SHOWN_LENGTH = 200;

/** A tool as a model is offered it. */
export interface ToolSpec {
  name: string;
  description: string;
  /** A JSON Schema of its arguments. */
  parameters: Record<string, unknown>;
}

/** One entry of a run's transcript. */
export interface ToolCall {
  name: string;
  args: unknown;
  /** `blocked`: it waits for a resource that another run is using. `queued`: its effect has not settled. */
  status: "blocked" | "queued" | "ok" | "error";
  result?: unknown;
  error?: string;
  /** What a contract reverted with. */
  revertData?: Hex;
  calledAt: bigint;
  settledAt?: bigint;
  /** The events that contracts emitted during it. */
  logs: CallbackLog[];
  /** The requests that contracts made during it. */
  requestIds: bigint[];
}

/** Stands in for the executor of a common or bring-your-own tool. To refuse a call, throw a `ToolError`. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- each tool's own schema gives its arguments
export type SuppliedTool = (args: any) => unknown;

/** A tool refused a call, or its effect failed. A model would be shown the message, and its run would go on. */
export class ToolError extends TheseusError {
  readonly tool?: string;
  /** What a contract reverted with. */
  readonly revertData?: Hex;

  constructor(message: string, call?: Partial<Pick<ToolCall, "name" | "revertData">>) {
    super(message);
    this.tool = call?.name;
    this.revertData = call?.revertData;
  }
}

/** A responder called a tool for a run that has ended, or that a snapshot has rewound. The call had no effect. */
export class RunEndedError extends TheseusError {
  constructor() {
    super("The run has ended or was rewound, so its responder can call no more tools.");
  }
}

export function describeToolRevert(data: Hex, abi?: Abi): string {
  return `The contract reverted: ${describeRevert(data, abi).reason}`;
}

/** Adds a run's tool calls to a message, one a line and safe to print. */
export function withTranscript(message: string, transcript: readonly ToolCall[] = []): string {
  if (transcript.length === 0) return message;
  const lines = transcript.map((call) => `  #${call.calledAt} ${formatToolCall(call)}`);
  return [message, "The run's tool calls, by block:", ...lines].join("\n");
}

export function formatToolCall({ name, args, status, result, error }: ToolCall): string {
  const show = (value: unknown): string => shorten(toJsonText(value), MAX_SHOWN_LENGTH);
  const outcome = status === "ok" ? show(result) : status === "error" ? `error: ${error}` : status;
  return printable(`${shorten(name, MAX_SHOWN_LENGTH)} ${show(args)} -> ${outcome}`);
}

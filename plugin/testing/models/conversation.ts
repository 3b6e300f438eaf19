import type { ToolSpec } from "../../protocol/tool-calls";

export interface WantedCall {
  name: string;
  /** JSON. It is text when the model wrote something that is not JSON. */
  arguments: unknown;
}

/** It has a `result`, or the `error` that it was refused with; or neither, if the chain ended the run first. */
export interface MadeCall extends WantedCall {
  result?: unknown;
  error?: string;
}

/** One reply of a model. One with no tool calls is its answer. */
export interface Turn<Call extends WantedCall = MadeCall> {
  text: string;
  toolCalls: Call[];
}

/** All that a model is shown. */
export interface Conversation {
  system: string;
  prompt: string;
  tools: readonly ToolSpec[];
  turns: readonly Turn[];
}

export function hasOutcome({ result, error }: MadeCall): boolean {
  return result !== undefined || error !== undefined;
}

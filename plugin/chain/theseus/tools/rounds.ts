import { isDeepStrictEqual } from "node:util";

import { TheseusError } from "../../../protocol/errors";
import { toJsonText } from "../../../protocol/json";
import type { ToolRequest } from "../../../protocol/simulation";
import { printable, quote } from "../../../protocol/terminal-text";
import { formatToolCall, type SuppliedTool, type ToolCall, ToolError } from "../../../protocol/tool-calls";
import type { Capabilities } from "./capabilities";
import type { NativeTool } from "./tool";

/** Room for the largest contract as hex. The chain documents 64 KB, for a runtime older than its contract tools. */
const MAX_ARGUMENT_BYTES = 4 * 1024 * 1024;
const MAX_ARGUMENT_DEPTH = 32;

/** A call that has been read, and needs nothing more from outside the chain. */
export interface PreparedCall {
  name: string;
  /** As the transcript shows them. */
  args: unknown;
  tool: Omit<NativeTool, "description" | "parameters">;
  /** As the tool's schema has read them. */
  parsed?: unknown;
}

/** After a revert to the middle of a run, its responder did not repeat the calls that the chain has carried out. */
export class RunDivergedError extends TheseusError {
  constructor(recorded: ToolCall, { name, json }: ToolRequest) {
    super(
      `The chain was reverted to the middle of a run, so its responder was asked again. It called ${quote(name)} with ` +
        `${quote(json)} where the run had already made this call: ${formatToolCall(recorded)}. ` +
        "Make the responder repeat its calls, or take the snapshot when no run is under way.",
    );
  }
}

export function assertRepeats(recorded: ToolCall, request: ToolRequest): void {
  const isSame = recorded.name === request.name && isDeepStrictEqual(recorded.args, readArguments(request.json));
  if (!isSame) throw new RunDivergedError(recorded, request);
}

/** A refusal becomes a call that fails. A supplied tool is run here, and only its outcome waits for a block. */
export async function prepareCall(capabilities: Capabilities, { name, json }: ToolRequest): Promise<PreparedCall> {
  const args = readArguments(json);
  try {
    const tool = capabilities.callable(name);
    if (args === undefined) {
      throw new ToolError(
        `Its arguments may have ${MAX_ARGUMENT_BYTES} bytes and nest ${MAX_ARGUMENT_DEPTH} deep at most.`,
      );
    }
    if (typeof tool === "function") return { name, args, tool: await runSupplied(tool, structuredClone(args)) };
    return { name, args, tool, parsed: parseArguments(tool, args) };
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    return { name, args, tool: refusing("inline", error.message) };
  }
}

/** Undefined past a limit. */
function readArguments(json: string): unknown {
  if (Buffer.byteLength(json) > MAX_ARGUMENT_BYTES) return undefined;
  const args: unknown = JSON.parse(json);
  return nestsDeeper(args, MAX_ARGUMENT_DEPTH) ? undefined : args;
}

function nestsDeeper(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((item) => nestsDeeper(item, levels - 1));
}

function parseArguments({ parameters }: NativeTool, args: unknown): unknown {
  if (typeof args !== "object" || args === null || Array.isArray(args)) {
    throw new ToolError("Invalid arguments: they must be an object.");
  }
  // With no prototype, since one argument is named `constructor`.
  const { data, error } = parameters.safeParse(Object.assign(Object.create(null), args), { reportInput: true });
  if (error === undefined) return data;
  const problems = error.issues.slice(0, 3).map(({ path, message, input }) => {
    if (path.length === 0) return message;
    return `${path.join(".")}${input === undefined ? " is missing" : `${message.startsWith("must") ? "" : ":"} ${message}`}`;
  });
  throw new ToolError(`Invalid arguments: ${printable(problems.join("; "))}.`);
}

async function runSupplied(tool: SuppliedTool, args: unknown): Promise<PreparedCall["tool"]> {
  try {
    const result: unknown = JSON.parse(toJsonText(await tool(args)));
    return { timing: "queued-async", handle: () => result };
  } catch (error) {
    // One that was thrown in another process keeps its name, but not its class.
    if (!(error instanceof Error) || error.name !== ToolError.name) throw error;
    return refusing("queued-async", error.message);
  }
}

function refusing(timing: NativeTool["timing"], message: string): PreparedCall["tool"] {
  const handle = (): never => {
    throw new ToolError(message);
  };
  return { timing, handle };
}

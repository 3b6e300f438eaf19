import { MAX_BLOCK_NUMBER } from "../protocol/chain";
import {
  AGENT_MODES,
  type AgentMode,
  type AgentSchedule,
  type AgentSkill,
  type AgentTool,
} from "../protocol/compiled-agent";
import type { NativeToolName } from "../protocol/native-tools";
import { suggest } from "../protocol/suggest";
import { quote } from "../protocol/terminal-text";
import { InvalidAgentError, type SourceLocation } from "./errors";

/** The one model that the live chain is known to have registered. */
export const DEFAULT_MODEL = "claude-sonnet-4-6";

/** A setting whose place in the agent's files an error may need to name. */
export type Setting =
  | "name"
  | "prompt"
  | "description"
  | "tags"
  | "schedule"
  | "native-tools"
  | `native-tools/${string}`
  | `tools/${string}`
  | `skills/${string}/${string}`;

export type SettingLocations = Partial<Record<Setting, SourceLocation>>;

/** An agent as its author described it, from a directory or inline. `encodeAgent` checks it and builds its payload. */
export interface AgentDefinition {
  id: string;
  name: string;
  /** A model tag, such as `claude-sonnet-4-6`. */
  model: string;
  /** The system prompt. */
  prompt: string;
  mode: AgentMode;
  /** For the explorer profile, like `tags`. Neither is part of the payload. */
  description?: string;
  tags: string[];
  nativeTools: string[] | "all";
  /** Common and bring-your-own tools. */
  tools: AgentTool[];
  skills: AgentSkill[];
  schedule?: AgentSchedule;
  /** The path of the directory's `agent.rs`, if it has one. */
  graphFile?: string;
  locations: SettingLocations;
  /** What was noticed while reading the files. */
  warnings: string[];
}

/** An agent written in TypeScript instead of a directory. */
export interface InlineAgent {
  name: string;
  /** The system prompt. */
  prompt: string;
  /** Default: none. */
  nativeTools?: readonly NativeToolName[] | "all";
  /** Default: `claude-sonnet-4-6`. */
  model?: string;
  /** Default: the name. */
  id?: string;
  /** Default: `managed`. */
  mode?: AgentMode;
  description?: string;
  tags?: readonly string[];
  /** The blocks between heartbeat runs. */
  schedule?: number;
}

interface FieldRule {
  expected: string;
  accepts(value: unknown): boolean;
  required?: boolean;
}

const isString = (value: unknown) => typeof value === "string";
const isStringList = (value: unknown) => Array.isArray(value) && value.every(isString);
const FILLED_TEXT: FieldRule = { expected: "text that is not empty", accepts: (v) => isString(v) && v.trim() !== "" };

const INLINE_FIELDS: Record<keyof InlineAgent, FieldRule> = {
  name: { ...FILLED_TEXT, required: true },
  prompt: { ...FILLED_TEXT, required: true },
  nativeTools: { expected: 'a list of names, or "all"', accepts: (v) => v === "all" || isStringList(v) },
  model: FILLED_TEXT,
  id: FILLED_TEXT,
  mode: { expected: `one of ${AGENT_MODES.join(", ")}`, accepts: (v) => AGENT_MODES.some((mode) => mode === v) },
  description: { expected: "text", accepts: isString },
  tags: { expected: "a list of text", accepts: isStringList },
  schedule: { expected: "a whole number of blocks, 1 or more", accepts: isBlockInterval },
};

/**
 * Describes an agent inline. Unlike a directory with no `tools.yaml`, it has no native tools unless it names them.
 *
 * @example
 * defineAgent({ name: "Judge", prompt: "Answer YES or NO.", nativeTools: ["chain.balance"] });
 */
export function defineAgent(agent: InlineAgent): AgentDefinition {
  assertInlineAgent(agent);
  const { name, id = name, model = DEFAULT_MODEL, mode = "managed", nativeTools = [], tags = [], schedule } = agent;
  return {
    id,
    name,
    model,
    prompt: agent.prompt.trim(),
    mode,
    description: agent.description,
    tags: [...tags],
    nativeTools: nativeTools === "all" ? "all" : [...nativeTools],
    tools: [],
    skills: [],
    schedule: schedule === undefined ? undefined : { intervalBlocks: schedule, allowParallel: false },
    locations: {},
    warnings: [],
  };
}

export function toDefinition(source: InlineAgent | AgentDefinition): AgentDefinition {
  return "locations" in Object(source) ? (source as AgentDefinition) : defineAgent(source as InlineAgent);
}

export function isBlockInterval(value: unknown): value is number {
  return typeof value === "number" && Number.isInteger(value) && value >= 1 && value <= MAX_BLOCK_NUMBER;
}

function assertInlineAgent(agent: InlineAgent): void {
  if (typeof agent !== "object" || agent === null) {
    throw new InvalidAgentError(`An inline agent is an object such as { name, prompt }, not ${quote(agent)}.`);
  }
  const keys = Object.keys(INLINE_FIELDS) as (keyof InlineAgent)[];
  const unknown = Object.keys(agent).find((key) => !Object.hasOwn(INLINE_FIELDS, key));
  if (unknown !== undefined) {
    throw new InvalidAgentError(`An inline agent has no field ${quote(unknown)}. ${suggest(unknown, keys)}`);
  }
  for (const key of keys) {
    const { expected, accepts, required } = INLINE_FIELDS[key];
    if (agent[key] === undefined ? required : !accepts(agent[key])) {
      throw new InvalidAgentError(`An inline agent's ${key} must be ${expected}, but is ${quote(agent[key])}.`);
    }
  }
}

import type { AgentMode, AgentNode, CompiledAgent } from "./compiled-agent";
import { allowsNativeTool, isNativeTool } from "./native-tools";
import { quote } from "./terminal-text";

const MAX_NATIVE_ALLOWLIST_LENGTH = 32;

/** The chain knows a common tool by its bare name behind this prefix. */
export const COMMON_TOOL_PREFIX = "offchain.";

/** Why the Agents pallet would refuse an agent. `name` is the pallet's own name for the error. */
export type RegistrationError = { message: string } & (
  | { name: "EmptyNodes" | "InvalidEntry" | "ManagedAgentCannotSchedule" | "TooManyNativeAllowlistEntries" }
  | { name: "NativeAllowlistContainsUnknown" | "ToolNameCollidesWithNative"; tool: string }
  | { name: "SkillReferencesUnknownTool"; tool: string; skill: string }
);

type Check = (agent: CompiledAgent, mode: AgentMode) => RegistrationError | undefined;

const CHECKS: Check[] = [checkGraph, checkSchedule, checkAllowlist, checkToolNames, checkSkills];

/** The first reason that a chain would refuse to register this agent in this mode, if there is one. */
export function findRegistrationError(agent: CompiledAgent, mode: AgentMode): RegistrationError | undefined {
  for (const check of CHECKS) {
    const error = check(agent, mode);
    if (error !== undefined) return error;
  }
  return undefined;
}

function checkGraph({ nodes, entry }: CompiledAgent): RegistrationError | undefined {
  if (nodes.length === 0) return { name: "EmptyNodes", message: "The agent's graph has no nodes." };
  const ids = new Set(nodes.map(({ id }) => id));
  const missing = [entry, ...nodes.flatMap(successors)].find((id) => !ids.has(id));
  if (missing === undefined) return undefined;
  return { name: "InvalidEntry", message: `The agent's graph refers to node ${missing}, which it does not have.` };
}

function successors({ terminator }: AgentNode): number[] {
  if (terminator.tag === "End") return [];
  if (terminator.tag === "Goto") return [terminator.value];
  return [terminator.value.thenNode, terminator.value.elseNode].filter((id) => id !== undefined);
}

function checkSchedule({ schedule }: CompiledAgent, mode: AgentMode): RegistrationError | undefined {
  if (mode !== "managed" || schedule === undefined) return undefined;
  return { name: "ManagedAgentCannotSchedule", message: "A managed agent cannot have a schedule." };
}

function checkAllowlist({ nativeAllowlist = [] }: CompiledAgent): RegistrationError | undefined {
  if (nativeAllowlist.length > MAX_NATIVE_ALLOWLIST_LENGTH) {
    const message = `The agent lists ${nativeAllowlist.length} native tools, and the limit is ${MAX_NATIVE_ALLOWLIST_LENGTH}.`;
    return { name: "TooManyNativeAllowlistEntries", message };
  }
  const tool = nativeAllowlist.find((name) => !isNativeTool(name));
  if (tool === undefined) return undefined;
  return { name: "NativeAllowlistContainsUnknown", tool, message: `${quote(tool)} is not a native tool.` };
}

function checkToolNames({ tools }: CompiledAgent): RegistrationError | undefined {
  const tool = tools.map(({ name }) => name).find(isNativeTool);
  if (tool === undefined) return undefined;
  return { name: "ToolNameCollidesWithNative", tool, message: `${quote(tool)} is the name of a native tool.` };
}

function checkSkills({ skills, tools, nativeAllowlist }: CompiledAgent): RegistrationError | undefined {
  const declared = new Set(
    tools.flatMap(({ name, kind }) => (kind === "common" ? [name, COMMON_TOOL_PREFIX + name] : [name])),
  );
  const hasTool = (name: string) => (isNativeTool(name) ? allowsNativeTool(nativeAllowlist, name) : declared.has(name));
  for (const { name: skill, allowedTools } of skills) {
    const tool = allowedTools.find((name) => !hasTool(name));
    if (tool !== undefined) {
      const message = `The skill ${quote(skill)} names the tool ${quote(tool)}, which the agent does not have.`;
      return { name: "SkillReferencesUnknownTool", tool, skill, message };
    }
  }
  return undefined;
}

import { defineAgent } from "../../plugin/agents";
import { toCompiledAgent } from "../../plugin/agents/encode";
import type { AgentSkill, AgentTool, CompiledAgent } from "../../plugin/protocol/compiled-agent";

export function sampleAgent(overrides: Partial<CompiledAgent> = {}): CompiledAgent {
  return { ...toCompiledAgent(defineAgent({ name: "Judge", prompt: "You judge.", nativeTools: "all" })), ...overrides };
}

export function sampleTool(name: string, kind: AgentTool["kind"]): AgentTool {
  return { name, kind, description: "Looks.", parameters: undefined, autoActivate: false };
}

export function sampleSkill(...allowedTools: string[]): AgentSkill {
  return { name: "look", description: "Looks.", allowedTools, instructions: "Look.", autoActivate: false };
}

import { z } from "zod/v4";

import type { AgentSkill, AgentTool } from "../../../protocol/compiled-agent";
import { allowsNativeTool, isNativeTool, NATIVE_TOOL_NAMES, type NativeToolName } from "../../../protocol/native-tools";
import { COMMON_TOOL_PREFIX } from "../../../protocol/registration";
import { suggest } from "../../../protocol/suggest";
import { quote } from "../../../protocol/terminal-text";
import { type SuppliedTool, type ToolCall, ToolError, type ToolSpec } from "../../../protocol/tool-calls";
import type { Runtime } from "../../runtime";
import type { Agent } from "../agents";
import type { Run } from "../runs";
import type { NativeTool } from "./tool";

export type Catalogue = Readonly<Record<NativeToolName, NativeTool>>;

export interface Capability {
  name: string;
  class: "native" | "common" | "byo" | "skill";
  description: string;
  /** `inactive`: `capabilities.describe` activates it. `unavailable`: nothing that the run does can. */
  status: "active" | "inactive" | "unavailable";
}

/** What a run has and may call. What it has activated is read from its transcript, so there is no other state. */
export class Capabilities {
  readonly all: Capability[];
  private readonly agent: Agent;
  private readonly supplied: Record<string, SuppliedTool>;

  constructor(
    { scripts, assumptions }: Runtime,
    private readonly catalogue: Catalogue,
    run: Run,
    transcript: readonly ToolCall[],
  ) {
    const agent = (this.agent = run.definition as Agent);
    this.supplied = scripts.equipmentOf(run.agent).tools ?? {};
    const described = new Set(transcript.flatMap(describedBy));
    const isOn = ({ name, autoActivate }: AgentSkill | AgentTool): boolean => autoActivate || described.has(name);
    const granted = new Set(agent.skills.filter(isOn).flatMap(({ allowedTools }) => allowedTools));

    const statusOfNative = (name: NativeToolName): Capability["status"] => {
      if (allowsNativeTool(agent.nativeAllowlist, name)) return "active";
      if (!assumptions.get().describeUnlocksTools) return "unavailable";
      return described.has(name) ? "active" : "inactive";
    };
    const statusOfExternal = (tool: AgentTool): Capability["status"] => {
      if (!Object.hasOwn(this.supplied, tool.name)) return "unavailable";
      return tool.kind === "common" || isOn(tool) || granted.has(tool.name) ? "active" : "inactive";
    };
    this.all = [
      ...NATIVE_TOOL_NAMES.map((name) => capability(name, "native", catalogue[name], statusOfNative(name))),
      ...agent.tools.map((tool) => capability(chainNameOf(tool), tool.kind, tool, statusOfExternal(tool))),
      ...agent.skills.map((skill) => capability(skill.name, "skill", skill, isOn(skill) ? "active" : "inactive")),
    ];
  }

  /** A common tool goes by its bare name too. It throws unless the run can call or activate what it finds. */
  get(name: string): Capability {
    const named = (wanted: string): Capability | undefined => this.all.find((each) => each.name === wanted);
    const found = named(name) ?? named(COMMON_TOOL_PREFIX + name);
    if (found === undefined) {
      const names = this.all.filter(({ status }) => status !== "unavailable").map((each) => each.name);
      throw new ToolError(`The agent has no tool or skill ${quote(name)}. ${suggest(name, names)}`);
    }
    if (found.status !== "unavailable") return found;
    throw new ToolError(
      found.class === "native"
        ? `${name} is not in the agent's allowlist. Add it to native-tools in tools.yaml, or to nativeTools inline.`
        : `Nothing carries out ${quote(name)}. Pass a function for it in the tools option of registerAgent.`,
    );
  }

  /** A native tool's row, or the function that a test supplied. It throws unless the run may call it now. */
  callable(name: string): NativeTool | SuppliedTool {
    const found = this.get(name);
    if (found.class === "skill")
      throw new ToolError(`${quote(name)} is a skill. Activate it with capabilities.describe.`);
    if (found.status === "inactive") {
      throw new ToolError(
        `${quote(name)} is not active. Call capabilities.describe for it, or for a skill that allows it.`,
      );
    }
    return isNativeTool(name) ? this.catalogue[name] : this.supplied[this.external(found).name];
  }

  offered(): ToolSpec[] {
    return this.all
      .filter((each) => each.class !== "skill" && each.status === "active")
      .map((each) => this.specOf(each));
  }

  specOf(tool: Capability): ToolSpec {
    const { name, description } = tool;
    if (!isNativeTool(name)) {
      return { name, description, parameters: JSON.parse(this.external(tool).parameters ?? '{"type":"object"}') };
    }
    const parameters = z.toJSONSchema(this.catalogue[name].parameters, { io: "input", target: "draft-7" });
    delete parameters.$schema;
    return { name, description, parameters };
  }

  private external({ name }: Capability): AgentTool {
    return this.agent.tools.find((tool) => chainNameOf(tool) === name) as AgentTool;
  }
}

function capability(
  name: string,
  kind: Capability["class"],
  { description }: { description: string },
  status: Capability["status"],
): Capability {
  return { name, class: kind, description, status };
}

export function chainNameOf({ name, kind }: AgentTool): string {
  return kind === "common" ? COMMON_TOOL_PREFIX + name : name;
}

function describedBy({ name, status, result }: ToolCall): string[] {
  return name === "capabilities.describe" && status === "ok" ? [(result as Capability).name] : [];
}

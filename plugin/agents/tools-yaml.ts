import type { AgentTool } from "../protocol/compiled-agent";
import { COMMON_TOOL_PREFIX } from "../protocol/registration";
import { quote } from "../protocol/terminal-text";
import type { AgentDefinition, SettingLocations } from "./definition";
import { InvalidAgentError, type SourceLocation } from "./errors";
import type { TextFile } from "./frontmatter";
import { parseYaml, type YamlValue } from "./yaml-value";

/** What the parsers of an agent's files collect besides their results. */
export type Notes = Pick<AgentDefinition, "locations" | "warnings">;

type LocatedTool = { tool: AgentTool; location: SourceLocation };

export function parseToolsYaml(
  { path, text }: TextFile,
  { locations, warnings }: Notes,
): Pick<AgentDefinition, "tools"> & Partial<Pick<AgentDefinition, "nativeTools">> {
  const fields = parseYaml(text, path, 1, warnings).fields(["native-tools", "common-tools", "byo-tools"]);
  const declared = [...readCommonTools(fields["common-tools"]), ...readOwnTools(fields["byo-tools"])];
  for (const { tool, location } of declared) {
    if (locations[`tools/${tool.name}`] !== undefined) {
      throw new InvalidAgentError(`The tool ${quote(tool.name)} is declared twice. Remove one.`, location);
    }
    locations[`tools/${tool.name}`] = location;
  }
  return {
    nativeTools: fields["native-tools"] && readNativeTools(fields["native-tools"], locations),
    tools: declared.map(({ tool }) => tool),
  };
}

export function readNativeTools(value: YamlValue, locations: SettingLocations): AgentDefinition["nativeTools"] {
  const earlier = locations["native-tools"];
  if (earlier !== undefined) {
    throw value.error(`native-tools is also set on line ${earlier.line} of THESEUS.md. Keep only this one.`);
  }
  locations["native-tools"] = value.location;

  const word = typeof value.scalarValue === "string" ? value.scalarValue.trim().toLowerCase() : undefined;
  // Commenting out every item leaves this, and YAML makes it the same as having no key, which allows every tool.
  if (value.isEmpty || word === "") {
    throw value.error(
      "native-tools has no value, which could mean no tools or all of them. " +
        'Write "native-tools: []" for none, or remove the key to allow all.',
    );
  }
  if (word === "all") return "all";
  if (word === "none") return [];
  return value.list().map(({ text, location }) => {
    locations[`native-tools/${text}`] = location;
    return text;
  });
}

function readCommonTools(value: YamlValue | undefined): LocatedTool[] {
  return (value?.list() ?? []).map(({ text, location }) => {
    const name = text.startsWith(COMMON_TOOL_PREFIX) ? text.slice(COMMON_TOOL_PREFIX.length) : text;
    return { tool: { name, kind: "common", description: "", parameters: undefined, autoActivate: false }, location };
  });
}

function readOwnTools(value: YamlValue | undefined): LocatedTool[] {
  if (value === undefined || value.isEmptyList) return [];
  return [...value.entries()].map(([name, entry]) => {
    const fields = entry.fields(["description", "parameters", "auto-activate"]);
    const tool: AgentTool = {
      name,
      kind: "byo",
      description: fields.description?.optionalText() ?? "",
      parameters: fields.parameters?.json(),
      autoActivate: fields["auto-activate"]?.boolean() ?? false,
    };
    return { tool, location: entry.location };
  });
}

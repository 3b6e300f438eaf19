import type { CompiledAgent } from "../protocol/compiled-agent";
import { byteLength } from "../protocol/hex";
import { isNativeTool, NATIVE_TOOL_NAMES } from "../protocol/native-tools";
import { findProfileError } from "../protocol/profile";
import { COMMON_TOOL_PREFIX, findRegistrationError, type RegistrationError } from "../protocol/registration";
import { findIntended, suggest } from "../protocol/suggest";
import { quote } from "../protocol/terminal-text";
import type { AgentDefinition, Setting } from "./definition";
import { InvalidAgentError, withLocation } from "./errors";

/** The common tools that Theseus documents. A chain's catalogue may hold more. */
const COMMON_TOOLS = ["web_search", "web_fetch"];

/** Theseus's site and demos name a tool that the chain does not have. */
const MISNAMED_TOOLS = new Map([["fetch_url", "web_fetch"]]);

// These limits were published for an earlier runtime, so passing one is only a warning.
const DOCUMENTED_NAME_BYTES = 64;
const DOCUMENTED_PROMPT_BYTES = 10 * 1024;
const DOCUMENTED_TOOL_COUNT = 16;

/** Throws what a chain would refuse the agent for, with the place in its files and a way to fix it. */
export function assertRegistrable(definition: AgentDefinition, agent: CompiledAgent): void {
  const error = findRegistrationError(agent, definition.mode);
  if (error === undefined) return;
  const { setting, advice } = explain(error, definition);
  throw new InvalidAgentError(`${error.message} ${advice} (${error.name})`, setting && definition.locations[setting], {
    palletError: error.name,
  });
}

/** The profile is sent after the registration, when it is too late to find that it does not fit. */
export function assertProfileFits({ description = "", tags, locations }: AgentDefinition): void {
  const error = findProfileError({ description, tags });
  if (error === undefined) return;
  throw new InvalidAgentError(error.message, locations[error.name === "DescriptionTooLong" ? "description" : "tags"]);
}

/** What a real chain may refuse, though nothing public says that it will. */
export function findDoubts({ name, prompt, tools, locations }: AgentDefinition): string[] {
  type Measure = [setting: Setting, subject: string, size: number, unit: string, limit: number];
  const measures: Measure[] = [
    ["name", "The name", byteLength(name), "bytes", DOCUMENTED_NAME_BYTES],
    ["prompt", "The system prompt", byteLength(prompt), "bytes", DOCUMENTED_PROMPT_BYTES],
    [`tools/${tools.at(-1)?.name}`, "The agent", tools.length, "tools", DOCUMENTED_TOOL_COUNT],
    ...tools.map(({ name }): Measure => [
      `tools/${name}`,
      "The tool's name",
      byteLength(name),
      "bytes",
      DOCUMENTED_NAME_BYTES,
    ]),
  ];
  const oversized = measures
    .filter(([, , size, , limit]) => size > limit)
    .map(([setting, subject, size, unit, limit]) =>
      withLocation(
        `${subject} has ${size} ${unit}. Theseus has documented a limit of ${limit}, so a real chain may refuse it.`,
        locations[setting],
      ),
    );
  const undocumented = tools
    .filter(({ kind, name }) => kind === "common" && !COMMON_TOOLS.includes(name))
    .map(({ name }) =>
      withLocation(
        `${quote(name)} is not a documented common tool. ${suggest(MISNAMED_TOOLS.get(name) ?? name, COMMON_TOOLS)}`,
        locations[`tools/${name}`],
      ),
    );
  return [...oversized, ...undocumented];
}

function explain(error: RegistrationError, definition: AgentDefinition): { setting?: Setting; advice: string } {
  switch (error.name) {
    case "EmptyNodes":
    case "InvalidEntry":
      return { advice: "Fix the graph in agent.rs and compile it again." };
    case "ManagedAgentCannotSchedule":
      return { setting: "schedule", advice: "Make the agent autonomous or sovereign, or remove the schedule." };
    case "TooManyNativeAllowlistEntries":
      return { setting: "native-tools", advice: `Name each tool once: there are only ${NATIVE_TOOL_NAMES.length}.` };
    case "NativeAllowlistContainsUnknown":
      return { setting: `native-tools/${error.tool}`, advice: adviseOnNativeTool(error.tool) };
    case "ToolNameCollidesWithNative":
      return { setting: `tools/${error.tool}`, advice: "Rename the tool, or list it under native-tools instead." };
    case "SkillReferencesUnknownTool":
      return { setting: `skills/${error.skill}/${error.tool}`, advice: adviseOnSkillTool(error.tool, definition) };
  }
}

function adviseOnNativeTool(name: string): string {
  const intended = MISNAMED_TOOLS.get(name) ?? name;
  if (COMMON_TOOLS.includes(intended)) return `List ${quote(intended)} under common-tools in tools.yaml instead.`;
  const namespace = NATIVE_TOOL_NAMES.filter((native) => native.startsWith(`${name.split(".")[0]}.`));
  return suggest(
    name,
    NATIVE_TOOL_NAMES,
    namespace.length > 0 ? `Name each tool: ${namespace.join(", ")}.` : undefined,
  );
}

function adviseOnSkillTool(name: string, { tools }: AgentDefinition): string {
  const declared = tools.map((tool) => tool.name);
  const bare = name.replace(COMMON_TOOL_PREFIX, "");
  const intended = MISNAMED_TOOLS.get(bare) ?? findIntended(bare, [...declared, ...COMMON_TOOLS, ...NATIVE_TOOL_NAMES]);
  if (intended === undefined) return "Declare it under byo-tools in tools.yaml, or remove it from allowed-tools.";
  if (isNativeTool(name)) return "Add it to native-tools in tools.yaml.";
  if (!COMMON_TOOLS.includes(intended) || declared.includes(intended)) return `Did you mean ${quote(intended)}?`;
  const rename = intended === bare ? "" : `Did you mean ${quote(intended)}? `;
  return `${rename}Add ${intended} to common-tools in tools.yaml.`;
}

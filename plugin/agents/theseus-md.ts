import { AGENT_MODES, type AgentMode, type AgentSchedule } from "../protocol/compiled-agent";
import { suggest } from "../protocol/suggest";
import { quote } from "../protocol/terminal-text";
import { type AgentDefinition, DEFAULT_MODEL, isBlockInterval } from "./definition";
import { InvalidAgentError } from "./errors";
import { parseMarkdown, type TextFile } from "./frontmatter";
import { type Notes, readNativeTools } from "./tools-yaml";
import type { YamlValue } from "./yaml-value";

const KEYS = [
  "name",
  "id",
  "model",
  "sovereignty",
  "schedule",
  "interval_blocks",
  "description",
  "tags",
  "native-tools",
] as const;

const REQUIRED_KEY_EXAMPLES = { name: "My Agent", id: "my-agent-v1", model: DEFAULT_MODEL };

/** Keys that Theseus does not read, but whose author surely expects an effect. */
const MISPLACED_KEYS: [pattern: RegExp, advice: string][] = [
  [/^(?!native-tools$).*(tool|allowlist)/i, "List tools in tools.yaml, under native-tools, common-tools or byo-tools."],
  [/^skills?$/i, "Put each skill in skills/<name>/SKILL.md."],
  [/^mode$/i, 'Did you mean "sovereignty" or "model"?'],
  [/^(system.?)?prompt$/i, 'Write the system prompt after the closing "---".'],
];

type Settings = Pick<
  AgentDefinition,
  "id" | "name" | "model" | "prompt" | "mode" | "description" | "tags" | "schedule"
> &
  Partial<Pick<AgentDefinition, "nativeTools">>;

export function parseTheseusMd(file: TextFile, { locations, warnings }: Notes): Settings {
  const { frontmatter, body, bodyLine } = parseMarkdown(file, warnings);
  assertNoMisplacedKey(frontmatter);
  const fields = frontmatter.fields(KEYS, { lenient: true });
  const required = (key: keyof typeof REQUIRED_KEY_EXAMPLES): string => {
    if (fields[key] !== undefined) return fields[key].text();
    throw frontmatter.error(
      `The frontmatter has no ${key}. Add a line such as "${key}: ${REQUIRED_KEY_EXAMPLES[key]}".`,
    );
  };
  if (fields.schedule && fields.interval_blocks) {
    throw fields.interval_blocks.error("interval_blocks and schedule set the same thing. Keep one.");
  }
  const schedule = fields.schedule ?? fields.interval_blocks;

  locations.name = fields.name?.location;
  locations.description = fields.description?.location;
  locations.tags = fields.tags?.location;
  locations.schedule = schedule?.location;
  locations.prompt = { file: file.path, line: bodyLine };
  if (body === "") {
    throw new InvalidAgentError('The agent has no system prompt. Write it after the closing "---".', locations.prompt);
  }
  return {
    name: required("name"),
    id: required("id"),
    model: required("model"),
    prompt: body,
    mode: fields.sovereignty ? readMode(fields.sovereignty) : "managed",
    description: fields.description?.optionalText(),
    tags: fields.tags?.list(/,/).map(({ text }) => text) ?? [],
    schedule: schedule && readSchedule(schedule),
    nativeTools: fields["native-tools"] && readNativeTools(fields["native-tools"], locations),
  };
}

function assertNoMisplacedKey(frontmatter: YamlValue): void {
  for (const [key, value] of frontmatter.entries()) {
    const advice = MISPLACED_KEYS.find(([pattern]) => pattern.test(key))?.[1];
    if (advice !== undefined) throw value.error(`The key ${quote(key)} does not belong in THESEUS.md. ${advice}`);
  }
}

function readMode(value: YamlValue): AgentMode {
  const text = value.text();
  const mode = AGENT_MODES.find((candidate) => candidate === text.toLowerCase());
  if (mode === undefined) throw value.error(`${quote(text)} is not a sovereignty mode. ${suggest(text, AGENT_MODES)}`);
  return mode;
}

function readSchedule(value: YamlValue): AgentSchedule | undefined {
  if (value.isEmpty) return undefined;
  if (!value.isMap) return { intervalBlocks: readInterval(value), allowParallel: false };
  const fields = value.fields(["interval_blocks", "allow_parallel"]);
  if (fields.interval_blocks === undefined)
    throw value.error('The schedule needs a line such as "interval_blocks: 600".');
  return {
    intervalBlocks: readInterval(fields.interval_blocks),
    allowParallel: fields.allow_parallel?.boolean() ?? false,
  };
}

function readInterval(value: YamlValue): number {
  // Digits only: "1.000" may be a thousand, and YAML would make it 1.
  const text = value.scalarValue === undefined ? "" : (value.optionalText() ?? "");
  const blocks = /^\d+$/.test(text) ? Number(text) : undefined;
  if (!isBlockInterval(blocks)) throw value.mismatch("a whole number of blocks, 1 or more (600 is about an hour)");
  return blocks;
}

import type { AgentSkill } from "../protocol/compiled-agent";
import { quote } from "../protocol/terminal-text";
import { parseMarkdown, type TextFile } from "./frontmatter";
import type { Notes } from "./tools-yaml";

// The last three belong to the Agent Skills format, and mean nothing to Theseus.
const KEYS = ["name", "description", "allowed-tools", "auto-activate", "license", "compatibility", "metadata"] as const;

export interface SkillFile extends TextFile {
  /** The folder's name, which is the skill's name to Theseus. */
  name: string;
}

export function parseSkillMd(file: SkillFile, { locations, warnings }: Notes): AgentSkill {
  const { frontmatter, body } = parseMarkdown(file, warnings);
  const fields = frontmatter.fields(KEYS, { lenient: true });
  if (fields.description === undefined) {
    throw frontmatter.error('The skill has no description. Add a "description:" line that says when to use it.');
  }
  if (fields.name !== undefined && fields.name.text() !== file.name) {
    fields.name.warn(`The skill takes its name from its folder, ${quote(file.name)}. Make the two the same.`);
  }
  const allowedTools = fields["allowed-tools"]?.list() ?? [];
  for (const { text, location } of allowedTools) locations[`skills/${file.name}/${text}`] = location;
  return {
    name: file.name,
    description: fields.description.text().trim(),
    allowedTools: allowedTools.map(({ text }) => text),
    instructions: body,
    autoActivate: fields["auto-activate"]?.boolean() ?? false,
  };
}

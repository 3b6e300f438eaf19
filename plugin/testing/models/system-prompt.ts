import type { RunDefinition } from "../../protocol/simulation";

/** THESEUS.md's text, and then the agent's skills. How Theseus words that second part is unpublished. */
export function systemPromptOf({ systemPrompt, skills }: RunDefinition): string {
  const active = skills.filter((skill) => skill.autoActivate);
  const offered = skills.filter((skill) => !skill.autoActivate);
  const menu = [
    "# Skills",
    "To use one of these, first describe it by name with your capabilities tool, which gives its instructions.",
    offered.map(({ name, description }) => `- ${name}: ${description}`).join("\n"),
  ];
  return [
    systemPrompt,
    ...active.map(({ name, instructions }) => `# Skill: ${name}\n\n${instructions}`),
    ...(offered.length > 0 ? menu : []),
  ].join("\n\n");
}

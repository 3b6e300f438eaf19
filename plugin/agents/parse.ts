import type { AgentDefinition } from "./definition";
import type { TextFile } from "./frontmatter";
import { parseSkillMd, type SkillFile } from "./skill-md";
import { parseTheseusMd } from "./theseus-md";
import { type Notes, parseToolsYaml } from "./tools-yaml";

/** The files of an agent's directory. */
export interface AgentFiles {
  theseusMd: TextFile;
  toolsYaml?: TextFile;
  agentRs?: TextFile;
  /** Sorted by name. */
  skills: SkillFile[];
}

export function parseAgentFiles({ theseusMd, toolsYaml, agentRs, skills }: AgentFiles): AgentDefinition {
  const notes: Notes = { locations: {}, warnings: [] };
  const settings = parseTheseusMd(theseusMd, notes);
  const toolbox = toolsYaml && parseToolsYaml(toolsYaml, notes);
  return {
    ...settings,
    nativeTools: toolbox?.nativeTools ?? settings.nativeTools ?? "all",
    tools: toolbox?.tools ?? [],
    skills: skills.map((skill) => parseSkillMd(skill, notes)),
    graphFile: agentRs?.path,
    ...notes,
  };
}

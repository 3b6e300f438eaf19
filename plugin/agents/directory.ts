import { basename, dirname, join } from "node:path";

import { findIntended } from "../protocol/suggest";
import { quote } from "../protocol/terminal-text";
import type { AgentDefinition } from "./definition";
import { isDirectory, listDirectory, readTextFile } from "./disk";
import { type AgentPayload, encodeAgent, type EncodeOptions } from "./encode";
import { InvalidAgentError } from "./errors";
import type { TextFile } from "./frontmatter";
import { type AgentFiles, parseAgentFiles } from "./parse";
import type { SkillFile } from "./skill-md";

const MAX_SKILLS = 64;

/** The names that Theseus reads, each with the wrong names that people give it. Theseus would skip those silently. */
const LOOKALIKES = {
  "THESEUS.md": (name: string) => /^theseus(\.(md|markdown))?(\.txt)?$/i.test(name),
  "tools.yaml": looksLikeToolsYaml,
  "agent.rs": (name: string) => /^agent\.rs\.txt$/i.test(name),
  skills: (name: string) => /^skill$/i.test(name),
  "SKILL.md": (name: string) => /^skills?\.(md|markdown)(\.txt)?$/i.test(name),
};

/** A directory's agent, with its payload. */
export type CompiledAgentDirectory = AgentDefinition & AgentPayload;

/**
 * Builds the registration payload of the agent in a directory, byte for byte as Theseus's compiler does.
 *
 * @example
 * const { payload, compiledHash } = compileAgent("agents/judge");
 */
export function compileAgent(directory: string, options?: EncodeOptions): CompiledAgentDirectory {
  const definition = readAgent(directory);
  return { ...definition, ...encodeAgent(definition, options) };
}

/** Reads THESEUS.md, tools.yaml and skills. What a chain would refuse is found later, by `encodeAgent`. */
export function readAgent(directory: string): AgentDefinition {
  return parseAgentFiles(readAgentFiles(directory));
}

export function readAgentFiles(path: string): AgentFiles {
  const directory = basename(path).toLowerCase() === "theseus.md" && !isDirectory(path) ? dirname(path) : path;
  const theseusMd = readIfPresent(directory, "THESEUS.md");
  if (theseusMd === undefined) {
    const message = "This directory has no THESEUS.md. Give the directory of one agent.";
    throw new InvalidAgentError(message, { file: directory });
  }
  return {
    theseusMd,
    toolsYaml: readIfPresent(directory, "tools.yaml"),
    agentRs: readIfPresent(directory, "agent.rs"),
    skills: readSkills(directory),
  };
}

function readSkills(agentDirectory: string): SkillFile[] {
  const directory = findEntry(agentDirectory, "skills");
  if (directory === undefined) return [];
  const names = listDirectory(directory).filter((name) => isSkillEntry(join(directory, name)));
  if (names.length > MAX_SKILLS) {
    throw new InvalidAgentError(`There are ${names.length} skills, and the limit is ${MAX_SKILLS}.`, {
      file: directory,
    });
  }
  return names.map((name) => {
    const path = join(directory, name);
    const file = isDirectory(path) ? readIfPresent(path, "SKILL.md") : undefined;
    if (file !== undefined) return { name, ...file };
    throw new InvalidAgentError("A skill must be at skills/<name>/SKILL.md. Move this there or remove it.", {
      file: path,
    });
  });
}

function isSkillEntry(path: string): boolean {
  return isDirectory(path) || /^(?!readme\.).*\.md$/i.test(basename(path));
}

function readIfPresent(directory: string, name: keyof typeof LOOKALIKES): TextFile | undefined {
  const path = findEntry(directory, name);
  return path === undefined ? undefined : readTextFile(path);
}

/** Letter case is ignored, so that a directory means the same on Linux as on macOS and Windows. */
function findEntry(directory: string, wanted: keyof typeof LOOKALIKES): string | undefined {
  const isWanted = (name: string) => name.toLowerCase() === wanted.toLowerCase();
  const [name, other] = listDirectory(directory).filter((entry) => isWanted(entry) || LOOKALIKES[wanted](entry));
  if (name === undefined) return undefined;
  if (other !== undefined) {
    const message = `Both ${quote(name)} and ${quote(other)} are here. Keep one, named ${wanted}.`;
    throw new InvalidAgentError(message, { file: directory });
  }
  const path = join(directory, name);
  if (!isWanted(name))
    throw new InvalidAgentError(`Theseus would not read this. Rename it to ${wanted}.`, { file: path });
  return path;
}

/** The widest net, because an agent whose tools.yaml is skipped is allowed every native tool. */
function looksLikeToolsYaml(name: string): boolean {
  const stem = /^(.+?)(\.(y[aml]{2,3}|json|toml|txt))+$/i.exec(name)?.[1];
  return stem !== undefined && findIntended(stem, ["tools", "native-tools"]) !== undefined;
}

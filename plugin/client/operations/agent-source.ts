import { relative, resolve, sep } from "node:path";

import { compileWithTheseusCompiler, encodeAgent, readAgent, readPayloadFile } from "../../agents";
import type { AgentPayload } from "../../agents/encode";
import type { AgentMode } from "../../protocol/compiled-agent";
import { InvalidArgumentError } from "../errors";
import type { NativeTools } from "./agent-details";

/** Where an agent comes from: a directory, with or without Theseus's compiler, or a payload file. */
export interface AgentSource {
  directory?: string;
  compiler?: string;
  payload?: string;
}

export interface BuiltAgent extends AgentPayload {
  name: string;
  mode: AgentMode;
  nativeTools: NativeTools;
  /** The rest is known only of a directory. */
  id?: string;
  model?: string;
  prompt?: string;
  description?: string;
  tags?: string[];
  /** Whether it has skills, tools or a schedule. */
  hasExtras?: boolean;
}

export async function buildAgent(
  { directory, compiler, payload }: AgentSource,
  options: { mode?: AgentMode; simulated: boolean },
): Promise<BuiltAgent> {
  if (payload !== undefined) {
    if (directory !== undefined || compiler !== undefined) {
      throw new InvalidArgumentError("A payload file is already built. Give --payload, or a directory, but not both.");
    }
    return { ...readPayloadFile(payload, options), mode: options.mode ?? "managed" };
  }
  if (directory === undefined) throw new InvalidArgumentError("Give the agent's directory, or --payload <file>.");

  const agent =
    compiler === undefined
      ? encodeDirectory(directory, options)
      : await compileWithTheseusCompiler(directory, compiler, options);
  return { ...agent, hasExtras: agent.skills.length > 0 || agent.tools.length > 0 || agent.schedule !== undefined };
}

/** A path as records hold it, the same on every system and from every working directory. */
export function toRecordedPath(projectRoot: string, path: string): string {
  return relative(projectRoot, resolve(path)).split(sep).join("/");
}

function encodeDirectory(directory: string, { mode, simulated }: { mode?: AgentMode; simulated: boolean }) {
  const read = readAgent(directory);
  const definition = { ...read, mode: mode ?? read.mode };
  return { ...definition, ...encodeAgent(definition, { simulated }) };
}

import { isUtf8 } from "node:buffer";

import type { AgentDefinition } from "../../agents";
import { allowsNativeTool, NATIVE_TOOL_NAMES } from "../../protocol/native-tools";
import { unwrapAgentOutput } from "../../protocol/structured-value";
import { encodeHex } from "../../protocol/hex";
import type { Hex } from "../../protocol/types";
import { type ModelHost, recordingsOf, save } from "./host";
import type { ModelOptions } from "./options";
import { showPath } from "./recording-file";
import { subjectOf } from "./recordings";

export interface SeenAnswer {
  prompt: string;
  output: Hex;
}

/** Records what a real chain answered, under the agent's own model. The chain does not show the run's tool calls. */
export function recordAnswer(
  host: ModelHost,
  options: ModelOptions,
  { name, prompt: systemPrompt, model, skills, nativeTools }: AgentDefinition,
  { prompt, output }: SeenAnswer,
): void {
  const allowlist = nativeTools === "all" ? undefined : nativeTools;
  const tools = NATIVE_TOOL_NAMES.filter((tool) => allowsNativeTool(allowlist, tool)).map((name) => ({ name }));
  const subject = subjectOf({ name, systemPrompt, skills, tools }, model, prompt);
  const { file, recording } = recordingsOf(host, options, subject).locate([]);
  if (recording !== undefined) {
    return host.notify(`Kept ${showPath(file)}. To record the chain's answer in its place, delete it first.`);
  }
  const bytes = Buffer.from(unwrapAgentOutput(output));
  const answer = isUtf8(bytes) ? { answer: bytes.toString() } : { answerHex: encodeHex(bytes) };
  save(host, file, { ...subject, source: "chain", turns: [], ...answer });
}

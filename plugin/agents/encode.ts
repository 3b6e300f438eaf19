import { hashPayload, modelIdFromTag } from "../protocol/agent-id";
import { type CompiledAgent, encodeCompiledAgent, MAX_PAYLOAD_BYTES } from "../protocol/compiled-agent";
import { Memo } from "../protocol/memo";
import { printable, quote } from "../protocol/terminal-text";
import type { Hex } from "../protocol/types";
import { assertProfileFits, assertRegistrable, findDoubts } from "./checks";
import type { AgentDefinition } from "./definition";
import { AgentNeedsCompilerError, InvalidAgentError, withLocation } from "./errors";
import { standardGraph } from "./standard-graph";

/** A suite registers the same few agents in every test. */
const encoded = new Memo<string, Omit<AgentPayload, "warnings">>(16);

/** What `register_ship_agent` takes, and its hash. */
export interface AgentPayload {
  payload: Hex;
  compiledHash: Hex;
  /** Show these to the user. None of them stops a registration. */
  warnings: string[];
}

export interface EncodeOptions {
  /** Whether the payload is for the simulated chain, which also takes skills, tools and schedules. Default: false. */
  simulated?: boolean;
}

/**
 * Checks an agent as the Agents pallet would and builds its payload.
 *
 * @throws InvalidAgentError if a chain would refuse the agent.
 * @throws AgentNeedsCompilerError if it is for a real chain and has skills, tools, a schedule or an `agent.rs`.
 */
export function encodeAgent(definition: AgentDefinition, { simulated = false }: EncodeOptions = {}): AgentPayload {
  const agent = toCompiledAgent(definition);
  assertRegistrable(definition, agent);
  assertProfileFits(definition);
  if (!simulated) assertPublicLayout(definition);

  const { payload, compiledHash } = encoded.get(JSON.stringify(agent), () => {
    const payload = encodeCompiledAgent(agent);
    return { payload, compiledHash: hashPayload(payload) };
  });
  const size = (payload.length - 2) / 2;
  if (size > MAX_PAYLOAD_BYTES) {
    throw new InvalidAgentError(
      `The agent's payload has ${size} bytes, and at most ${MAX_PAYLOAD_BYTES} fit in a block. Shorten its prompt or skills.`,
    );
  }
  const warnings = [...definition.warnings, ...findDoubts(definition)];
  if (definition.graphFile !== undefined) {
    const message = "This file is not compiled. On the simulated chain the agent has the standard graph.";
    warnings.push(withLocation(message, { file: definition.graphFile }));
  }
  return { payload, compiledHash, warnings };
}

export function toCompiledAgent({
  id,
  name,
  model,
  prompt,
  nativeTools,
  tools,
  skills,
  schedule,
}: AgentDefinition): CompiledAgent {
  return {
    id,
    name,
    version: 1,
    shipVersion: "1.0",
    active: true,
    systemPrompt: prompt,
    ...standardGraph(modelIdFromTag(model)),
    tools,
    schedule,
    skills,
    nativeAllowlist: nativeTools === "all" ? undefined : nativeTools,
  };
}

function assertPublicLayout({ name, mode, skills, tools, schedule, graphFile }: AgentDefinition): void {
  const names = (items: { name: string }[]) => printable(items.map((item) => item.name).join(", "));
  const parts = [
    skills.length > 0 && `skills (${names(skills)})`,
    tools.length > 0 && `tools (${names(tools)})`,
    schedule !== undefined && "a schedule",
    graphFile !== undefined && "its own agent.rs",
  ].filter((part) => part !== false);
  if (parts.length === 0) return;

  const waysOut = [
    "Compile it with Theseus's own compiler: pass its directory with --compiler <dir>.",
    "Register a payload that was built elsewhere, with --payload <file>.",
    schedule !== undefined &&
      mode === "autonomous" &&
      "Register it with no schedule, then set one with `hardhat theseus update`, which calls update_agent.",
    graphFile !== undefined && "If agent.rs is the playground's stock file, remove it: the kit builds the same graph.",
  ].filter((way) => way !== false);
  throw new AgentNeedsCompilerError(
    `The agent ${quote(name)} has ${new Intl.ListFormat("en-GB").format(parts)}, which the kit cannot encode for a ` +
      `real chain because Theseus has not published the format. Do one of these:\n- ${waysOut.join("\n- ")}`,
  );
}

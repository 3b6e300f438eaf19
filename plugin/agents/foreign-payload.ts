import { hashPayload } from "../protocol/agent-id";
import {
  type AgentMode,
  type CompiledAgent,
  decodeAgentHeader,
  decodeCompiledAgent,
  InvalidPayloadError,
} from "../protocol/compiled-agent";
import { encodeHex, toBytes } from "../protocol/hex";
import { findRegistrationError } from "../protocol/registration";
import type { Hex } from "../protocol/types";
import type { AgentPayload, EncodeOptions } from "./encode";
import { InvalidAgentError, type SourceLocation, withLocation } from "./errors";

/** A payload that the kit did not build, with what can be read from it. */
export interface ForeignPayload extends AgentPayload {
  id: string;
  name: string;
  /** `unknown` if the payload uses parts of the format that are not public. It may then allow any tool. */
  nativeTools: string[] | "all" | "unknown";
  /** The whole payload, if the kit can decode it. */
  agent?: CompiledAgent;
}

export interface ForeignPayloadOptions extends EncodeOptions {
  /** The mode that it will be registered in. Default: `managed`. */
  mode?: AgentMode;
}

/** Checks a payload that was built elsewhere, as far as the public part of the format allows. */
export function inspectPayload(
  payload: Hex | Uint8Array,
  { mode = "managed", simulated = false }: ForeignPayloadOptions = {},
  location?: SourceLocation,
): ForeignPayload {
  const bytes = toBytes(payload, "payload");
  const header = attempt(() => decodeAgentHeader(bytes));
  if (header instanceof InvalidPayloadError || !/^\d+\.\d+/.test(header.shipVersion)) {
    const message = "This is not an agent's payload. Give the compiler's scale_bytes, as binary or as hex in UTF-8.";
    throw new InvalidAgentError(message, location);
  }
  const known = { id: header.id, name: header.name, payload: encodeHex(bytes), compiledHash: hashPayload(bytes) };

  const agent = attempt(() => decodeCompiledAgent(bytes));
  if (agent instanceof InvalidPayloadError) {
    const doubt = `The payload is damaged, or uses parts of the format that are not public (${agent.reason}).`;
    if (simulated) {
      throw new InvalidAgentError(`${doubt} On the simulated chain, register the agent's directory instead.`, location);
    }
    const warning = withLocation(`${doubt} It goes unchecked, and may allow any native tool.`, location);
    return { ...known, nativeTools: "unknown", warnings: [warning] };
  }

  if (!simulated && (agent.skills.length > 0 || agent.tools.length > 0 || agent.schedule !== undefined)) {
    const message =
      "This payload was built for the simulated chain. Build one for a real chain with Theseus's compiler.";
    throw new InvalidAgentError(message, location);
  }
  const error = findRegistrationError(agent, mode);
  if (error !== undefined) {
    throw new InvalidAgentError(`${error.message} Fix the agent and compile it again. (${error.name})`, location, {
      palletError: error.name,
    });
  }
  return { ...known, nativeTools: agent.nativeAllowlist ?? "all", agent, warnings: [] };
}

function attempt<T>(decode: () => T): T | InvalidPayloadError {
  try {
    return decode();
  } catch (error) {
    if (error instanceof InvalidPayloadError) return error;
    throw error;
  }
}

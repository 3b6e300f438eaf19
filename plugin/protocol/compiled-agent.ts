import { _void, bool, type Codec, type CodecType, enhanceCodec, Enum, Option, Struct, u32 } from "scale-ts";

import { decodePrefix, fixedHex, list, oneOf, recursive, text } from "./bounded-scale";
import { TheseusError } from "./errors";
import { encodeHex, toBytes } from "./hex";
import type { Hex } from "./types";

// Theseus has not published these types. Their layout is read from live payloads, so an enum lists only the variants
// seen there, and a field named `opaque…` holds bytes whose place is known but whose meaning is not.

/** A payload travels in one extrinsic, and a block holds 5 MiB of which 75% is open to extrinsics. */
export const MAX_PAYLOAD_BYTES = 0.75 * 5 * 1024 * 1024;

/** Who owns an agent and who pays for its runs. It is an argument of the registration, not part of the payload. */
export const AGENT_MODES = ["managed", "autonomous", "sovereign"] as const;
export type AgentMode = (typeof AGENT_MODES)[number];

export type TypeSpec =
  | { tag: "String"; value: undefined }
  | { tag: "Array"; value: TypeSpec }
  | { tag: "Record"; value: { name: string; type: TypeSpec; optional: boolean }[] };

export type Expression =
  | { tag: "String"; value: string }
  | { tag: "Variable"; value: string }
  | { tag: "Field"; value: { of: Expression; name: string } };

const typeSpec = recursive<TypeSpec>((self) =>
  Enum({ String: _void, Array: self, Record: list(Struct({ name: text, type: self, optional: bool })) }, [0, 8, 9]),
);

const expression = recursive<Expression>((self) =>
  Enum({ String: text, Variable: text, Field: Struct({ of: self, name: text }) }, [3, 7, 13]),
);

const action = Enum(
  {
    ModelInvoke: Struct({
      modelId: fixedHex(32),
      opaqueHead: fixedHex(1),
      messages: expression,
      opaqueTail: fixedHex(7),
    }),
    ToolsDispatch: Struct({ opaque: fixedHex(3) }),
    MessagesAppend: Struct({ opaqueHead: fixedHex(2), content: expression, opaqueTail: fixedHex(1) }),
  },
  [1, 2, 3],
);

const node = Struct({
  id: u32,
  name: Option(text),
  role: oneOf(["Model", "Tool", "Code"]),
  opaqueHead: fixedHex(5),
  actions: list(action),
  terminator: Enum({
    Goto: u32,
    If: Struct({ condition: expression, thenNode: Option(u32), elseNode: Option(u32) }),
    End: _void,
  }),
  opaqueTail: fixedHex(1),
});

/**
 * ONLY THE SIMULATED CHAIN UNDERSTANDS THIS LAYOUT. No live payload with a tool, a skill or a schedule is public, so
 * these are the kit's own. Each starts with a marker, so that an entry in Theseus's layout is never misread as one.
 */
function simulatedOnly<T>(codec: Codec<T>): Codec<T> {
  const MARKER = "hardhat-theseus/simulated/1";
  const marker = enhanceCodec(
    text,
    (value: string) => value,
    (found) => {
      if (found !== MARKER) throw new Error("it has a tool, a skill or a schedule in a layout that is not public");
      return found;
    },
  );
  return enhanceCodec(
    Struct({ marker, value: codec }),
    (value: T) => ({ marker: MARKER, value }),
    ({ value }) => value,
  );
}

const tool = simulatedOnly(
  Struct({
    /** A common tool's name is bare, without `offchain.`. */
    name: text,
    kind: oneOf(["common", "byo"]),
    description: text,
    /** A JSON schema, as JSON text. */
    parameters: Option(text),
    autoActivate: bool,
  }),
);

const skill = simulatedOnly(
  Struct({ name: text, description: text, allowedTools: list(text), instructions: text, autoActivate: bool }),
);

const schedule = simulatedOnly(Struct({ intervalBlocks: u32, allowParallel: bool }));

const headerFields = { id: text, name: text, version: u32, shipVersion: text, active: bool };
const header = Struct(headerFields);

const compiledAgent = Struct({
  ...headerFields,
  entry: u32,
  systemPrompt: enhanceCodec(
    Enum({ String: text }, [3]),
    (value: string) => ({ tag: "String" as const, value }),
    ({ value }) => value,
  ),
  stateFields: list(Struct({ id: u32, name: text, type: typeSpec })),
  tools: list(tool),
  nodes: list(node),
  /** Named types. Every live payload has none. */
  opaqueTypes: fixedHex(1),
  inputSchema: Option(typeSpec),
  schedule: Option(schedule),
  skills: list(skill),
  /** `undefined` allows every native tool. */
  nativeAllowlist: Option(list(text)),
});

export type AgentNode = CodecType<typeof node>;
export type AgentTool = CodecType<typeof tool>;
export type AgentSkill = CodecType<typeof skill>;
export type AgentSchedule = CodecType<typeof schedule>;
export type AgentHeader = CodecType<typeof header>;

/** What a registration payload holds. */
export type CompiledAgent = CodecType<typeof compiledAgent>;

/** Bytes are not a `CompiledAgent` that the kit can read. A chain calls this `InvalidMessageEncoding`. */
export class InvalidPayloadError extends TheseusError {
  constructor(
    readonly reason: string,
    cause?: unknown,
  ) {
    super(`The payload is not a CompiledAgent that the kit can read: ${reason}. Build it from the agent's directory.`, {
      cause,
    });
  }
}

export function encodeCompiledAgent(agent: CompiledAgent): Hex {
  return encodeHex(compiledAgent.enc(agent));
}

export function encodeTypeSpec(type: TypeSpec): Uint8Array {
  return typeSpec.enc(type);
}

/** Decodes a whole payload. It must be canonical, and use only the parts of the format that are public. */
export function decodeCompiledAgent(payload: Hex | Uint8Array): CompiledAgent {
  const bytes = toBytes(payload, "payload");
  const { value, length } = decodeStart(compiledAgent, bytes);
  if (length < bytes.length) throw new InvalidPayloadError(`${bytes.length - length} bytes follow its end`);
  return value;
}

/** Decodes only the first fields, which every payload has in the same layout, whatever built it. */
export function decodeAgentHeader(payload: Hex | Uint8Array): AgentHeader {
  return decodeStart(header, toBytes(payload, "payload")).value;
}

/** The distinct models that an agent's graph invokes. */
export function modelIdsOf({ nodes }: Pick<CompiledAgent, "nodes">): Hex[] {
  const actions = nodes.flatMap((each) => each.actions);
  return [...new Set(actions.flatMap((each) => (each.tag === "ModelInvoke" ? [each.value.modelId] : [])))];
}

function decodeStart<T>(codec: Codec<T>, bytes: Uint8Array): { value: T; length: number } {
  if (bytes.length > MAX_PAYLOAD_BYTES) {
    throw new InvalidPayloadError(`it has ${bytes.length} bytes, and at most ${MAX_PAYLOAD_BYTES} fit in a block`);
  }
  try {
    return decodePrefix(codec, bytes);
  } catch (cause) {
    // The library's own failures are a RangeError at the end of the bytes and a TypeError for anything unknown.
    if (cause instanceof RangeError) throw new InvalidPayloadError("it is cut short", cause);
    if (cause instanceof TypeError)
      throw new InvalidPayloadError("it has an unknown variant or text that is not UTF-8", cause);
    throw new InvalidPayloadError((cause as Error).message, cause);
  }
}

export type { AgentMode } from "../protocol/compiled-agent";
export { type AgentDefinition, DEFAULT_MODEL, defineAgent, type InlineAgent } from "./definition";
export { compileAgent, type CompiledAgentDirectory, readAgent } from "./directory";
export { type AgentPayload, encodeAgent, type EncodeOptions } from "./encode";
export { AgentNeedsCompilerError, InvalidAgentError, TheseusCompilerError } from "./errors";
export { type ForeignPayload, type ForeignPayloadOptions, inspectPayload } from "./foreign-payload";
export { readPayloadFile } from "./payload-file";
export { compileWithTheseusCompiler } from "./theseus-compiler";

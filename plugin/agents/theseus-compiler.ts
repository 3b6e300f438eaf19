import { existsSync } from "node:fs";
import { join } from "node:path";

import { hashPayload } from "../protocol/agent-id";
import type { AgentMode, CompiledAgent } from "../protocol/compiled-agent";
import { printable } from "../protocol/terminal-text";
import { assertProfileFits, assertRegistrable, findDoubts } from "./checks";
import type { AgentDefinition } from "./definition";
import { readAgentFiles } from "./directory";
import { readBytes, readTextFile } from "./disk";
import { toCompiledAgent } from "./encode";
import { InvalidAgentError, TheseusCompilerError } from "./errors";
import { type ForeignPayload, inspectPayload } from "./foreign-payload";
import { type AgentFiles, parseAgentFiles } from "./parse";

const GLUE_FILE = "agent_compiler.js";
const WASM_FILE = "agent_compiler_bg.wasm";
const MAX_COMPILER_BYTES = 256 * 1024 * 1024;

/** The module that wasm-bindgen generates for the playground. The shape of a diagnostic is not public. */
interface TheseusCompiler {
  default(wasm: Uint8Array): Promise<unknown>;
  compileAgent(
    agentRs: string,
    theseusMd: string,
    skills: { name: string; content: string }[],
    toolsYaml: string | null,
  ): { scaleBytes?: unknown; diagnostics?: unknown[] } | undefined;
}

/**
 * Builds an agent's payload with Theseus's own WebAssembly compiler, which can encode skills, tools, a schedule and an
 * `agent.rs` for a real chain. This runs the JavaScript in `compilerDirectory`.
 *
 * @param compilerDirectory Holds `agent_compiler.js` and `agent_compiler_bg.wasm`, and the stock `agent.rs` for agents
 *   that have none.
 * @param options.mode Overrides the `sovereignty` of THESEUS.md.
 */
export async function compileWithTheseusCompiler(
  directory: string,
  compilerDirectory: string,
  options: { mode?: AgentMode } = {},
): Promise<Omit<AgentDefinition, "nativeTools"> & ForeignPayload> {
  const files = readAgentFiles(directory);
  const parsed = parseAgentFiles(files);
  const definition = { ...parsed, mode: options.mode ?? parsed.mode };
  assertCompilable(definition, files);

  const compiler = await loadCompiler(compilerDirectory);
  const agentRs = files.agentRs?.text ?? readStockGraph(compilerDirectory);
  const { scaleBytes, diagnostics } = runCompiler(compiler, agentRs, files);
  const built = inspectPayload(scaleBytes, { mode: definition.mode });
  if (built.agent !== undefined) assertNothingDropped(definition, built.agent);
  const warnings = [...definition.warnings, ...findDoubts(definition), ...diagnostics, ...built.warnings];
  return { ...definition, ...built, warnings };
}

function assertCompilable(definition: AgentDefinition, files: AgentFiles): void {
  // An agent.rs can declare tools of its own, so only the chain can say whether the skills' tools exist.
  const skills = files.agentRs === undefined ? definition.skills : [];
  assertRegistrable(definition, toCompiledAgent({ ...definition, skills }));
  assertProfileFits(definition);
  const allowlist = definition.locations["native-tools"];
  if (definition.nativeTools !== "all" && allowlist?.file === files.theseusMd.path) {
    const message = "Theseus's compiler is not known to read native-tools here. Move it to tools.yaml.";
    throw new InvalidAgentError(message, allowlist);
  }
}

async function loadCompiler(directory: string): Promise<TheseusCompiler> {
  const [glue, wasm] = [GLUE_FILE, WASM_FILE].map((name) => {
    const path = join(directory, name);
    if (existsSync(path)) return readBytes(path, MAX_COMPILER_BYTES);
    throw new TheseusCompilerError(
      `${printable(path)} does not exist. Give the directory that holds ${GLUE_FILE} and ${WASM_FILE}.`,
    );
  });
  // As a data URL the glue is an ES module whatever the nearest package.json says. It keeps the first WebAssembly that
  // it is given, so the fragment gives each build a module of its own.
  const url = `data:text/javascript;base64,${Buffer.from(glue).toString("base64")}#${hashPayload(wasm)}`;
  try {
    const compiler: TheseusCompiler = await import(url);
    if (typeof compiler.default !== "function" || typeof compiler.compileAgent !== "function") {
      throw new Error(`${GLUE_FILE} does not export both an initialiser and compileAgent`);
    }
    await compiler.default(wasm);
    return compiler;
  } catch (error) {
    const reason = describe(error).replaceAll(url, GLUE_FILE);
    throw new TheseusCompilerError(
      `Theseus's compiler in ${printable(directory)} could not be loaded: ${reason}. Use the playground's build of it.`,
    );
  }
}

function readStockGraph(compilerDirectory: string): string {
  const path = join(compilerDirectory, "agent.rs");
  if (existsSync(path)) return readTextFile(path).text;
  throw new TheseusCompilerError(
    "Theseus's compiler needs an agent.rs, and the agent has none. " +
      `Copy the one in the playground's starter workspace into the agent's directory or to ${printable(path)}.`,
  );
}

function runCompiler(
  compiler: TheseusCompiler,
  agentRs: string,
  { theseusMd, skills, toolsYaml }: AgentFiles,
): { scaleBytes: Uint8Array; diagnostics: string[] } {
  const refusal = (reasons: unknown[]) =>
    new TheseusCompilerError(
      [`Theseus's compiler refused ${printable(theseusMd.path)}.`, ...reasons.map(describe)].join("\n- "),
    );
  const skillTexts = skills.map(({ name, text }) => ({ name, content: text }));
  let result;
  try {
    result = compiler.compileAgent(agentRs, theseusMd.text, skillTexts, toolsYaml?.text ?? null);
  } catch (error) {
    throw refusal([error]);
  }
  const { scaleBytes, diagnostics = [] } = result ?? {};
  const hasError = diagnostics.some((each) => /^error$/i.test(Object(each).severity ?? Object(each).level));
  if (!(scaleBytes instanceof Uint8Array) || scaleBytes.length === 0 || hasError) throw refusal(diagnostics);
  return { scaleBytes, diagnostics: diagnostics.map((each) => `Theseus's compiler: ${describe(each)}`) };
}

/** A payload that the kit can decode has no skill, tool or schedule in Theseus's layout. */
function assertNothingDropped({ skills, tools, schedule, nativeTools }: AgentDefinition, agent: CompiledAgent): void {
  const [dropped] = [
    nativeTools !== "all" && agent.nativeAllowlist === undefined && "native-tools list",
    skills.length > 0 && "skills",
    tools.length > 0 && "tools",
    schedule !== undefined && "schedule",
  ].filter((part) => part !== false);
  if (dropped === undefined) return;
  throw new TheseusCompilerError(
    `Theseus's compiler left the agent's ${dropped} out of the payload. Check that agent.rs does not override that field.`,
  );
}

function describe(problem: unknown): string {
  if (problem instanceof Error) return printable(problem.message);
  return printable(typeof problem === "object" ? JSON.stringify(problem) : String(problem));
}

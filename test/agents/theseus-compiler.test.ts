import { rejects } from "node:assert/strict";

import { expect } from "chai";

import { compileWithTheseusCompiler } from "../../plugin/agents";
import { encodeCompiledAgent } from "../../plugin/protocol/compiled-agent";
import { sampleAgent } from "../protocol/sample-agent";
import { type Files, skillMd, theseusMd, useFolders } from "./folders";

const PLAIN = encodeCompiledAgent(sampleAgent());
const WITH_SKILL = `${PLAIN.slice(0, -4)}04046104620000`;

/** A stand-in with the API that Theseus's scripts call. Its "WebAssembly" is the payload that it returns. */
const glue = (body: string) => `
  let scaleBytes;
  export default async function init(wasm) { scaleBytes ??= new Uint8Array(wasm); }
  export function compileAgent(...args) { ${body} }`;

describe("Theseus's own compiler", () => {
  const { folder, agentFolder } = useFolders();
  const compiler = (payload: string, body = "return { scaleBytes, diagnostics: [args] };", files: Files = {}) =>
    folder({
      "package.json": '{ "type": "commonjs" }',
      "agent_compiler.js": glue(body),
      "agent_compiler_bg.wasm": Buffer.from(payload.slice(2), "hex"),
      "agent.rs": "stock",
      ...files,
    });
  const argumentsIn = ({ warnings }: { warnings: string[] }) =>
    JSON.parse(warnings[0].replace("Theseus's compiler: ", ""));
  const fails = (agent: string, compilerFolder: string, message: RegExp, name = "TheseusCompilerError") =>
    rejects(compileWithTheseusCompiler(agent, compilerFolder), { name, message });

  it("is given the stock agent.rs when the agent has none", async () => {
    const result = await compileWithTheseusCompiler(agentFolder(), compiler(PLAIN));
    expect(result).to.include({ payload: PLAIN, mode: "managed", nativeTools: "all" });
    expect(argumentsIn(result)).to.deep.equal(["stock", theseusMd(), [], null]);
  });

  it("is given every file, and its bytes are used as they are", async () => {
    const skill = skillMd("allowed-tools: declared_in_agent_rs");
    const agent = agentFolder({
      "agent.rs": "own\r\n",
      "tools.yaml": "native-tools: []",
      "skills/look/SKILL.md": skill,
    });
    const result = await compileWithTheseusCompiler(agent, compiler(WITH_SKILL), { mode: "autonomous" });
    expect(result).to.include({ payload: WITH_SKILL, mode: "autonomous", nativeTools: "unknown" });
    expect(argumentsIn(result)).to.deep.equal([
      "own\n",
      theseusMd(),
      [{ name: "look", content: skill }],
      "native-tools: []",
    ]);
  });

  it("may not drop an allowlist or a skill", async () => {
    await fails(
      agentFolder({ "tools.yaml": "native-tools: []" }),
      compiler(PLAIN),
      /left the agent's native-tools list out/,
    );
    await fails(agentFolder({ "skills/look/SKILL.md": skillMd() }), compiler(PLAIN), /left the agent's skills out/);
  });

  it("is not given an agent that the kit knows to be wrong", async () => {
    const misspelt = agentFolder({ "skills/look/SKILL.md": skillMd("allowed-tools: fetch_url") });
    await fails(misspelt, compiler(WITH_SKILL), /SkillReferencesUnknownTool/, "InvalidAgentError");
    const misplaced = agentFolder({ "THESEUS.md": theseusMd("native-tools: none") });
    await fails(misplaced, compiler(PLAIN), /THESEUS.md:5: .*Move it to tools.yaml/, "InvalidAgentError");
  });

  it("has its refusals passed on", async () => {
    const bodies = [
      'throw "bad graph";',
      'return { diagnostics: ["bad graph"] };',
      'return { scaleBytes, diagnostics: [{ severity: "Error", message: "bad graph" }] };',
    ];
    for (const body of bodies)
      await fails(agentFolder(), compiler(PLAIN, body), /refused .*THESEUS.md.\n- .*bad graph/);
  });

  it("must be complete and loadable", async () => {
    const agent = agentFolder();
    await fails(agent, folder({}), /agent_compiler.js does not exist/);
    await fails(agent, compiler(PLAIN, "", { "agent_compiler.js": "export const a = 1;" }), /does not export both/);
    await fails(agent, compiler(PLAIN, "", { "agent_compiler.js": "<html>" }), /could not be loaded/);
    await fails(agent, folder({ "agent_compiler.js": glue(""), "agent_compiler_bg.wasm": "" }), /needs an agent.rs/);
  });
});

import { expect } from "chai";

import {
  AgentNeedsCompilerError,
  compileAgent,
  defineAgent,
  encodeAgent,
  InvalidAgentError,
  readAgent,
} from "../../plugin/agents";
import { hashPayload } from "../../plugin/protocol/agent-id";
import { decodeCompiledAgent } from "../../plugin/protocol/compiled-agent";
import { type Files, skillMd, theseusMd, useFolders } from "./folders";

/** The hash of the 247 bytes that follow the prompt in every public payload from Theseus's compiler. */
const LIVE_TAIL_HASH = "0x812a8135df52763ec481ce40c543dfcee8d08d27fd59e8475b551870dc9ee10e";

const hex = (text: string) => Buffer.from(text).toString("hex");

describe("an agent's payload", () => {
  const { agentFolder } = useFolders();

  it("has the live chain's bytes", () => {
    const { payload, compiledHash, warnings } = compileAgent(agentFolder({ "THESEUS.md": theseusMd("", "Hi.") }));
    const head = `0x20${hex("judge-v1")}14${hex("Judge")}010000000c${hex("1.0")}0100000000030c${hex("Hi.")}`;
    expect(payload.slice(0, head.length)).to.equal(head);
    expect(hashPayload(`0x${payload.slice(head.length)}`)).to.equal(LIVE_TAIL_HASH);
    expect(compiledHash).to.equal(hashPayload(payload));
    expect(warnings).to.deep.equal([]);
  });

  it("leaves out the mode and the profile", () => {
    const described = agentFolder({ "THESEUS.md": theseusMd("sovereignty: sovereign\ndescription: Hi\ntags: [a]") });
    expect(compileAgent(described).payload).to.equal(compileAgent(agentFolder()).payload);
  });

  it("ends with the allowlist, as an optional list of strings", () => {
    const start = compileAgent(agentFolder()).payload.slice(0, -2);
    const withTools = (list: string) => compileAgent(agentFolder({ "tools.yaml": `native-tools: ${list}` })).payload;
    expect(withTools("[]")).to.equal(`${start}0100`);
    expect(withTools("[abi.encode]")).to.equal(`${start}010428${hex("abi.encode")}`);
  });

  describe("with parts whose layout is not public", () => {
    const scheduled = (mode: string) => agentFolder({ "THESEUS.md": theseusMd(`sovereignty: ${mode}\nschedule: 5`) });
    const parts: [string, Files][] = [
      ["skills (look)", { "skills/look/SKILL.md": skillMd() }],
      ["tools (web_fetch)", { "tools.yaml": "common-tools: [web_fetch]" }],
      ["a schedule", { "THESEUS.md": theseusMd("sovereignty: sovereign\nschedule: 5") }],
      ["its own agent.rs", { "agent.rs": "fn main() {}" }],
    ];
    for (const [part, files] of parts) {
      it(`is refused for a real chain with ${part}`, () => {
        expect(() => compileAgent(agentFolder(files)))
          .to.throw(AgentNeedsCompilerError, part)
          .with.property("message")
          .that.matches(/--compiler[^]*--payload/);
      });
    }

    it("offers update_agent for a schedule only if there will be an owner", () => {
      expect(() => compileAgent(scheduled("autonomous"))).to.throw("update_agent");
      expect(() => compileAgent(scheduled("sovereign")))
        .to.throw()
        .with.property("message")
        .that.does.not.include("update_agent");
    });

    it("keeps them for the simulated chain, and says that agent.rs is not compiled", () => {
      const directory = agentFolder(Object.assign({}, ...parts.map(([, files]) => files)));
      const { payload, skills, tools, schedule, warnings } = compileAgent(directory, { simulated: true });
      expect([skills.length, tools.length, schedule?.intervalBlocks]).to.deep.equal([1, 1, 5]);
      expect(decodeCompiledAgent(payload)).to.deep.include({ skills, tools, schedule });
      expect(warnings.join()).to.include("agent.rs: This file is not compiled");
    });
  });

  describe("that a chain would refuse", () => {
    const skill = (tools: string) => ({ "skills/look/SKILL.md": skillMd(`allowed-tools: ${tools}`) });
    const cases: [Files, RegExp][] = [
      [
        { "THESEUS.md": theseusMd("schedule: 5") },
        /THESEUS.md:5: .*autonomous or sovereign.*ManagedAgentCannotSchedule/,
      ],
      [
        { "tools.yaml": "native-tools:\n  - abi.encode\n  - contract.call" },
        /tools.yaml:3: .*Did you mean "contracts.call".*NativeAllowlistContainsUnknown/,
      ],
      [{ "tools.yaml": "native-tools: [abi.*]" }, /Name each tool: abi.encode, abi.decode/],
      [{ "tools.yaml": "native-tools: [web_search]" }, /under common-tools/],
      [
        { "tools.yaml": `\nnative-tools: ${"abi.encode ".repeat(33)}` },
        /tools.yaml:2: .*TooManyNativeAllowlistEntries/,
      ],
      [{ "tools.yaml": "byo-tools:\n  abi.encode: {}" }, /tools.yaml:2: .*Rename.*ToolNameCollidesWithNative/],
      [skill("fetch_url"), /SKILL.md:3: .*Did you mean "web_fetch"\? Add web_fetch.*SkillReferencesUnknownTool/],
      [skill("chain.balanse"), /Did you mean "chain.balance"/],
      [skill("weather"), /Declare it under byo-tools/],
      [{ ...skill("abi.encode"), "tools.yaml": "native-tools: []" }, /Add it to native-tools/],
      [{ "THESEUS.md": theseusMd(`description: ${"é".repeat(513)}`) }, /THESEUS.md:5: The description has 1026 bytes/],
      [{ "THESEUS.md": theseusMd("tags: [a, b, c, d, e, f, g, h, i]") }, /THESEUS.md:5: The agent has 9 tags/],
      [{ "THESEUS.md": theseusMd(`tags: [${"x".repeat(33)}]`) }, /has 33 bytes/],
    ];
    for (const [files, message] of cases) {
      it(`is caught: ${message.source}`, () => {
        expect(() => compileAgent(agentFolder(files), { simulated: true })).to.throw(InvalidAgentError, message);
      });
    }

    it("is judged in the mode that it will be registered in", () => {
      const definition = readAgent(agentFolder({ "THESEUS.md": theseusMd("schedule: 5") }));
      expect(() => encodeAgent(definition, { simulated: true }))
        .to.throw(InvalidAgentError)
        .that.includes({ line: 5, palletError: "ManagedAgentCannotSchedule" });
      expect(encodeAgent({ ...definition, mode: "autonomous" }, { simulated: true }).warnings).to.deep.equal([]);
    });

    it("is refused when no block could hold it", () => {
      expect(() => encodeAgent(defineAgent({ name: "Big", prompt: "x".repeat(4_000_000) }))).to.throw("fit in a block");
    });
  });

  it("comes with warnings past the documented limits and for an undocumented common tool", () => {
    const files = { "THESEUS.md": theseusMd("", "x".repeat(10_241)), "tools.yaml": "common-tools: [web_serch]" };
    const { warnings } = compileAgent(agentFolder(files), { simulated: true });
    expect(warnings).to.have.length(2);
    expect(warnings[0]).to.include("The system prompt has 10241 bytes");
    expect(warnings[1]).to.match(/tools.yaml:1: .*Did you mean "web_search"/);
  });
});

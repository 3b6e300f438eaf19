import { expect } from "chai";

import { type AgentDefinition, encodeAgent, InvalidAgentError } from "../../plugin/agents";
import { parseAgentFiles } from "../../plugin/agents/parse";
import { decodeCompiledAgent } from "../../plugin/protocol/compiled-agent";
import { mutations } from "../support/mutations";
import { skillMd, theseusMd } from "./folders";

type Texts = { md?: string; tools?: string; skill?: string };

function parse({ md = theseusMd(), tools, skill }: Texts): AgentDefinition {
  return parseAgentFiles({
    theseusMd: { path: "THESEUS.md", text: md },
    toolsYaml: tools === undefined ? undefined : { path: "tools.yaml", text: tools },
    skills: skill === undefined ? [] : [{ name: "look", path: "SKILL.md", text: skill }],
  });
}

function refuses(cases: [Texts, RegExp][]) {
  for (const [texts, message] of cases) {
    it(`refuses: ${message.source}`, () => expect(() => parse(texts)).to.throw(InvalidAgentError, message));
  }
}

describe("THESEUS.md", () => {
  const every600 = { intervalBlocks: 600, allowParallel: false };
  const forms: [string, Partial<AgentDefinition>][] = [
    ["", { mode: "managed", nativeTools: "all", tags: [], schedule: undefined, description: undefined }],
    ["sovereignty: Sovereign # for good", { mode: "sovereign" }],
    ["schedule: 600", { schedule: every600 }],
    ['interval_blocks: "600"', { schedule: every600 }],
    ["schedule:\n  interval_blocks: 600", { schedule: every600 }],
    ["schedule: { interval_blocks: 600, allow_parallel: true }", { schedule: { ...every600, allowParallel: true } }],
    ["schedule:\ntags:\ndescription:", { schedule: undefined, tags: [], description: undefined }],
    ['description: One job: say "yes": or no', { description: 'One job: say "yes": or no' }],
    ["description: >\n  Two\n  lines: folded", { description: "Two lines: folded" }],
    ["tags: [2027, real estate]", { tags: ["2027", "real estate"] }],
    ["tags: demo, real estate", { tags: ["demo", "real estate"] }],
    ["native-tools: all", { nativeTools: "all" }],
    ["native-tools: none", { nativeTools: [] }],
    ["native-tools: [abi.encode]", { nativeTools: ["abi.encode"] }],
  ];
  for (const [keys, expected] of forms) {
    it(`reads ${JSON.stringify(keys)}`, () => {
      expect(parse({ md: theseusMd(keys) })).to.deep.include({ ...expected, warnings: [] });
    });
  }

  it("keeps text that YAML would make a number, and rules in the prompt", () => {
    const md = "\n--- \nname: 007\nid: 1.10\nmodel: m\n--- \n\n One\n---\nTwo \n\n";
    expect(parse({ md })).to.include({ name: "007", id: "1.10", prompt: "One\n---\nTwo" });
  });

  it("warns of a key with no effect and of text lost to a comment", () => {
    expect(parse({ md: theseusMd("author: me\ndescription: The #1 judge") }).warnings).to.deep.equal([
      'THESEUS.md:5: The key "author" is unknown and has no effect.',
      'THESEUS.md:6: YAML reads "#1 judge" as a comment. To keep it, put the value in quotes.',
    ]);
  });

  refuses([
    [{ md: "" }, /THESEUS.md:1: The file must start with frontmatter/],
    [{ md: "---\nname: Judge\nYou judge." }, /THESEUS.md:1: .* never ends/],
    [{ md: "---\nname: Judge\nid: j\n---\nHi" }, /has no model. Add a line such as/],
    [{ md: "---\nname:Judge\n---\nHi" }, /a space after the colon/],
    [{ md: theseusMd().replace("Judge", "") }, /THESEUS.md:2: "name" must be text, but is empty/],
    [{ md: theseusMd("", "") }, /THESEUS.md:6: The agent has no system prompt/],
    [{ md: theseusMd("name: Other") }, /THESEUS.md:5: The key "name" is given twice/],
    [{ md: theseusMd("sovereignity: sovereign") }, /THESEUS.md:5: .*Did you mean "sovereignty"/],
    [{ md: theseusMd("sovereign: true") }, /Did you mean "sovereignty"/],
    [{ md: theseusMd("sovereignty: autonomus") }, /Did you mean "autonomous"/],
    [{ md: theseusMd("schedule: every hour") }, /whole number of blocks.*"every hour"/],
    [{ md: theseusMd("schedule: 1.000") }, /whole number of blocks.*"1.000"/],
    [{ md: theseusMd("schedule: 0") }, /whole number of blocks.*"0"/],
    [{ md: theseusMd("schedule: 4294967296") }, /whole number of blocks.*"4294967296"/],
    [{ md: theseusMd("schedule: { interval: 5 }") }, /"interval" is unknown/],
    [{ md: theseusMd("schedule: 5\ninterval_blocks: 6") }, /THESEUS.md:6: .*Keep one/],
    [{ md: theseusMd("tools: [web_fetch]") }, /"tools" does not belong.*tools.yaml/],
    [{ md: theseusMd("native_tools: []") }, /"native_tools" does not belong/],
    [{ md: theseusMd("native-tols: []") }, /Did you mean "native-tools"/],
    [{ md: theseusMd("native-tools:") }, /THESEUS.md:5: native-tools has no value/],
    [{ md: theseusMd("native-tools: all"), tools: "native-tools: []" }, /tools.yaml:1: .*line 5 of THESEUS.md/],
    [{ md: theseusMd("description: *bold*") }, /starts with \*/],
    [{ md: theseusMd("sovereignty: \x1b[2J") }, /"\\u001b\[2J"/],
  ]);
});

describe("tools.yaml", () => {
  const allowlists: [string, AgentDefinition["nativeTools"]][] = [
    ["# Nothing yet\n", "all"],
    ["common-tools:\nbyo-tools: []", "all"],
    ["native-tools: []\ncommon-tools: []", []],
    ["---\nnative-tools:\n- abi.encode\n- 'abi.decode'\n", ["abi.encode", "abi.decode"]],
    ["native-tools: abi.encode", ["abi.encode"]],
  ];
  for (const [tools, nativeTools] of allowlists) {
    it(`reads ${JSON.stringify(tools)}`, () => expect(parse({ tools })).to.deep.include({ nativeTools, tools: [] }));
  }

  it("reads common tools and the author's own", () => {
    const tools = [
      "common-tools: [offchain.web_fetch]",
      "byo-tools:",
      "  lookup:",
      "    description: Takes one thing: a word",
      "    parameters: &schema { type: object, required: [word] }",
      "    auto-activate: true",
      "  spell: { parameters: *schema }",
    ].join("\n");
    const parameters = '{"type":"object","required":["word"]}';
    expect(parse({ tools }).tools).to.deep.equal([
      { name: "web_fetch", kind: "common", description: "", parameters: undefined, autoActivate: false },
      { name: "lookup", kind: "byo", description: "Takes one thing: a word", parameters, autoActivate: true },
      { name: "spell", kind: "byo", description: "", parameters, autoActivate: false },
    ]);
  });

  refuses([
    [{ tools: "# Tools\nnative-tools:\n#  - abi.encode" }, /tools.yaml:2: native-tools has no value/],
    [{ tools: "native-tools: null" }, /no tools or all of them/],
    [{ tools: 'native-tools: ""' }, /Write "native-tools: \[\]" for none/],
    [{ tools: "nativeTools: []" }, /tools.yaml:1: .*Did you mean "native-tools"/],
    [{ tools: "allow: []" }, /Use one of: native-tools, common-tools, byo-tools/],
    [{ tools: "native-tools:[]" }, /a space after the colon/],
    [{ tools: "- abi.encode" }, /but is a list/],
    [{ tools: "native-tools:\n\t- abi.encode" }, /tools.yaml:2: .*Tabs/],
    [{ tools: "native-tools:\n  - abi.encode: true" }, /tools.yaml:2: Each item of "native-tools" must be text/],
    [{ tools: "common-tools: []\n---\nnative-tools: []" }, /tools.yaml:2: .*multiple documents/],
    [{ tools: "common-tools: [a]\nbyo-tools:\n  a: {}" }, /tools.yaml:3: .*declared twice/],
    [{ tools: "byo-tools:\n  a:\n    auto-activate: maybe" }, /tools.yaml:3: .*true or false/],
    [{ tools: "byo-tools:\n  a:\n    parameters: &p { self: *p }" }, /circular/],
    [{ tools: `common-tools: [&a a${", *a".repeat(101)}]` }, /more than 100 references/],
    [{ tools: `native-tools: ${"[".repeat(60_000)}` }, /nests deeper than 64/],
    [{ tools: "- ".repeat(30_000) }, /tools.yaml:1: The YAML nests deeper/],
    [{ tools: "#".repeat(70_000) }, /the limit is 65536/],
  ]);
});

describe("SKILL.md", () => {
  const forms: [string, string[]][] = [
    ["", []],
    ["allowed-tools:", []],
    ["allowed-tools: a", ["a"]],
    ["allowed-tools: a  b", ["a", "b"]],
    ["allowed-tools: a, b", ["a", "b"]],
    ["allowed-tools: [a, b]", ["a", "b"]],
    ["allowed-tools:\n  - a\n  - b\nlicense: MIT\nname: look", ["a", "b"]],
  ];
  for (const [keys, allowedTools] of forms) {
    it(`reads ${JSON.stringify(keys)}`, () => {
      expect(parse({ skill: skillMd(keys) })).to.deep.include({
        skills: [
          {
            name: "look",
            description: "Looks things up.",
            allowedTools,
            instructions: "Look it up.",
            autoActivate: false,
          },
        ],
        warnings: [],
      });
    });
  }

  it("reads a description with an unquoted colon", () => {
    const { skills } = parse({ skill: "---\ndescription: Read the table: who is left?\nauto-activate: true\n---\n" });
    expect(skills[0]).to.include({ description: "Read the table: who is left?", autoActivate: true });
  });

  it("is named by its folder", () => {
    const { skills, warnings } = parse({ skill: skillMd("name: other") });
    expect(skills[0].name).to.equal("look");
    expect(warnings.join()).to.include("SKILL.md:3: The skill takes its name from its folder");
  });

  refuses([
    [{ skill: "---\nname: look\n---\nHi" }, /SKILL.md:2: The skill has no description/],
    [{ skill: skillMd("allowed_tools: a") }, /SKILL.md:3: .*Did you mean "allowed-tools"/],
  ]);
});

describe("damaged agent files", () => {
  const TOKENS = [
    ...":-#[]{}&*!|>?'\",\t\n ",
    ": ",
    "\n---\n",
    "\n  ",
    "null",
    "__proto__",
    "!!binary ",
    "<<: ",
    "\x1b",
  ];
  const clean = {
    md: theseusMd("sovereignty: autonomous\nschedule:\n  interval_blocks: 5\ndescription: A: b\ntags: [a, b]"),
    tools:
      "native-tools:\n  - abi.encode\ncommon-tools: [web_fetch]\nbyo-tools:\n  a:\n    parameters: { type: object }\n",
    skill: skillMd("allowed-tools: abi.encode web_fetch"),
  };
  for (const [file, text] of Object.entries(clean)) {
    it(`give a valid payload or a printable error that names the file: ${file}`, () => {
      let built = 0;
      for (const mutant of mutations(Buffer.from(text), 5, 400, TOKENS)) {
        let payload;
        try {
          ({ payload } = encodeAgent(parse({ ...clean, [file]: mutant.toString() }), { simulated: true }));
        } catch (error) {
          expect(error, mutant.toString()).to.be.instanceOf(InvalidAgentError);
          expect((error as Error).message).to.match(/^\w+\.(md|yaml):\d+: \P{Cc}+$/u);
          continue;
        }
        const { nativeAllowlist } = decodeCompiledAgent(payload);
        if (/^[^#]*native-tools/m.test(mutant.toString())) expect(nativeAllowlist, mutant.toString()).to.be.an("array");
        built++;
      }
      expect(built).to.be.within(1, 399);
    });
  }
});

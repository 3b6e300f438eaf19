import path from "node:path";

import { expect } from "chai";

import { compileAgent, InvalidAgentError, readAgent } from "../../plugin/agents";
import { type Files, skillMd, theseusMd, useFolders } from "./folders";

describe("an agent's directory", () => {
  const { folder, agentFolder } = useFolders();
  const clean = {
    "THESEUS.md": theseusMd(),
    "tools.yaml": "native-tools:\n  - abi.encode\n",
    "skills/a/SKILL.md": skillMd(),
  };
  const hashOf = (files: Files) => compileAgent(folder(files), { simulated: true }).compiledHash;

  const savedForms: [string, (name: string, text: string) => [string, string]][] = [
    ["CRLF", (name, text) => [name, text.replaceAll("\n", "\r\n")]],
    ["a byte-order mark", (name, text) => [name, `\uFEFF${text}`]],
    ["blank lines around", (name, text) => [name, `\n\n${text}\n\n`]],
    ["lower-case names", (name, text) => [name.toLowerCase(), text]],
    ["capitalised names", (name, text) => [name.replace(/^./, (first) => first.toUpperCase()), text]],
  ];
  for (const [form, save] of savedForms) {
    it(`gives the same payload with ${form}`, () => {
      const saved = Object.entries(clean).map(([name, text]) => save(name, text));
      expect(hashOf(Object.fromEntries(saved))).to.equal(hashOf(clean));
    });
  }

  it("passes over files that are not an agent's", () => {
    const others = {
      "deployment.md": "",
      "tools.ts": "",
      "notes.txt": "",
      "skills/README.md": "",
      "skills/.DS_Store": "",
    };
    expect(hashOf({ ...clean, ...others, "skills/a/references/more.md": "" })).to.equal(hashOf(clean));
  });

  it("can be named by its THESEUS.md", () => {
    expect(readAgent(path.join(folder(clean), "THESEUS.md")).nativeTools).to.deep.equal(["abi.encode"]);
  });

  it("has its skills sorted by name", () => {
    const skills = Object.fromEntries(["b", "a-b", "a"].map((name) => [`skills/${name}/SKILL.md`, skillMd()]));
    expect(readAgent(agentFolder(skills)).skills.map(({ name }) => name)).to.deep.equal(["a", "a-b", "b"]);
  });

  for (const name of ["tools.yml", "tool.yaml", "toosl.yaml", "tools.yaml.txt", "tools.json", "native_tools.yaml"]) {
    it(`does not allow every tool because of ${name}`, () => {
      expect(() => readAgent(agentFolder({ [name]: "native-tools: []" }))).to.throw("Rename it to tools.yaml");
    });
  }

  const manySkills = Object.fromEntries(Array.from({ length: 65 }, (_, index) => [`skills/${index}/SKILL.md`, ""]));
  const refused: [string, Files, RegExp][] = [
    ["UTF-16", { "THESEUS.md": Buffer.from(`\uFEFF${theseusMd()}`, "utf16le") }, /THESEUS.md: .*save it as UTF-8/],
    ["UTF-16 with no mark", { "tools.yaml": Buffer.from("native-tools: []", "utf16le") }, /tools.yaml: .*UTF-16/],
    ["Windows-1252", { "THESEUS.md": Buffer.from(theseusMd("", "Café"), "latin1") }, /not UTF-8/],
    ["a huge file", { "THESEUS.md": "x".repeat(2 ** 20 + 1) }, /the limit is 1048576/],
    ["two tools files", { "tools.yaml": "", "tools.yml": "" }, /Both "tools.yaml" and "tools.yml"/],
    ["a folder in a file's place", { "tools.yaml/x": "" }, /not a regular file/],
    ["a loose skill", { "skills/look.md": skillMd() }, /look.md: A skill must be at skills\/<name>\/SKILL.md/],
    ["a skill's folder with no SKILL.md", { "skills/look/look.md": skillMd() }, /look: A skill must be at/],
    ["a misnamed skills folder", { "skill/look/SKILL.md": skillMd() }, /Rename it to skills/],
    ["too many skills", manySkills, /65 skills, and the limit is 64/],
  ];
  for (const [what, files, message] of refused) {
    it(`is refused with ${what}`, () => {
      expect(() => readAgent(agentFolder(files))).to.throw(InvalidAgentError, message);
    });
  }

  it("must exist and hold a THESEUS.md", () => {
    const directory = folder({ "a.md": "" });
    expect(() => readAgent(directory)).to.throw(InvalidAgentError, "has no THESEUS.md");
    expect(() => readAgent(path.join(directory, "judge"))).to.throw(InvalidAgentError, "judge: There is no such");
    expect(() => readAgent(path.join(directory, "a.md"))).to.throw(InvalidAgentError, "not a directory");
  });
});

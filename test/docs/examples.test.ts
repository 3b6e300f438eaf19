import { expect } from "chai";
import hre from "hardhat";
import fs from "node:fs";
import path from "node:path";

import { encodeAgent, readAgent } from "../../plugin/agents";
import { contentCachePath } from "../../plugin/hardhat/compile/compilers";
import { scaffold } from "../../plugin/init/scaffold";
import { DEVNET_SUBSTRATE_URL } from "../../plugin/protocol/chain";
import { startRealChain } from "../client/real-chain";
import { Project } from "../support/project";
import { commandsOf, flagOf, unknownsOf } from "./commands";
import { blocksOf, configFileOf, filesOf, hasTest, kindOf, testFileOf } from "./examples";
import { pageNamed, PAGES, parsePage, ROOT } from "./pages";

/** They keep their paths, so their code comes from this repository's compiler cache. */
const BORROWED = [
  "agents",
  "interfaces",
  ...["AgentConsumer", "AgentInput", "AgentOutput", "examples/PriceFeed", "examples/QuestionOracle"].map(
    (name) => `contracts/${name}.sol`,
  ),
];

const PROBES = {
  "plugins.config.js": `require("hardhat-theseus"); require("hardhat-deploy"); module.exports = { solidity: "0.8.24" };`,
  "misspelt.config.js": `require("hardhat-theseus"); module.exports = { solidity: "0.8.24", theseus: { costreport: true } };`,
};

describe("the docs' examples", function () {
  this.timeout(600_000);
  let project: Project;

  before(() => {
    project = new Project({
      "tsconfig.json": '{ "compilerOptions": { "module": "nodenext", "target": "es2022", "strict": true } }',
      "hardhat.config.ts": blocksOf([pageNamed("README.md")], "config")[0].code,
      "agents/researcher/THESEUS.md": blocksOf(PAGES, "agentFile").find(({ title }) => title.endsWith("THESEUS.md"))
        .code,
      ...PROBES,
      ...Object.assign({}, ...PAGES.map(filesOf)),
    });
    delete project.env.THESEUS_MODELS;
    scaffold(project.root);
    for (const name of BORROWED) fs.cpSync(path.join(ROOT, name), project.path(name), { recursive: true });
    fs.mkdirSync(project.path("cache/pvm"), { recursive: true });
    fs.symlinkSync(contentCachePath(hre), project.path("cache/pvm/compilers"), "junction");
  });

  after(() => project?.remove());

  it("are each of a kind that is checked", () => {
    const unchecked = (pages) => pages.flatMap(({ blocks }) => blocks.filter((block) => !kindOf(block)));
    expect(unchecked(PAGES).map(({ place }) => place)).to.deep.equal([]);

    const strays = ["```typescript\nx\n```", "```solidity\nx = 1;\n```", "```yaml\nx: 1\n```", "```\nx\n```", "    x"];
    expect(unchecked(strays.map((text) => parsePage("stray.md", text)))).to.have.length(strays.length);
  });

  it("compile and run, in the project that init writes", async () => {
    const pages = PAGES.filter(hasTest);
    const { status, output } = await project.hardhat("test", ...pages.map(testFileOf));
    expect(status, output).to.equal(0);
    expect(output).not.to.match(/warning|\d+ pending/i);
    for (const { name } of pages) expect(output).to.match(new RegExp(`^ +${name}\n +✔`, "m"));
  });

  it("of agents build with no warning", () => {
    const directories = new Set(blocksOf(PAGES, "agentFile").map(({ title }) => title.split("/", 2).join("/")));
    expect(directories).to.have.lengthOf.above(0);
    for (const directory of directories) {
      expect(encodeAgent(readAgent(project.path(directory)), { simulated: true }).warnings, directory).to.deep.equal(
        [],
      );
    }
  });

  it("of programs print the answer and end by themselves, against a node that passes for a real one", async () => {
    const programs = blocksOf(PAGES, "program");
    expect(programs).to.have.lengthOf.above(0);
    const real = await startRealChain();
    try {
      await real.respond("It did.");
      project.env.ORACLE = (await real.deploy("QuestionOracle", [real.agent.id])).address;
      for (const { title, code, place } of programs) {
        expect(code, place).to.contain(DEVNET_SUBSTRATE_URL);
        project.write({ [title]: code.replaceAll(DEVNET_SUBSTRATE_URL, real.node.substrateUrl) });
        expect(await project.node(title), place).to.include({ status: 0, output: "It did.\nIt did.\n" });
      }
    } finally {
      await real.node.close();
    }
  });

  describe("of configs and commands", () => {
    const configs = blocksOf(PAGES, "config");
    let loaded, offer;

    before(async () => {
      const files = [...configs.map(configFileOf), ...Object.keys(PROBES)];
      const { status, stdout, output } = await project.node(path.join(__dirname, "load-configs.js"), ...files);
      expect(status, output).to.equal(0);
      loaded = JSON.parse(stdout);
      offer = loaded["plugins.config.js"];
    });

    it("load in Hardhat", () => {
      for (const block of configs) expect(loaded[configFileOf(block)].error, block.place).to.equal(undefined);
      expect(loaded["misspelt.config.js"].error).to.contain("costreport");
    });

    it("name real tasks, flags and networks", () => {
      const unknowns = (page) => commandsOf(page).flatMap((words) => unknownsOf(words, offer));
      for (const page of PAGES) expect(unknowns(page), page.name).to.deep.equal([]);

      const text = "`npx hardhat theseus ask`, `hardhat tset`\n```sh\nnpx hardhat test --strict --network theseus\n```";
      expect(unknowns(parsePage("wrong.md", text))).to.have.members(["theseus ask", "tset", "--strict", "theseus"]);
    });

    it("cover every task of hardhat theseus, and every flag", () => {
      const words = pageNamed("docs/tasks.md").spans.flatMap((span) => span.split(" "));
      const tasks = Object.entries<string[]>(offer.tasks).filter(([name]) => name.startsWith("theseus "));
      const names = tasks.flatMap(([name, flags]) => [name.split(" ")[1], ...flags.map(flagOf)]);
      expect(names.filter((name) => !words.includes(name))).to.deep.equal([]);
    });
  });
});

import { expect } from "chai";
import fs from "node:fs";

import { DEV_SUBSTRATE_ACCOUNTS } from "../../../plugin/chain/dev-accounts";
import { accountIdToSs58, compileAgent, deriveAgentId, PLANCK_PER_THE } from "../../../plugin/client";
import { skillMd, theseusMd } from "../../agents/folders";
import { callNode } from "../../support/node";
import type { Stage } from "../stage";

const { "//Alice": ALICE, "//Bob": BOB } = DEV_SUBSTRATE_ACCOUNTS;

export function describeAgentTasks(stage: Stage): void {
  describe("build", () => {
    it("predicts the address that register then gives, with no node", async () => {
      const { project, node } = stage;
      project.connect({ substrateUrl: node.substrateUrl.replace(/\d+$/, "1") });
      const built = await project.json("build agents/judge --salt one --out judge.hex");
      expect(built.compiledHash).to.equal(compileAgent(project.path("agents/judge")).compiledHash);
      project.connect(node);
      expect(await project.json("register --payload judge.hex --salt one")).to.include({ id: built.id, name: "Judge" });
    });

    it("predicts for another deployer", async () => {
      const { compiledHash } = compileAgent(stage.project.path("agents/judge"));
      const id = deriveAgentId({ deployer: BOB, compiledHash, salt: "0x01" });
      expect(await stage.project.text(`build agents/judge --salt 0x01 --deployer ${accountIdToSs58(BOB)}`)).to.contain(
        id,
      );
    });

    it("builds a skill only for the simulated chain, and names the ways to a real one", async () => {
      stage.project.write({ "agents/judge/skills/look/SKILL.md": skillMd() });
      const { warnings } = await stage.project.json("build agents/judge --network theseus-embedded");
      expect(warnings.join()).to.contain("for the simulated chain only");
      await stage.project.fails(/has skills \(look\)[^]*--compiler[^]*--payload/, "build agents/judge");
    });

    it("refuses bad files with their line, and bad arguments", async () => {
      const { project } = stage;
      project.write({ "agents/free/tools.yaml": "native-tools:\r\n  - contract.call\r\n" });
      await project.fails(/tools\.yaml:2: .*Did you mean "contracts\.call"/, "build agents/free");
      await project.fails(/no THESEUS\.md/, "build agents");
      await project.fails(/Give the agent's directory/, "build");
      await project.fails(/--mode must be one of/, "build agents/judge --mode king");
      await project.fails(/--out .* cannot be written/, "build agents/judge --out missing/judge.hex");
    });
  });

  describe("register", () => {
    it("endows the agent exactly and once, sets its profile, and records it", async () => {
      const { project, substrate } = stage;
      const line = "register agents/judge --mode Autonomous --endowment 2.000000000001THE --tags a,b";
      const agent = await project.json(line);
      expect(agent).to.include({ status: "registered", mode: "autonomous", endowment: "2.000000000001 THE" });
      expect(await project.text(line)).to.match(/Already registered +"Judge"/);
      expect(await stage.balanceOf(agent.id)).to.equal(2n * PLANCK_PER_THE + 1n);
      expect(await stage.nonceOf(ALICE)).to.equal(2);

      const { profile } = await project.json("inspect judge");
      expect(profile).to.deep.equal({ description: "Judges claims.", avatarUri: "", tags: ["a", "b"] });
      const path = `.theseus/node/${await substrate.getGenesisHash()}/agents/${agent.id}.json`;
      expect(JSON.parse(project.read(path))).to.include({ format: 1, ss58: agent.ss58, source: "agents/judge" });
      expect(project.records("journal")).to.deep.equal([]);
    });

    it("sends and records nothing in a dry run", async () => {
      const { status, stdout, stderr } = await stage.project.run("register agents/free --dry-run --mode sovereign");
      expect(status).to.equal(0);
      expect(stdout).to.match(/Would register +"Free"/);
      expect(stderr).to.contain("will be sovereign").and.contain("will be allowed contracts.call");
      expect(await stage.nonceOf(ALICE)).to.equal(0);
      expect(stage.project.records("agents")).to.deep.equal([]);
    });

    it("takes the payload from Theseus's own compiler", async () => {
      const { project } = stage;
      const { payload, compiledHash } = compileAgent(project.path("agents/free"));
      project.write({
        "compiler/agent.rs": "stock",
        "compiler/agent_compiler_bg.wasm": payload.slice(2),
        "compiler/agent_compiler.js": `let scaleBytes;
          export default async (wasm) => { scaleBytes = Buffer.from(Buffer.from(wasm).toString(), "hex"); };
          export const compileAgent = () => ({ scaleBytes });`,
      });
      expect(await project.json("register agents/free --compiler compiler")).to.include({ compiledHash });
    });

    it("refuses bad input before it sends", async () => {
      const { project } = stage;
      await project.fails(/"5" has no unit/, "register agents/judge --endowment 5");
      await project.fails(/not a whole number of planck/, "register agents/judge --endowment 1wei");
      await project.fails(/holds 1000000000 THE, and needs/, "register agents/judge --endowment 2000000000THE");
      await project.fails(/salt must be 0x and an even number/, "register agents/judge --salt 0x1");
      await project.fails(/has 9 tags. Keep at most 8/, "register agents/judge --tags 1,2,3,4,5,6,7,8,9");
      await project.fails(/but not both/, "register agents/judge --payload judge.hex");
      await project.fails(/is an EVM one.*--network theseus-devnet/, "register agents/judge --network hardhat");
      expect(await stage.nonceOf(ALICE)).to.equal(0);
    });

    it("does not pass one mode off as another", async () => {
      await stage.project.json("register agents/free");
      await stage.project.fails(/already registered as managed/, "register agents/free --mode sovereign");
    });
  });

  describe("records", () => {
    it("notice a chain that was wiped", async () => {
      const { project, node } = stage;
      await project.json("register agents/free");
      await callNode(node.substrateUrl, "hardhat_reset");
      await project.fails(/is gone: the chain has been reset/, "inspect Free");
      expect((await project.run("register agents/free")).output).to.match(/Registered +"Free"[^]*has been reset/);
    });

    it("notice another genesis hash, and are not used for it", async () => {
      const { project, substrate } = stage;
      await project.json("register agents/free");
      const folderOf = (hash) => project.path(`.theseus/node/${hash}`);
      fs.renameSync(folderOf(await substrate.getGenesisHash()), folderOf(`0x${"11".repeat(32)}`));
      const { stderr } = await project.fails(/No agent named "Free" is recorded/, "inspect Free");
      expect(stderr).to.contain("node has been reset, or now names another chain");
    });

    it("that are cut short are named, and register mends them for nothing", async () => {
      const { project } = stage;
      const { id } = await project.json("register agents/free");
      const [path] = project.records("agents");
      fs.truncateSync(project.path(path), 40);
      await project.fails(new RegExp(`${id}\\.json is damaged.*Register that agent again`), "inspect Free");
      await project.json("register agents/free");
      expect(await project.json("inspect Free")).to.include({ id });
      expect(await stage.nonceOf(ALICE)).to.equal(1);
    });
  });

  describe("agents and inspect", () => {
    it("list every agent, or only your own", async () => {
      const { project } = stage;
      const judge = await project.json("register agents/judge");
      const { payload } = compileAgent(project.path("agents/free"));
      await stage.simulation.registerAgent({ mode: "sovereign", endowment: 0n, payload, salt: "0x" });
      expect(await project.text("agents")).to.match(/Free +5\w+ +sovereign +yes +all\nJudge +5\w+ +managed +yes +none/);
      expect((await project.json("agents --mine")).agents.map(({ id }) => id)).to.deep.equal([judge.id]);
    });

    it("show who owns an agent and whether it may call contracts, by any of its names", async () => {
      const { project } = stage;
      const { id, ss58 } = await project.json("register agents/free");
      const owner = accountIdToSs58(ALICE);
      for (const name of [id, `--agent ${ss58}`, "agents/free"]) {
        expect(await project.json(`inspect ${name}`)).to.include({
          id,
          owner,
          mayCallContracts: true,
          balance: "1000 THE",
        });
      }
      expect(await project.text("inspect free"))
        .to.contain(owner)
        .and.match(/contracts\.call +allowed/);
    });

    it("refuse what they cannot find", async () => {
      const { project } = stage;
      const { ss58, address } = await project.json("register agents/free");
      await project.fails(/Did you mean "Free"/, "inspect Frea");
      await project.fails(/checksum|SS58/, `inspect ${ss58.slice(0, -2)}11`);
      await project.fails(/20|32/, `inspect ${address}`);
      await project.fails(/This chain has no agent/, `inspect ${BOB}`);
      await project.fails(/not registered on this chain/, "inspect agents/judge");
      await project.fails(/no request 7/, "inspect 7");
      await project.fails(/hash must be 32 bytes/, "inspect --request 0x11");
      await project.fails(/Give one thing/, "inspect");
    });
  });

  describe("update and metadata", () => {
    it("change only what is named", async () => {
      const { project } = stage;
      await project.json("register agents/judge --mode autonomous");
      const updated = await project.json("update --agent Judge --name Umpire --active false --schedule 5000");
      expect(updated).to.include({ name: "Umpire", active: false, scheduleIntervalBlocks: 5000, version: 1 });
      const { profile } = await project.json("metadata --agent Umpire --avatar ipfs://face");
      expect(profile).to.deep.equal({ description: "Judges claims.", avatarUri: "ipfs://face", tags: ["law"] });
      const { stdout, stderr } = await project.run("register agents/judge --mode autonomous");
      expect(stdout).to.match(/Already registered +"Umpire"/);
      expect(stderr).to.contain('"Umpire" differs from "agents/judge" in its name.');
      expect(await project.json("inspect Umpire")).to.include({ id: updated.id });
    });

    it("take a new prompt from the directory, and never drop a change of tools", async () => {
      const { project } = stage;
      await project.json("register agents/judge");
      project.write({ "agents/judge/THESEUS.md": theseusMd("", "Be kind.") });
      expect(await project.json("update agents/judge --agent Judge")).to.include({
        systemPrompt: "Be kind.",
        version: 2,
      });
      const { id, status } = await project.json("register agents/judge");
      expect([status, project.records("agents").length]).to.deep.equal(["existing", 1]);
      expect(await project.json("inspect judge-v1")).to.include({ id });
      expect(await project.json("register agents/judge --salt two --dry-run")).to.include({ status: "dry-run" });
      project.write({ "agents/judge/tools.yaml": "native-tools: [chain.balance]" });
      await project.fails(/an update cannot make them "chain.balance"/, "update agents/judge --agent Judge");
    });

    it("refuse an empty change, a managed agent's schedule and another's agent", async () => {
      const { project } = stage;
      await project.json("register agents/judge");
      await project.fails(/nothing to change/, "update --agent Judge");
      await project.fails(/nothing to change/, "metadata --agent Judge");
      await project.fails(/--schedule must be from 0/, "update --agent Judge --schedule 4294967296");
      await project.fails(/The tag "x+" has 33 bytes. Cut it to 32/, `metadata --agent Judge --tags ${"x".repeat(33)}`);
      await project.fails(/is managed.*Nothing was sent.*--mode autonomous/, "update --agent Judge --schedule 5");
      project.variables.THESEUS_SUBSTRATE_KEY = "//Bob";
      await project.fails(/is owned by 5Grw/, "update --agent Judge --active false");
      expect(await stage.nonceOf(BOB)).to.equal(0);
      expect(project.records("journal")).to.deep.equal([]);
    });
  });
}

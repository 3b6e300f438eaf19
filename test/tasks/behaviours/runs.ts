import { expect } from "chai";
import fs from "node:fs";

import { PLANCK_PER_THE } from "../../../plugin/client";
import { inject } from "../../../plugin/testing/inject";
import { callNode } from "../../support/node";
import type { Stage } from "../stage";

const HOSTILE = "Yes\u001b[2J\u009b\u202e\nOwner  me";

export function describeRunTasks(stage: Stage): void {
  let judge;
  const useJudge = () =>
    beforeEach(async () => {
      judge = await stage.project.json("register agents/judge");
      await stage.respond(judge, "YES");
    });
  const countRuns = async () => (await stage.substrate.query("Agents", "NextRunSeq", [judge.id])) ?? 0n;

  describe("request", () => {
    useJudge();

    it("asks through the precompile, with progress on stderr", async () => {
      await stage.respond(judge, ({ prompt }) => `You said ${prompt}`);
      const { stdout, stderr } = await stage.project.run(`request --agent ${judge.ss58} --json --prompt`, "Ça va? 'x'");
      expect(JSON.parse(stdout)).to.include({ requestId: "0", success: true, text: "You said Ça va? 'x'" });
      expect(stderr).to.contain("Waiting for request 0");
    });

    it("asks through a consumer, and shows its callback's events", async () => {
      const { project } = stage;
      const { address } = await project.json("deploy QuestionOracle Judge");
      const { callback, events, transactionHash } = await project.json(
        "request --contract QuestionOracle --prompt Well?",
      );
      expect(callback).to.equal(address);
      expect(events.at(-1)).to.deep.include({ name: "QuestionAnswered", args: { requestId: "0", answer: "YES" } });

      const { requests } = await project.json(`inspect --request ${transactionHash}`);
      expect(requests[0]).to.include({ status: "completed", prompt: "Well?", requester: address });
      expect(await project.text("inspect 0")).to.match(/QuestionAnswered\(0, "YES"\)\nAnswer +YES/);
    });

    it("registers and deploys on the spot on the embedded chain, and keeps no record of that", async () => {
      const line = "request --network theseus-embedded --prompt Well? --contract QuestionOracle --agent";
      expect(await stage.project.text(line, "agents/free")).to.match(/QuestionAnswered[^]*Answer +\[placeholder\]/);
      expect(fs.readdirSync(stage.project.path(".theseus"))).to.deep.equal(["node"]);
      await stage.project.fails(/starts empty for each command/, line, "Judge");
    });

    it("prints an agent's text as text, and whole in JSON", async () => {
      await stage.respond(judge, HOSTILE);
      const printed = await stage.project.text("request --agent Judge --prompt Well?");
      expect(printed).to.contain("Yes\\u001b[2J\\u009b\\u202e\n         Owner  me");
      const json = await stage.project.text("request --agent Judge --prompt Well? --json");
      expect(json).to.match(/^[\n -~]*$/);
      expect(JSON.parse(json)).to.include({ requestId: "1", text: HOSTILE });
    });

    it("fails with the reason when the run fails or never starts", async () => {
      await stage.respond(judge, inject.failedRun("no model"));
      const { status, stdout } = await stage.project.run("request --agent Judge --prompt Well?");
      expect(stdout).to.match(/Failed +no model/);
      expect(status).to.equal(1);
      await stage.simulation.setAgentBalance(judge.id, 0n);
      await stage.project.fails(/expired.*unfunded/, "request --agent Judge --prompt Well? --ttl 3");
      expect(stage.project.records("journal")).to.deep.equal([]);
    });

    it("resumes a wait that timed out, unless it is told to send anew", async () => {
      const { project, simulation } = stage;
      const line = "request --agent Judge --prompt Well?";
      await stage.respond(judge, inject.manual());
      const { stderr } = await project.fails(/has had no callback/, `${line} --timeout 0.05`);
      expect(stderr).to.contain("Run the same command again to resume");
      await simulation.endRequest(0n, { kind: "answer", output: Buffer.from("Late") });
      expect(await project.json(line)).to.include({ requestId: "0", text: "Late" });

      await project.fails(/Request 1 has had no callback/, `${line} --timeout 0.05`);
      expect(await project.json(`${line} --fresh --no-wait`)).to.include({ requestId: "2" });
      expect(project.records("journal")).to.deep.equal([]);
    });

    it("sends nothing while its journal is cut short", async () => {
      const { project } = stage;
      const line = "request --agent Judge --prompt Well? --timeout 0.05";
      await stage.respond(judge, inject.manual());
      await project.fails(/has had no callback/, line);
      const [path] = project.records("journal");
      fs.truncateSync(project.path(path), 60);
      await project.fails(/journal.*is damaged.*Check on the chain/, line);
      expect(await countRuns()).to.equal(1n);
      expect(project.read(path)).to.have.length(60);
    });

    it("refuses bad input before it sends", async () => {
      const { project } = stage;
      await project.fails(/either --prompt <text> or --input/, "request --agent Judge");
      await project.fails(/--prompt is empty/, "request --agent Judge --prompt", " ");
      await project.fails(/input must be 0x/, "request --agent Judge --input zz");
      await project.fails(/Give --agent/, "request --prompt Well?");
      await project.fails(/--value needs --contract/, "request --agent Judge --prompt Well? --value 1THE");
      await project.fails(/--timeout must be above 0/, "request --agent Judge --prompt Well? --timeout 0");
      await project.fails(/--ttl must be from 1/, "request --agent Judge --prompt Well? --ttl 0");
      await project.fails(/cannot be asked/, "request --contract ArbitratedEscrow --prompt Well?");
      await project.fails(/No deployment of .*QuestionOracle/, "request --contract QuestionOracle --prompt Well?");
      expect(await countRuns()).to.equal(0n);
    });
  });

  describe("call, cancel and resume", () => {
    useJudge();

    it("call gives the agent its value, and waits for the answer", async () => {
      const result = await stage.project.json("call --agent Judge --prompt Well? --value 2THE");
      expect(result).to.include({ agent: judge.ss58, run: "0", success: true, text: "YES" });
      expect(await stage.balanceOf(judge.id)).to.equal(1002n * PLANCK_PER_THE);
    });

    it("call works on the embedded chain, and fails with a run that does", async () => {
      const line = "call --network theseus-embedded --agent agents/free";
      expect(await stage.project.text(`${line} --prompt Well?`)).to.match(/Answer +\[placeholder\]/);
      const { status, stdout } = await stage.project.run(`${line} --input 0x00`);
      expect(stdout).to.match(/Failed +.*prompt/);
      expect(status).to.equal(1);
    });

    it("cancel ends a run, and with it the call that waited for it", async () => {
      const { project } = stage;
      await stage.respond(judge, inject.neverAnswer());
      await project.fails(/Run 0 had not ended/, "call --agent Judge --prompt Well? --timeout 0.05");
      expect(await project.text("cancel --agent Judge --run 0")).to.contain(`Cancelled run 0 of ${judge.ss58}`);
      expect((await project.run("call --agent Judge --prompt Well?")).stdout).to.match(/Failed +The run was cancelled/);
      await project.fails(/RunAlreadyEnded/, "cancel --agent Judge --run 0");
    });

    it("resume gives a waiting run its input", async () => {
      await stage.respond(judge, inject.sequence(inject.manual(), "Resumed"));
      const { run } = await stage.project.json("call --agent Judge --prompt First --no-wait");
      expect(await stage.project.json(`resume --agent Judge --run ${run} --prompt Next`)).to.include({
        run,
        text: "Resumed",
      });
    });

    it("refuse bad input", async () => {
      const { project } = stage;
      await project.fails(/not a whole number of planck/, "call --agent Judge --prompt Well? --value 1wei");
      await project.fails(/--run must be a whole number/, "cancel --agent Judge --run first");
      await project.fails(/RunNotFound/, "resume --agent Judge --run 9 --prompt Next");
      await project.fails(/either --prompt/, "resume --agent Judge --run 0");
      await stage.simulation.setAgentActive(judge.id, false);
      await project.fails(/is inactive. Nothing was sent.*--active true/, "call --agent Judge --prompt Well?");
      expect(project.records("journal")).to.deep.equal([]);
    });
  });

  describe("watch", () => {
    useJudge();

    it("prints a line for each start, end and callback event, of every agent or of one", async () => {
      const { project, node } = stage;
      await project.json("register agents/free");
      await project.json("deploy QuestionOracle Judge");
      const { blockNumber } = await project.json("request --contract QuestionOracle --prompt Well?");
      const range = `--from-block 1 --to-block ${blockNumber}`;
      const lines = (await project.text(`watch ${range} --json`))
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
      expect(lines.map(({ type, name }) => name ?? type)).to.deep.equal([
        "started",
        "completed",
        "AgentRequestSettled",
        "QuestionAnswered",
      ]);
      expect(await project.text(`watch ${range} --agent Free`)).to.equal("");

      const next = (await project.json("call --agent Judge --prompt Well? --no-wait")).blockNumber + 1;
      const watching = project.text(`watch --agent Judge --from-block ${next} --to-block ${next + 9}`);
      await callNode(node.substrateUrl, "hardhat_mine", "0xa");
      expect(await watching).to.contain(`run 1 of ${judge.ss58} completed: YES`);
    });

    it("refuses a range that is backwards, and the embedded chain", async () => {
      await stage.project.fails(/--to-block must be from 5/, "watch --from-block 5 --to-block 4");
      await stage.project.fails(/hardhat node/, "watch --network theseus-embedded");
    });
  });
}

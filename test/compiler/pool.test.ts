import { expect } from "chai";
import { spawn } from "node:child_process";
import fs from "node:fs";

import { CompilerCrashedError, CompilerUnavailableError } from "../../plugin/compiler";
import { Pool } from "../../plugin/compiler/pool";
import { isRunning, until } from "../support/processes";
import { Project } from "../support/project";

/** Stands in for soljson: its input says what to do. */
const SOLJSON = `
  const actions = {
    die: () => process.kill(process.pid, "SIGKILL"),
    throw: () => { throw new RangeError("too deep"); },
    spin: () => { require("node:fs").writeFileSync(__dirname + "/pid", String(process.pid)); for (;;); },
  };
  exports.cwrap = () => (input) => actions[input]?.() ?? String(process.pid);
`;

describe("Pool", function () {
  this.timeout(30_000);
  let project: Project;
  let pool: Pool;
  const task = (input) => ({ tool: "solc" as const, module: project.path("soljson.js"), input });

  async function spinningWorker() {
    await until(() => fs.existsSync(project.path("pid")) && project.read("pid") !== "");
    const pid = Number(project.read("pid"));
    fs.rmSync(project.path("pid"));
    expect(isRunning(pid)).to.equal(true);
    return pid;
  }

  before(() => (project = new Project({ "soljson.js": SOLJSON })));
  after(() => project.remove());
  beforeEach(() => (pool = new Pool(1)));
  afterEach(() => pool.close());

  it("runs the highest priority first, in one reused process", async () => {
    const order = [];
    const results = await Promise.all(
      [1, 3, 2].map((rank) => pool.run(task(""), rank).finally(() => order.push(rank))),
    );
    expect(order).to.deep.equal([3, 2, 1]);
    expect(new Set(results.map(({ stdout }) => stdout)).size).to.equal(1);
  });

  it("reports a compiler's exception as its error output", async () => {
    expect((await pool.run(task("throw"))).stderr).to.equal("RangeError: too deep");
  });

  it("reports a killed worker and carries on with a new one", async () => {
    const error = await pool.run(task("die")).catch((thrown) => thrown);
    expect(error).to.be.instanceOf(CompilerCrashedError);
    expect(error.message).to.include("SIGKILL");
    expect((await pool.run(task(""))).stdout).to.match(/^\d+$/);
  });

  it("names an executable that is not there", async () => {
    const missing = { tool: "native" as const, executable: project.path("absent"), args: [], input: "" };
    const error = await pool.run(missing).catch((thrown) => thrown);
    expect(error).to.be.instanceOf(CompilerUnavailableError);
    expect(error.message).to.include(project.path("absent"));
  });

  it("ends a busy worker when it closes", async () => {
    pool.run(task("spin")).catch(() => {});
    const pid = await spinningWorker();
    await pool.close();
    expect(isRunning(pid)).to.equal(false);
  });

  for (const signal of ["SIGINT", "SIGKILL"] as const) {
    it(`leaves no worker behind when its own process gets ${signal}`, async () => {
      const built = project.path("node_modules/hardhat-theseus/dist/plugin/compiler/pool.js");
      const script = `new (require(${JSON.stringify(built)}).Pool)(1).run(${JSON.stringify(task("spin"))})`;
      const parent = spawn(process.execPath, ["-e", script], { stdio: "ignore" });
      const pid = await spinningWorker();
      parent.kill(signal);
      await until(() => !isRunning(pid));
    });
  }
});

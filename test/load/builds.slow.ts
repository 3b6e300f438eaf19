import { expect } from "chai";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";

import { isRunning, until } from "../support/processes";
import { Project, solidity } from "../support/project";

const CACHE = "cache/pvm/compilers";

/** Deploys every contract, and prints what each returns. */
const READ_ALL = `
  const hre = require("hardhat");
  (async () => {
    const values = [];
    for (const name of await hre.artifacts.getAllFullyQualifiedNames()) {
      values.push(Number(await (await hre.viem.deployContract(name)).read.value()));
    }
    console.log(JSON.stringify(values.sort((one, other) => one - other)));
  })();
`;

describe("a build", function () {
  this.timeout(900_000);
  let project: Project;
  let values: number[];

  function createProject(count) {
    values = Array.from({ length: count }, (_, at) => at);
    const source = (at) => solidity(`contract C${at} { uint public value = ${at}; }`);
    const files = values.map((at) => [`contracts/C${at}.sol`, source(at)]);
    project = new Project({ ...Object.fromEntries(files), "read-all.js": READ_ALL });
  }

  async function expectWorkingContracts() {
    const { status, stdout, output } = await project.hardhat("run", "read-all.js");
    expect(status, output).to.equal(0);
    expect(JSON.parse(stdout.trim().split("\n").at(-1))).to.deep.equal(values);
  }

  const cached = () => (fs.existsSync(project.path(CACHE)) ? fs.readdirSync(project.path(CACHE)) : []);

  /** Resolves once some of its work is cached and more is under way. */
  async function startBuild() {
    const child = spawn(process.execPath, project.hardhatArgs("compile"), { cwd: project.root, env: project.env });
    const ended = once(child, "close");
    let stderr = "";
    child.stderr.on("data", (text) => (stderr += text));
    await until(() => cached().length >= 4);
    const workers = execFileSync("pgrep", ["-P", String(child.pid)], { encoding: "utf8" })
      .trim()
      .split("\n")
      .map(Number);
    return { child, workers, ended: ended.then(([status]) => ({ status, stderr })) };
  }

  afterEach(() => project.remove());

  it("handles 100 contracts", async () => {
    createProject(100);
    await expectWorkingContracts();
  });

  it("reports killed workers, and the next one finishes", async () => {
    createProject(8);
    const { workers, ended } = await startBuild();
    for (const pid of workers) process.kill(pid, "SIGKILL");
    const { status, stderr } = await ended;
    expect(status).to.equal(1);
    expect(stderr).to.include("A compiler process ended unexpectedly");
    await expectWorkingContracts();
  });

  it("leaves no worker after Ctrl-C, and keeps what it had finished", async () => {
    createProject(8);
    const { child, workers, ended } = await startBuild();
    const finished = cached().filter((name) => name.endsWith(".json"));
    child.kill("SIGINT");
    await ended;
    await until(() => !workers.some(isRunning));
    expect(cached()).to.include.members(finished);
    await expectWorkingContracts();
  });

  it("recovers when every cache file is cut short", async () => {
    createProject(2);
    await project.hardhat("compile");
    for (const name of [...cached().map((each) => `${CACHE}/${each}`), "cache/pvm/solidity-files-cache.json"]) {
      fs.truncateSync(project.path(name), fs.statSync(project.path(name)).size >> 1);
    }
    await expectWorkingContracts();
  });

  it("can share its cache and artifacts with another", async () => {
    createProject(4);
    const builds = await Promise.all([project.hardhat("compile"), project.hardhat("compile")]);
    for (const { status, output } of builds) expect(status, output).to.equal(0);
    await expectWorkingContracts();
  });
});

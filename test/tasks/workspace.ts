import { expect } from "chai";
import hre from "hardhat";
import { ArgumentsParser } from "hardhat/internal/cli/ArgumentsParser";
import { HardhatContext } from "hardhat/internal/context";
import { resolveConfig } from "hardhat/internal/core/config/config-resolution";
import { HARDHAT_PARAM_DEFINITIONS } from "hardhat/internal/core/params/hardhat-params";
import { Environment } from "hardhat/internal/core/runtime-environment";
import fs from "node:fs";

import { theseusMd } from "../agents/folders";
import { Project, type RunResult } from "../support/project";

export type Urls = { ethUrl?: string; substrateUrl: string };

const AGENTS = {
  "agents/judge/THESEUS.md": theseusMd("description: Judges claims.\ntags: [law]"),
  "agents/judge/tools.yaml": "native-tools: []\n",
  "agents/free/THESEUS.md": theseusMd().replace("Judge", "Free"),
};

/** A user's project, with two agents and this repository's compiled contracts, whose default network is a node. */
export abstract class Workspace extends Project {
  /** The environment variables of its commands. */
  variables: Record<string, string> = { THESEUS_ETH_KEY: "", THESEUS_SUBSTRATE_KEY: "" };
  protected config: object;

  constructor(urls: Urls, config: object = {}) {
    super(AGENTS);
    fs.cpSync(hre.config.paths.artifacts, this.path("artifacts-pvm"), { recursive: true });
    this.env.XDG_CONFIG_HOME = this.path("config");
    this.connect(urls, config);
  }

  connect({ ethUrl, substrateUrl }: Urls, config: object = {}): void {
    this.config = {
      solidity: "0.8.24",
      defaultNetwork: "node",
      networks: ethUrl === undefined ? {} : { node: { url: ethUrl } },
      theseus: { networks: { node: { substrateUrl } } },
      ...config,
    };
    this.write({
      "hardhat.config.js": `require("hardhat-theseus");\nmodule.exports = ${JSON.stringify(this.config)};`,
    });
  }

  protected abstract execute(args: string[]): Promise<RunResult>;

  /** Runs `hardhat theseus`, with the words of `line` and then `args` as they are. */
  run(line: string, ...args: string[]): Promise<RunResult> {
    return this.execute(argumentsOf(line, ...args));
  }

  /** What it prints for people, when it succeeds. */
  async text(line: string, ...args: string[]): Promise<string> {
    const { status, stdout, stderr } = await this.run(line, ...args);
    expect(status, stderr).to.equal(0);
    return stdout;
  }

  async json(line: string, ...args: string[]) {
    return JSON.parse(await this.text(line, ...args, "--json"));
  }

  /** Expects it to fail with one of the plugin's own errors, told in JSON and to people. */
  async fails(message: RegExp, line: string, ...args: string[]): Promise<RunResult> {
    const result = await this.run(line, ...args, "--json");
    expect(result.stderr).to.match(message).and.not.contain("unexpected error");
    expect(JSON.parse(result.stdout).error.message).to.match(message);
    expect(result.status).to.equal(1);
    return result;
  }

  /** The paths of the files of one kind that are kept for any chain. */
  records(kind: "agents" | "contracts" | "journal"): string[] {
    const all = fs.existsSync(this.path(".theseus")) ? fs.readdirSync(this.path(".theseus"), { recursive: true }) : [];
    return (all as string[])
      .filter((name) => name.includes(kind) && name.endsWith(".json"))
      .map((name) => `.theseus/${name}`);
  }
}

/** The artifacts have no sources here, so a compile would remove them. */
export function argumentsOf(line: string, ...args: string[]): string[] {
  const words = line.split(" ");
  return [
    "theseus",
    ...words,
    ...args,
    ...(["deploy", "send", "read", "request"].includes(words[0]) ? ["--no-compile"] : []),
  ];
}

/** Each command is a process. */
export class CommandWorkspace extends Workspace {
  protected execute(args: string[]): Promise<RunResult> {
    Object.assign(this.env, this.variables);
    return this.hardhat(...args);
  }
}

/** Each command gets a Hardhat environment of its own in this process, which spares it the loading of modules. */
export class InProcessWorkspace extends Workspace {
  protected async execute(args: string[]): Promise<RunResult> {
    const { env, exitCode } = process;
    const [directory, writeOut, writeErr] = [process.cwd(), process.stdout.write, process.stderr.write];
    const printed = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      process[name].write = (text, done?) => ((printed[name] += text), typeof done === "function" && done(), true);
    }
    Object.assign(process, { env: { ...env, ...this.variables }, exitCode: 0 });
    const { isTTY } = process.stdin;
    process.stdin.isTTY = false;
    process.chdir(this.root);
    try {
      await this.runTask(args).catch((error) => {
        const isPlanned = error._isHardhatError || error._isHardhatPluginError;
        console.error(isPlanned ? error.message : `An unexpected error occurred: ${error.stack}`);
        process.exitCode = 1;
      });
      return { status: Number(process.exitCode), ...printed, output: printed.stdout + printed.stderr };
    } finally {
      Object.assign(process, { env, exitCode });
      [process.stdout.write, process.stderr.write, process.stdin.isTTY] = [writeOut, writeErr, isTTY];
      process.chdir(directory);
    }
  }

  private async runTask(args: string[]): Promise<unknown> {
    const { configExtenders, environmentExtenders, providerExtenders } = HardhatContext.getHardhatContext();
    const parser = new ArgumentsParser();
    const defaults = { ...hre.hardhatArguments, network: undefined };
    const { hardhatArguments, allUnparsedCLAs } = parser.parseHardhatArguments(
      HARDHAT_PARAM_DEFINITIONS,
      defaults,
      args,
    );
    const [scope, task, ...rest] = allUnparsedCLAs;

    const config = resolveConfig(this.path("hardhat.config.js"), this.config);
    for (const extend of configExtenders) extend(config, this.config);
    const [outerCount, ownExtenders] = [providerExtenders.length, []];
    const { tasks, scopes } = hre;
    const environment = new Environment(
      config,
      hardhatArguments,
      tasks,
      scopes,
      environmentExtenders,
      this.config,
      ownExtenders,
    );
    // The plugin adds its provider to the process's list, where it would reach the other environments too.
    ownExtenders.push(...providerExtenders.splice(outerCount));
    return environment.run({ scope, task }, parser.parseTaskArguments(scopes[scope].tasks[task], rest));
  }
}

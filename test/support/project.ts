import { execFile } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const PACKAGE_ROOT = path.resolve(__dirname, "../..");
const MODULES = path.join(PACKAGE_ROOT, "node_modules");
const DEFAULT_CONFIG = `require("hardhat-theseus");\nmodule.exports = { solidity: "0.8.24" };\n`;

/** Loaded into every command, so that a mistake which would start a download fails before it reaches the network. */
const OFFLINE = `
  const dns = require("node:dns");
  const { lookup } = dns;
  dns.lookup = (host, ...rest) => {
    if (!["localhost", "127.0.0.1", "::1"].includes(host)) throw new Error("A test tried to reach " + host);
    return lookup(host, ...rest);
  };
`;

/** A Solidity file with the header that solc asks for. */
export function solidity(body: string): string {
  return `// SPDX-License-Identifier: MIT\npragma solidity ^0.8.24;\n${body}\n`;
}

export interface RunResult {
  status: number;
  stdout: string;
  stderr: string;
  /** stdout, then stderr. */
  output: string;
}

/**
 * A Hardhat project in a temporary folder, with the built plugin and this repository's packages installed.
 *
 * @example
 * const project = new Project({ "contracts/A.sol": source });   // the two-line config, unless one is given
 * const { status, output } = await project.hardhat("compile");
 * project.remove();
 */
export class Project {
  readonly root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "hardhat-theseus-")));
  /** The environment of every command. The outer test run's Hardhat settings are left out. */
  readonly env: NodeJS.ProcessEnv = {
    ...Object.fromEntries(
      Object.entries(process.env).filter(([name]) => !/^(HARDHAT_|TS_NODE_|https?_proxy)/i.test(name)),
    ),
    HARDHAT_DISABLE_TELEMETRY_PROMPT: "true",
    NO_COLOR: "1",
    NODE_OPTIONS: `--require ${JSON.stringify(this.path("node_modules/.offline.cjs"))}`,
  };

  constructor(files: Record<string, string> = {}) {
    for (const name of installedPackages()) this.link(path.join(MODULES, name), name);
    this.link(PACKAGE_ROOT, "hardhat-theseus");
    this.write({ "node_modules/.offline.cjs": OFFLINE });
    const hasConfig = Object.keys(files).some((name) => name.startsWith("hardhat.config."));
    this.write({ "package.json": "{}\n", ...(hasConfig ? {} : { "hardhat.config.js": DEFAULT_CONFIG }), ...files });
  }

  /** The same project, with more in the environment of its commands. */
  with(env: NodeJS.ProcessEnv): Project {
    return Object.create(this, { env: { value: { ...this.env, ...env } } });
  }

  path(name: string): string {
    return path.join(this.root, name);
  }

  /** A file that starts with `#!` is made executable. To replace an installed package, `uninstall` it first. */
  write(files: Record<string, string>): void {
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
      fs.writeFileSync(this.path(name), content, { mode: content.startsWith("#!") ? 0o755 : 0o644 });
    }
  }

  read(name: string): string {
    return fs.readFileSync(this.path(name), "utf8");
  }

  /** The arguments to `node` that run `hardhat`, for a test that spawns a long-lived command itself. */
  hardhatArgs(...args: string[]): string[] {
    return [this.path("node_modules/hardhat/internal/cli/bootstrap.js"), ...args];
  }

  /** Runs `hardhat` to its end. A failure is a result, not an exception. */
  hardhat(...args: string[]): Promise<RunResult> {
    return this.node(...this.hardhatArgs(...args));
  }

  node(...args: string[]): Promise<RunResult> {
    return new Promise((resolve) => {
      execFile(
        process.execPath,
        args,
        { cwd: this.root, env: this.env, maxBuffer: Infinity },
        (error, stdout, stderr) =>
          resolve({ status: error === null ? 0 : Number(error.code ?? 1), stdout, stderr, output: stdout + stderr }),
      );
    });
  }

  uninstall(name: string): void {
    fs.rmSync(this.path(`node_modules/${name}`), { recursive: true });
  }

  remove(): void {
    fs.rmSync(this.root, { recursive: true, force: true });
  }

  private link(target: string, name: string): void {
    const link = this.path(`node_modules/${name}`);
    fs.mkdirSync(path.dirname(link), { recursive: true });
    fs.symlinkSync(target, link, "junction");
  }
}

function installedPackages(): string[] {
  return fs
    .readdirSync(MODULES)
    .flatMap((name) =>
      name.startsWith("@") ? fs.readdirSync(path.join(MODULES, name)).map((each) => `${name}/${each}`) : name,
    );
}

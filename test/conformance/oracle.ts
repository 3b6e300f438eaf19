import { type ChildProcessByStdio, spawn } from "node:child_process";
import path from "node:path";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";

import { type Backend, type Genesis, type Observation, type Step, toJson, type World } from "./steps";

const MANIFEST = path.join(__dirname, "oracle", "Cargo.toml");

/** The real pallet-revive, in the Rust program beside this file. Cargo builds it on first use. */
export class Oracle implements Backend {
  private readonly process: ChildProcessByStdio<Writable, Readable, null>;
  private readonly answers: AsyncIterator<string>;

  constructor() {
    const command = ["run", "--locked", "--quiet", "--manifest-path", MANIFEST, "--bin", "revive-oracle"];
    this.process = spawn("cargo", command, { stdio: ["pipe", "pipe", "inherit"] });
    this.answers = createInterface(this.process.stdout)[Symbol.asyncIterator]();
  }

  configuration(): Promise<unknown> {
    return this.ask("configuration");
  }

  reset(genesis: Genesis): Promise<World> {
    return this.ask({ genesis });
  }

  run(step: Step): Promise<Observation> {
    return this.ask({ step });
  }

  close(): void {
    this.process.stdin.end();
  }

  private async ask<T>(request: unknown): Promise<T> {
    this.process.stdin.write(`${toJson(request)}\n`);
    const answer = await this.answers.next();
    if (answer.done) throw new Error("The oracle stopped. Its own message is above.");
    return JSON.parse(answer.value);
  }
}

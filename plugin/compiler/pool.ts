import { type ChildProcess, execFile, fork } from "node:child_process";
import os from "node:os";
import path from "node:path";

import { CompilerCrashedError, CompilerUnavailableError } from "./errors";
import type { Task, TaskResult } from "./worker";

/** Runs a native compiler. */
export interface NativeTask {
  tool: "native";
  executable: string;
  args: string[];
  input: string;
}

const WORKER_SCRIPT = path.join(
  path.dirname(require.resolve("hardhat-theseus/package.json")),
  "dist/plugin/compiler/worker.js",
);
// V8's optimizing tier pays for itself on solc's hottest functions, and never on resolc's.
const WORKER_FLAGS = { solc: ["--wasm-tiering-budget=100000000"], resolc: ["--liftoff-only"] };
const WORKER_MEMORY_BYTES = 2 ** 30;

/** A worker per core, as far as memory allows. */
export function defaultWorkerCount(): number {
  const memory = Math.min(os.totalmem(), process.constrainedMemory() || Infinity);
  return Math.max(1, Math.min(os.availableParallelism(), Math.floor(memory / WORKER_MEMORY_BYTES)));
}

/** Runs compiler tasks in child processes, a limited number at a time, highest priority first. */
export class Pool {
  private readonly waiting: { priority: number; start: () => void }[] = [];
  private readonly idleWorkers: Record<Task["tool"], ChildProcess[]> = { solc: [], resolc: [] };
  private readonly children = new Set<ChildProcess>();
  private running = 0;
  private closed = false;

  constructor(private readonly size: number) {}

  async run(task: Task | NativeTask, priority = Infinity): Promise<TaskResult> {
    await new Promise<void>((start) => {
      this.waiting.push({ priority, start });
      this.startSoon();
    });
    try {
      return await (task.tool === "native" ? this.runNative(task) : this.runInWorker(task));
    } finally {
      this.running--;
      this.startSoon();
    }
  }

  /** Ends every process. Tasks that have not started never will. */
  async close(): Promise<void> {
    this.closed = true;
    const exits = [...this.children].map((child) => new Promise((resolve) => child.once("exit", resolve)));
    for (const child of this.children) child.kill("SIGKILL");
    await Promise.all(exits);
  }

  /** Deferred, so that tasks queued together compete by priority. */
  private startSoon(): void {
    setImmediate(() => {
      while (!this.closed && this.running < this.size && this.waiting.length > 0) {
        const next = this.waiting.reduce((best, each) => (each.priority > best.priority ? each : best));
        this.waiting.splice(this.waiting.indexOf(next), 1);
        this.running++;
        next.start();
      }
    });
  }

  private track(child: ChildProcess): ChildProcess {
    if (child.pid !== undefined) this.children.add(child);
    return child.once("exit", () => this.children.delete(child));
  }

  private runInWorker(task: Task): Promise<TaskResult> {
    const worker =
      this.idleWorkers[task.tool].pop() ??
      this.track(
        fork(WORKER_SCRIPT, { execArgv: WORKER_FLAGS[task.tool], stdio: ["ignore", "ignore", "inherit", "ipc"] }),
      );
    return new Promise((resolve, reject) => {
      const fail = (cause: unknown): void =>
        reject(
          new CompilerCrashedError(
            `A compiler process ended unexpectedly (${cause}). Compile again: finished contracts are kept. ` +
              `If the machine ran out of memory, pass --concurrency with fewer processes.`,
          ),
        );
      const onExit = (code: number | null, signal: string | null): void => fail(signal ?? `exit code ${code}`);
      worker.once("exit", onExit).once("error", fail);
      worker.once("message", (result: TaskResult) => {
        worker.off("exit", onExit).off("error", fail);
        // A compiler that has thrown may have left its memory in any state.
        if (result.stderr === "") this.idleWorkers[task.tool].push(worker);
        else worker.kill("SIGKILL");
        resolve(result);
      });
      worker.send(task);
    });
  }

  private runNative({ executable, args, input }: NativeTask): Promise<TaskResult> {
    return new Promise((resolve, reject) => {
      const child = execFile(executable, args, { maxBuffer: Infinity }, (error, stdout, stderr) => {
        if (typeof error?.code === "string") {
          reject(new CompilerUnavailableError(`Cannot run ${executable} (${error.code}). Check its path and mode.`));
        } else if (error?.signal) {
          reject(new CompilerCrashedError(`${executable} ended unexpectedly (${error.signal}). ${stderr}`.trim()));
        } else {
          resolve({ stdout, stderr });
        }
      });
      // A compiler that exits before reading its input is reported by its exit, not by the broken pipe.
      this.track(child)
        .stdin?.on("error", () => {})
        .end(input);
    });
  }
}

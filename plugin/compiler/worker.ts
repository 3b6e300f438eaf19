import { isMainThread, parentPort, Worker } from "node:worker_threads";

/** Runs soljson on a standard-JSON input. With none, it states its version. */
export interface SolcTask {
  tool: "solc";
  module: string;
  input?: string;
}

/** Runs the WebAssembly resolc, and answers its call to solc with `solcOutput`. */
export interface ResolcTask {
  tool: "resolc";
  module: string;
  input: string;
  solcVersion: string;
  solcOutput: string;
}

export type Task = SolcTask | ResolcTask;

export interface TaskResult {
  stdout: string;
  stderr: string;
  /** What resolc asked of solc. */
  solcInput?: string;
}

// Both compilers recurse once per level of nesting in the source.
const STACK_SIZE_MB = 64;

/** Emscripten looks up a function for each call that may throw, and V8's lookup is a fifth of solc's time. */
function cacheLookups(table: WebAssembly.Table): void {
  const functions: unknown[] = [];
  const get = table.get.bind(table);
  table.get = (index) => (functions[index] ??= get(index));
}

function runSolc({ module, input }: SolcTask): TaskResult {
  const soljson = require(module);
  if (input === undefined) return { stdout: soljson.cwrap("solidity_version", "string", [])(), stderr: "" };
  const table = Object.values(soljson.asm ?? {}).find((each) => each instanceof WebAssembly.Table);
  if (table !== undefined && !Object.hasOwn(table, "get")) cacheLookups(table);
  const stdout = soljson.cwrap("solidity_compile", "string", ["string", "number", "number"])(input, 0, 0);
  soljson.cwrap("solidity_reset", null, [])();
  return { stdout, stderr: "" };
}

/** V8 drops a WebAssembly module's compiled code with its last instance, so one is kept. */
const keptInstances = new Map<string, unknown>();

function runResolc({ module, input, solcVersion, solcOutput }: ResolcTask): TaskResult {
  const resolc = require(module)();
  if (!keptInstances.has(module)) keptInstances.set(module, resolc);
  let solcInput: string | undefined;
  const solc: Record<string, (request: string) => string> = {
    solidity_version: () => solcVersion,
    solidity_compile: (request) => {
      solcInput = request;
      return solcOutput;
    },
  };
  resolc.soljson = { cwrap: (name: string) => solc[name] };
  resolc.writeToStdin(input);
  resolc.callMain(["--standard-json"]);
  return { stdout: resolc.readFromStdout(), stderr: resolc.readFromStderr(), solcInput };
}

function run(task: Task): TaskResult {
  try {
    return task.tool === "solc" ? runSolc(task) : runResolc(task);
  } catch (error) {
    return { stdout: "", stderr: String(error) };
  }
}

// A compiler blocks its thread for many seconds, so the main thread stays free to notice that the parent is gone.
if (isMainThread) {
  const thread = new Worker(__filename, { resourceLimits: { stackSizeMb: STACK_SIZE_MB } });
  thread.on("message", (result: TaskResult) => process.send?.(result));
  process.on("message", (task: Task) => thread.postMessage(task));
  process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
} else {
  parentPort?.on("message", (task: Task) => parentPort?.postMessage(run(task)));
}

import hre from "hardhat";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { isolateTests, setUpConsumer } from "../../support/callbacks";
import { startModelServer } from "./model-server";

export const KEY = "test-key-0123456789abcdefghij";

export function setMode(mode) {
  process.env.THESEUS_MODELS = mode;
}

/** Gives each test of the enclosing suite a model server, an empty folder of recordings, and a consumer. */
export function useBench(provider: "anthropic" | "openai" = "openai") {
  const { error } = console;
  let outerEnv, argsOf, consumer;
  const bench = {
    server: undefined as Awaited<ReturnType<typeof startModelServer>>,
    folder: "",
    /** What was printed for the user. */
    notices: [] as string[],
    model: (options = {}) =>
      hre.theseus.model({
        provider,
        baseUrl: bench.server.baseUrl,
        keyVariable: "TEST_MODEL_KEY",
        recordings: bench.folder,
        ...options,
      }),
    register: (agent = {}, modelOptions = {}, options = {}) =>
      hre.theseus.registerAgent(typeof agent === "string" ? agent : { name: "Judge", prompt: "You judge.", ...agent }, {
        respond: bench.model(modelOptions),
        ...options,
      }),
    send: ({ id }, prompts) => consumer.write.ask([id, ...argsOf(prompts).slice(1)]),
    ask: (agent, prompt = "Did it rain?") => hre.theseus.waitForCallback(bench.send(agent, prompt)),
    files: () =>
      (fs.readdirSync(bench.folder, { recursive: true, withFileTypes: true }) as fs.Dirent[])
        .filter((entry) => entry.isFile())
        .map((entry) => path.join(entry.parentPath, entry.name))
        .sort(),
    read: () => bench.files().map((file) => JSON.parse(fs.readFileSync(file, "utf8"))),
  };

  isolateTests();
  beforeEach(async () => {
    ({ argsOf, consumer } = await setUpConsumer());
    outerEnv = { ...process.env };
    Object.assign(process.env, { THESEUS_MODELS: "record", TEST_MODEL_KEY: KEY });
    bench.server = await startModelServer();
    bench.folder = fs.mkdtempSync(path.join(os.tmpdir(), "recordings-"));
    bench.notices = [];
    console.error = (line) => void bench.notices.push(line);
  });
  afterEach(async () => {
    console.error = error;
    for (const name of Object.keys(process.env)) if (!(name in outerEnv)) delete process.env[name];
    Object.assign(process.env, outerEnv);
    await bench.server.close();
    fs.rmSync(bench.folder, { recursive: true, force: true });
  });
  return bench;
}

import { expect } from "chai";
import fs from "node:fs";
import { setTimeout } from "node:timers/promises";

import { spawnNodeIn, startTestNode } from "../../support/node";
import { Project } from "../../support/project";
import { toScript } from "../../../plugin/testing/responder";
import { startModelServer } from "./model-server";
import { KEY } from "./support";

const CONFIG = `
  require("hardhat-theseus");
  const { MODEL_URL: baseUrl, NODE_URL: substrateUrl } = process.env;
  module.exports = {
    solidity: "0.8.24",
    theseus: { models: { baseUrl, keyVariable: "TEST_MODEL_KEY" }, networks: substrateUrl ? { node: { substrateUrl } } : {} },
  };
`;

/** It asks through the precompile, so that nothing is compiled. */
const TEST = `
  const hre = require("hardhat");
  const { AGENTS_ADDRESS, agentsAbi, encodeAgentInput } = require("hardhat-theseus/client");
  it("asks", async () => {
    const judge = await hre.theseus.registerAgent("agents/judge", { respond: hre.theseus.model() });
    const [wallet] = await hre.viem.getWalletClients();
    const args = [judge.id, encodeAgentInput({ prompt: "Did it rain?" }), "0x" + "00".repeat(20), 0n, 0n, 0n, 0n, 100];
    const sent = wallet.writeContract({ address: AGENTS_ADDRESS, abi: agentsAbi, functionName: "requestAgent", args });
    console.log("answer=" + (await hre.theseus.waitForCallback(sent)).output);
    console.log("sdk=" + Object.keys(require.cache).some((file) => file.includes("@ai-sdk")));
  });
`;

/** The plugin finds the repository's own copy of the SDK, wherever the project is. */
const WITHOUT_SDK = `
  const Module = require("node:module");
  const resolve = Module._resolveFilename;
  Module._resolveFilename = (name, ...rest) => resolve.call(Module, name === "ai" ? "not-installed" : name, ...rest);
`;

const QUESTION = ["--agent", "agents/judge", "--prompt", "Did it rain?"];
const answersIn = ({ output }) => [...output.matchAll(/answer=0x(\w*)/g)].map(([, hex]) => Buffer.from(hex, "hex"));

describe("models, from the command line", function () {
  this.timeout(300_000);
  let project: Project, server;
  const recordings = () =>
    fs
      .readdirSync(project.path("recordings/judge"))
      .map((name) => JSON.parse(project.read(`recordings/judge/${name}`)));

  async function succeed(...args) {
    const result = await project.hardhat(...args);
    expect(result.status, result.output).to.equal(0);
    expect(result.output).not.to.contain(KEY);
    return result;
  }
  const askBy = async (...args) => JSON.parse((await succeed("theseus", ...args, ...QUESTION, "--json")).stdout).text;

  beforeEach(async () => {
    server = await startModelServer();
    project = new Project({
      "hardhat.config.js": CONFIG,
      "agents/judge/THESEUS.md": "---\nname: Judge\nid: judge\nmodel: gpt-5.1\n---\nYou judge.\n",
      "agents/judge/tools.yaml": "native-tools: []\n",
      "test/first.js": TEST,
    });
    Object.assign(project.env, {
      MODEL_URL: server.baseUrl,
      TEST_MODEL_KEY: KEY,
      THESEUS_MODELS: "",
      THESEUS_SUBSTRATE_KEY: "",
      XDG_CONFIG_HOME: project.path("config"),
    });
  });
  afterEach(() => (project.remove(), server.close()));

  it("record in parallel test processes, and replay with no server, key or SDK", async () => {
    project.write({ "test/second.js": TEST });
    server.script("first", "second");
    await succeed("test", "--parallel", "--models", "record");
    const [{ answer }, ...others] = recordings();
    expect(others).to.deep.equal([]);

    await server.close();
    delete project.env.TEST_MODEL_KEY;
    const replayed = await succeed("test");
    expect(answersIn(replayed).map(String)).to.deep.equal([answer, answer]);
    expect(replayed.output).to.contain("sdk=false");
  });

  it("say what to install", async () => {
    project.write({ "hardhat.config.js": WITHOUT_SDK + CONFIG });
    const { status, stderr } = await project.hardhat("theseus", "request", ...QUESTION, "--models", "live");
    expect(stderr).to.contain("npm install --save-dev ai@6 @ai-sdk/openai-compatible@2");
    expect(status).to.equal(1);
  });

  it("answer request and call, with a key from Hardhat's vars", async () => {
    delete project.env.TEST_MODEL_KEY;
    project.env.HARDHAT_VAR_TEST_MODEL_KEY = KEY;
    expect(await askBy("request", "--models", "record")).to.equal("YES");
    expect(await askBy("call", "--models", "replay")).to.equal("YES");
    expect(server.requests).to.have.length(1);
    expect(server.requests[0]).to.include({ key: KEY, model: "gpt-5.1", system: "You judge." });
  });

  it("answer on hardhat node for an agent with no responder, and fail its run on an error", async () => {
    const node = await spawnNodeIn(project, "--models", "live");
    try {
      project.env.NODE_URL = node.substrateUrl;
      await succeed("theseus", "register", "agents/judge", "--network", "node");
      // Slower than the node's patience with a responder that nobody waits for.
      server.play = () => setTimeout(500, "YES");
      expect(await askBy("request", "--network", "node")).to.equal("YES");
      expect(server.requests[0]).to.include({ model: "gpt-5.1" });

      server.script({ status: 401 });
      const { status, output } = await project.hardhat("theseus", "call", ...QUESTION, "--network", "node");
      expect(output).to.contain("refused the key in TEST_MODEL_KEY");
      expect(status).to.equal(1);
      expect(node.output()).to.contain("asks a real model").and.not.to.contain(KEY);
    } finally {
      await node.close();
    }
  });

  it("record a real chain's answers, byte for byte, from a test and from a task", async () => {
    const assumptions = { latencyBlocks: 1, output: "wrapped" } as const;
    const node = await startTestNode({ strict: true, port: undefined, blockTime: 0.1, chain: { assumptions } });
    const notText = Buffer.of(0xff, 0x00, 0x41);
    node.chain.runtime.scripts.fallback = toScript(({ prompt }) => (prompt === "Snow?" ? "NO" : notText)).rest;
    try {
      project.env.NODE_URL = node.substrateUrl;
      await succeed("test", "--network", "node", "--models", "record");
      const snow = ["--agent", "agents/judge", "--prompt", "Snow?"];
      await succeed("theseus", "call", ...snow, "--network", "node", "--models", "record");
    } finally {
      await node.close();
    }
    expect(recordings()[1]).to.include({ source: "chain", prompt: "Snow?", answer: "NO" });
    expect(answersIn(await succeed("test"))).to.deep.equal([notText]);
    expect(server.requests).to.deep.equal([]);
  });
});

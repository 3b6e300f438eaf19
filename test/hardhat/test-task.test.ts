import { expect } from "chai";
import hre from "hardhat";

import { Project } from "../support/project";

const configWith = (theseus, after = "") =>
  `require("hardhat-theseus");\n${after}\nmodule.exports = { solidity: "0.8.24", theseus: ${JSON.stringify(theseus)} };`;

const ROUND_TRIP = `
const { expect, use } = require("chai");
const { encodeAgentInput } = require("hardhat-theseus/client");
use(require("hardhat-theseus/chai").theseusMatchers);

describe("Consumer", () => {
  async function ask(refTime) {
    const agent = await hre.theseus.registerAgent({ name: "Judge", prompt: "You judge." }, { respond: "YES" });
    const consumer = await hre.viem.deployContract("SpecConsumer");
    const terms = { callback: consumer.address, value: 0n, refTime, proofSize: 2500000n, deposit: 0n, ttl: 50 };
    return consumer.write.ask([agent.id, [encodeAgentInput({ prompt: "Well?" })], terms]);
  }
  afterEach(() => hre.network.provider.send("hardhat_reset"));
  it("is answered", () => expect(ask(10n ** 11n)).to.callBackWith("YES"));
  it("gets bare bytes", () => expect(ask(5n * 10n ** 10n)).to.callBackWith(Buffer.from("YES")));
});`;

/** It starts no chain, so that a run for each reading stays quick. */
const GUESSES = `
const assert = require("node:assert");
const { expiry, output, latencyBlocks, runPayer } = hre.config.theseus.embedded.assumptions ?? {};
if (latencyBlocks === 40 && runPayer === "asker") throw new Error("too slow to load");
it("needs nothing", () => {});
it("needs silence", () => assert.equal(expiry === "callback" ? 1n : 0n, 0n, "it was called back"));
describe("Bare", () => {
  before(() => assert.notEqual(output, "wrapped"));
  it("is behind a hook", () => {});
});`;

describe("hardhat test", function () {
  this.timeout(300_000);
  let project;
  const test = (...args) => project.hardhat("test", "--no-compile", ...args);

  before(async () => {
    // The artifact of this repository's own build, which saves compiling it again.
    const artifact = await hre.artifacts.readArtifact("SpecConsumer");
    project = new Project({
      [`artifacts-pvm/${artifact.sourceName}/SpecConsumer.json`]: JSON.stringify(artifact),
      "test/round-trip.js": ROUND_TRIP,
      "test/guesses.js": GUESSES,
    });
  });
  beforeEach(() => project.write({ "hardhat.config.js": configWith({}) }));
  after(() => project.remove());

  describe("--cost-report", () => {
    it("shows each consumer by name, across resets, against the limit that it came nearest", async () => {
      const { status, output } = await test("--cost-report");
      expect(status, output).to.equal(0);
      expect(output).to.match(/SpecConsumer +│ +2 │ +[\d,]+ │ +[\d,]+ │ +[\d.]+ THE/);
      expect(output).to.match(/\d+% of 50,000,000,000 │ +\d+% of 2,500,000 │ +no limit/);
    });

    it("is also a config key, and works under Parity's plugin", async () => {
      project.write({ "hardhat.config.js": configWith({ costReport: true }, 'require("@parity/hardhat-polkadot");') });
      const { status, output } = await test("--assumptions", "output=wrapped", "test/round-trip.js");
      expect(status, output).to.equal(1);
      expect(output).to.contain("SpecConsumer │").and.contain("Its bytes were");
    });
  });

  describe("--assumptions", () => {
    it("runs once under the readings given, also in parallel workers, with no table unasked", async () => {
      const { status, output } = await test("--assumptions", "output=wrapped,expiry=callback", "--parallel");
      expect(status, output).to.equal(3);
      expect(output).to.contain("it was called back").and.contain("Its bytes were").and.not.contain("ref_time");
    });

    it("reports which tests of the files given depend on which guess, and succeeds", async () => {
      const { status, output } = await test("--assumptions", "all", "--bail", "test/guesses.js");
      expect(status, output).to.equal(0);
      expect(output).to.contain("Baseline: 3 passing, 0 failing.").and.contain("callbackSender=root: no change");
      expect(output).to.match(/^expiry=callback \(.*\)\n {2}fails: needs silence\n {4}it was called back$/m);
      expect(output).to.match(
        /^output=wrapped \(.*\)\n {2}fails: Bare "before all" hook.*\n.*\n {2}not reached: 1 more$/m,
      );
      expect(output).to.match(/^2 of \d+ other readings change the results/m);
    });

    it("gives each run's chain its reading, and honours --grep", async () => {
      const { status, output } = await test("--assumptions", "output=all", "--grep", "Consumer");
      expect(status, output).to.equal(0);
      expect(output).to.contain("Baseline: 2 passing").and.contain("fails: Consumer gets bare bytes");
      expect(output).not.to.contain("is answered");
    });

    it("loads a TypeScript config in each run", async () => {
      project.write({
        "typed.config.ts": 'import "hardhat-theseus";\nexport default { solidity: "0.8.24" as string };',
        "tsconfig.json": '{ "compilerOptions": { "module": "nodenext" } }',
      });
      const { status, output } = await test(
        "--config",
        "typed.config.ts",
        "--assumptions",
        "output=all",
        "test/guesses.js",
      );
      expect(status, output).to.equal(0);
      expect(output).to.contain("Baseline: 3 passing");
    });

    it("starts from the config's readings, and fails when they do", async () => {
      project.write({ "hardhat.config.js": configWith({ embedded: { assumptions: { expiry: "callback" } } }) });
      const { status, output } = await test("--assumptions", "expiry=all", "test/guesses.js");
      expect(status, output).to.equal(1);
      expect(output)
        .to.contain("2 passing, 1 failing")
        .and.match(/^expiry=silent .*\n {2}passes: needs silence/m);
    });

    it("fails when a run stops early, and shows why", async () => {
      const { status, output } = await test("--assumptions", "runPayer=all,latencyBlocks=40", "test/guesses.js");
      expect(status, output).to.equal(1);
      expect(output).to.contain("runPayer=asker: stopped early").and.contain("too slow to load");
    });

    it("refuses a misspelt reading and another network", async () => {
      const [misspelt, elsewhere] = await Promise.all([
        test("--assumptions", "output=loud"),
        test("--assumptions", "all", "--network", "hardhat"),
      ]);
      expect([misspelt.status, elsewhere.status]).to.deep.equal([1, 1]);
      expect(misspelt.stderr).to.contain("Error in plugin hardhat-theseus: The assumption output cannot be loud");
      expect(elsewhere.stderr).to.contain("Use --network theseus-embedded");
    });
  });
});

import { expect } from "chai";
import fs from "node:fs";
import path from "node:path";

import { Project, solidity } from "../../support/project";
import { NATIVE_RESOLC_1_3, nativeSolc, NPM_RESOLC_1_3 } from "./stand-ins";

const OURS = `require("hardhat-theseus");`;
const PARITYS = `require("@parity/hardhat-polkadot");`;
const CONTRACTS = { "contracts/A.sol": solidity("contract A { uint public x; }") };

function config(body: object, imports = OURS) {
  return { "hardhat.config.js": `${imports}\nmodule.exports = ${JSON.stringify({ solidity: "0.8.24", ...body })};` };
}

describe("choosing compilers", function () {
  this.timeout(180_000);
  let project: Project;
  const bytecode = () => JSON.parse(project.read("artifacts-pvm/contracts/A.sol/A.json")).bytecode;
  const lastInput = () => JSON.parse(project.read("inputs.log").trim().split("\n").at(-1));

  async function compiles(...args: string[]) {
    const { status, output } = await project.hardhat("compile", ...args);
    expect(status, output).to.equal(0);
    return output;
  }

  describe("with the config from Theseus's documentation", () => {
    const documented = (imports) => ({
      "hardhat.config.js": `${imports}
        module.exports = {
          resolc: {
            version: '1.3.0',
            compilerSource: 'binary',
            settings: {
              optimizer: { enabled: true, parameters: '3' },
              solcPath: process.env.HOME + '/.svm/0.8.24/solc-0.8.24',
            },
          },
          solidity: { compilers: [{ version: '0.8.24', settings: { optimizer: { enabled: true, runs: 200 } } }] },
          networks: {
            'theseus-devnet': { eid: 40999, url: 'http://localhost:8545', accounts: [], polkadot: { target: 'pvm' } },
          },
        };`,
    });

    before(async () => {
      project = new Project({ ...CONTRACTS, "home/.svm/0.8.24/solc-0.8.24": nativeSolc() });
      Object.assign(project.env, { HOME: project.path("home"), XDG_CACHE_HOME: project.path("home/.cache") });
      // Put where Parity's downloader keeps what it has fetched, so that it has nothing to fetch.
      const { stdout } = await project.node(
        "-e",
        `require("hardhat/internal/util/global-dir").getCompilersDir().then(console.log)`,
      );
      const platform = process.platform === "darwin" ? "macosx-amd64" : "linux-amd64";
      const folder = path.relative(project.root, path.join(stdout.trim(), platform));
      project.write({
        [`${folder}/resolc-list.json`]: JSON.stringify({ builds: [{ version: "1.3.0", path: "resolc" }] }),
        [`${folder}/resolc`]: NATIVE_RESOLC_1_3,
      });
    });
    after(() => project.remove());

    const orders = { "not imported": OURS, "imported first": PARITYS + OURS, "imported last": OURS + PARITYS };
    for (const [order, imports] of Object.entries(orders)) {
      it(`runs the native resolc once, with Parity's plugin ${order}`, async () => {
        fs.rmSync(project.path("artifacts-pvm"), { recursive: true, force: true });
        project.write(documented(imports));
        expect(await compiles("--network", "theseus-devnet")).to.include(
          "PolkaVM successfully (resolc 1.3.0, solc 0.8.24",
        );
        expect(bytecode()).to.match(/^0x50564d00/);
        expect(project.read("inputs.log").trim().split("\n")).to.have.length(1);
        expect(lastInput().settings).to.deep.include({
          evmVersion: "cancun",
          optimizer: { enabled: true, mode: "3", runs: 200 },
        });
      });
    }
  });

  describe("with @parity/resolc 1.x", () => {
    before(() => {
      project = new Project(CONTRACTS);
      project.uninstall("@parity/resolc");
      project.write(NPM_RESOLC_1_3);
    });
    after(() => project.remove());

    it("passes each setting under the key that it reads", async () => {
      const memoryConfig = { heapSize: 200_000, stackSize: 65_536 };
      project.write(
        config({
          solidity: { version: "0.8.24", settings: { evmVersion: "shanghai" } },
          resolc: { settings: { optimizer: { parameters: "z" }, memoryConfig } },
        }),
      );
      expect(await compiles()).to.include("(resolc 1.3.0, solc 0.8.24, evmVersion shanghai)");
      expect(bytecode()).to.match(/^0x50564d00/);
      expect(lastInput().settings).to.deep.include({
        evmVersion: "shanghai",
        optimizer: { enabled: true, mode: "z", runs: 200 },
        polkavm: { memoryConfig },
      });
    });

    it("builds again when a setting changes", async () => {
      const before = bytecode();
      project.write(config({ solidity: { version: "0.8.24", settings: { evmVersion: "shanghai" } } }));
      await compiles();
      expect(bytecode()).not.to.equal(before);
    });
  });

  describe("when the compiler cannot be had", () => {
    before(() => {
      project = new Project({ ...CONTRACTS, "bin/solc": nativeSolc("0.8.19"), "bin/resolc": NATIVE_RESOLC_1_3 });
      project.uninstall("@parity/hardhat-polkadot");
      project.uninstall("@parity/hardhat-polkadot-resolc");
    });
    after(() => project.remove());

    const cases: [object, RegExp][] = [
      [{ version: "0.2.0" }, /asks for resolc 0\.2\.0, but .* is \d.*npm install --save-dev @parity\/resolc@0\.2\.0/],
      [{ compilerSource: "binary" }, /npm install --save-dev @parity\/hardhat-polkadot/],
      [
        { version: "1.2.0", settings: { resolcPath: "bin/resolc" } },
        /asks for resolc 1\.2\.0, but .*resolc is 1\.3\.0/,
      ],
      [{ settings: { solcPath: "bin/solc" } }, /asks for solc 0\.8\.24, but .*solc is 0\.8\.19/],
      [{ settings: { solcPath: "bin/absent" } }, /Cannot run .*absent \(ENOENT\)/],
      [{ setings: {} }, /Unknown key "setings"\. Did you mean "settings"\?/],
    ];
    for (const [resolc, message] of cases) {
      it(`refuses ${JSON.stringify(resolc)}`, async () => {
        project.write(config({ resolc }));
        const { status, stderr } = await project.hardhat("compile");
        expect(status).to.equal(1);
        expect(stderr)
          .to.match(/^Error in plugin hardhat-theseus: /)
          .and.to.match(message);
        expect(fs.existsSync(project.path("artifacts-pvm/contracts"))).to.equal(false);
      });
    }
  });
});

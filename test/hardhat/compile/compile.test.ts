import { expect } from "chai";
import fs from "node:fs";
import { keccak256 } from "viem";

import { Project, solidity } from "../../support/project";

const PVM_MAGIC = "0x50564d00";
const SOLC_BUILD = "0.8.24+commit.e11b9ed9";
const TYPE_CHECK = ["node_modules/typescript/bin/tsc", "--noEmit"];

function box(getter: string) {
  return solidity(`
    import {AGENTS} from "hardhat-theseus/interfaces/Precompiles.sol";
    contract Box { function ${getter}() external view returns (address) { return tx.origin; } }
    contract Factory { function make() external { new Box(); } }`);
}

/** A script that prints the size of the deployed code. A debug section adds the bulk, which would take a minute to compile. */
function deployPadded(bytecode: string) {
  const section = Buffer.concat([Buffer.from("80c1a086", "hex"), Buffer.alloc(100_000)]);
  const blob = Buffer.concat([Buffer.from(bytecode.slice(2, -2), "hex"), section, Buffer.of(0)]);
  blob.writeBigUInt64LE(BigInt(blob.length), 5);
  return `(async () => {
    const [[wallet], client] = [await hre.viem.getWalletClients(), await hre.viem.getPublicClient()];
    const hash = await wallet.deployContract({ abi: [], bytecode: "0x${blob.toString("hex")}" });
    const { contractAddress: address } = await client.getTransactionReceipt({ hash });
    console.log((await client.getCode({ address })).length / 2 - 1);
  })();`;
}

describe("hardhat compile", function () {
  this.timeout(180_000);
  let project: Project;
  let first;
  const artifact = (name, folder = "artifacts-pvm") =>
    JSON.parse(project.read(`${folder}/contracts/Box.sol/${name}.json`));

  before(async () => {
    project = new Project({
      "hardhat.config.ts": `import "hardhat-theseus";\nexport default { solidity: "0.8.24" };`,
      "tsconfig.json": JSON.stringify({
        compilerOptions: { target: "es2022", module: "nodenext", strict: true, skipLibCheck: true, types: ["node"] },
      }),
      "contracts/Box.sol": box("owner"),
    });
    first = await project.hardhat("compile");
  });
  after(() => project.remove());

  it("builds for PolkaVM from a two-line config, and says with what", () => {
    expect(first.status, first.output).to.equal(0);
    expect(first.stdout).to.match(
      /^Compiled \d+ Solidity files to PolkaVM .*resolc [\d.]+, solc 0\.8\.24, evmVersion cancun/,
    );
    expect(artifact("Box").bytecode.slice(0, 10)).to.equal(PVM_MAGIC);
    expect(artifact("Box").deployedBytecode).to.equal(artifact("Box").bytecode);
  });

  it("lists a factory's children by code hash", () => {
    expect(artifact("Factory").factoryDependencies).to.deep.equal({
      [keccak256(artifact("Box").bytecode)]: "contracts/Box.sol:Box",
    });
  });

  it("records both compilers, and warnings that name a source, in the build info", () => {
    const { buildInfo } = artifact("Box.dbg");
    const { input, output } = JSON.parse(project.read(`artifacts-pvm/contracts/Box.sol/${buildInfo}`));
    expect(output.compilers.solc).to.equal(SOLC_BUILD);
    expect(first.stdout).to.include(`resolc ${output.compilers.resolc.split("+")[0]}`);
    const [{ file, start, end }] = output.errors.map((each) => each.sourceLocation);
    expect(input.sources[file].content.slice(start, end)).to.equal("tx.origin");
    expect(first.stderr).to.include("--> contracts/Box.sol:5:");
  });

  it("has nothing to do the second time", async () => {
    expect((await project.hardhat("compile")).output).to.equal("Nothing to compile\n");
  });

  it("deploys a blob of 100 kB, twice Ethereum's cap", async () => {
    project.write({ "deploy.js": deployPadded(artifact("Box").bytecode) });
    const { stdout, output } = await project.hardhat("run", "deploy.js");
    expect(Number(stdout), output).to.be.above(100_000);
  });

  it("builds for the EVM with the installed solc, and leaves the PolkaVM artifacts alone", async () => {
    const before = artifact("Box");
    project.write({ "contracts/Box.sol": box("renamed") });
    const { stdout } = await project.hardhat("compile", "--network", "hardhat");
    expect(stdout).to.match(/^Compiled \d+ Solidity files successfully \(evm target: paris\)/);
    expect(artifact("Box", "artifacts").bytecode).to.match(/^0x6080/);
    expect(artifact("Box")).to.deep.equal(before);
    const buildInfo = project.read(`artifacts/contracts/Box.sol/${artifact("Box.dbg", "artifacts").buildInfo}`);
    expect(JSON.parse(buildInfo).solcLongVersion).to.equal(SOLC_BUILD);
  });

  it("gives TypeScript the types of the target compiled last, and no stale ones", async () => {
    project.write({
      "contracts/Box.sol": box("owner"),
      "use.ts": `
        import hre from "hardhat";
        export async function use(): Promise<\`0x\${string}\`> {
          const box = await hre.viem.deployContract("Box");
          // @ts-expect-error Only the EVM build had it.
          box.read.renamed();
          return box.read.owner();
        }`,
    });
    expect((await project.hardhat("compile")).output).to.equal("Nothing to compile\n");
    const { status, output } = await project.node(...TYPE_CHECK);
    expect(status, output).to.equal(0);
  });

  it("has TypeChain renew its factories when the target changes, and only then", async () => {
    const standIn = `require("hardhat/config").task("typechain", async () => console.log("renewed"));`;
    project.write({ "typechain.config.ts": `${standIn}\n${project.read("hardhat.config.ts")}` });
    const compile = async () =>
      (await project.hardhat("compile", "--config", "typechain.config.ts", "--network", "hardhat")).output;
    expect(await compile()).to.contain("renewed");
    expect(await compile()).to.equal("Nothing to compile\n");
  });

  it("shows solc's errors as Hardhat does", async () => {
    project.write({ "contracts/Bad.sol": solidity(`contract Bad { uint x = "text"; }`) });
    const { status, stderr } = await project.hardhat("compile");
    expect(status).to.equal(1);
    expect(stderr).to.match(/^TypeError: .*--> contracts\/Bad\.sol:3:25:.*\^{6}.*Error HH600: Compilation failed/s);
  });

  it("cleans both targets", async () => {
    await project.hardhat("clean");
    expect(["artifacts", "artifacts-pvm"].filter((name) => fs.existsSync(project.path(name)))).to.deep.equal([]);
  });
});

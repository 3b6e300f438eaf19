import { expect } from "chai";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { keccak256 } from "viem";

import { compileStandardJson } from "../../plugin/compiler";
import { solidity } from "../support/project";

const PVM_MAGIC = "50564d00";
const CHILD = `contract Child { uint immutable born = block.number; function age() external view returns (uint) { return born; } }`;
const FILES = {
  // Sorts first, so Child's AST ids differ between its own job and its parent's.
  "A.sol": `
    import "./Child.sol";
    interface Interface { function f() external; }
    abstract contract Abstract { function make() external returns (Child) { return new Child(); } }
    library Internal { function one() internal pure returns (uint) { return 1; } }
    contract Parent is Abstract {}`,
  "Child.sol": CHILD,
  "Warned.sol": `
    // Größe
    abstract contract Warned {
      function origin() external view returns (address) { return tx.origin; }
      function known() external view returns (address) {
        // solhint-disable-next-line avoid-tx-origin
        return tx.origin;
      }
      function transfer(uint amount) external { payable(msg.sender).transfer(amount); }
      function token() external { this.transfer(1); }
    }`,
};

describe("compileStandardJson", function () {
  this.timeout(120_000);
  let cacheDir: string;
  let output;

  async function compile(files: Record<string, string>) {
    const sources = Object.fromEntries(
      Object.entries(files).map(([name, body]) => [name, { content: solidity(body) }]),
    );
    const progress = [];
    const onProgress = (each) => progress.push(each);
    return { ...(await compileStandardJson({ language: "Solidity", sources }, { cacheDir, onProgress })), progress };
  }
  const blob = (file, name, from = output) => from.contracts[file][name].evm.bytecode.object;
  const storedBlobs = () =>
    fs.readdirSync(cacheDir).filter((name) => fs.readFileSync(path.join(cacheDir, name), "utf8").includes('"blob"'));

  before(async () => {
    cacheDir = fs.mkdtempSync(path.join(os.tmpdir(), "compile-"));
    output = await compile(FILES);
  });
  after(() => fs.rmSync(cacheDir, { recursive: true }));

  it("builds PolkaVM blobs and names both compilers", () => {
    expect(blob("A.sol", "Parent").slice(0, 8)).to.equal(PVM_MAGIC);
    expect(output.compilers.solc).to.equal("0.8.24");
    expect(output.compilers.resolc).to.match(/^\d+\.\d+\.\d+/);
  });

  it("gives interfaces, abstract contracts and internal libraries an ABI but no job", () => {
    for (const name of ["Interface", "Abstract", "Internal"]) expect(blob("A.sol", name)).to.equal("");
    expect(output.contracts["A.sol"].Interface.abi).to.have.length(1);
    expect(output.progress.at(-1)).to.deep.equal({ finished: 2, total: 2 });
  });

  it("lists a child under the hash of the child's own blob", () => {
    const hash = keccak256(`0x${blob("Child.sol", "Child")}`).slice(2);
    expect(output.contracts["A.sol"].Parent.factoryDependencies).to.deep.equal({ [hash]: "Child.sol:Child" });
  });

  it("locates resolc's warnings, and gives none for a token's transfer or an acknowledged tx.origin", () => {
    const source = Buffer.from(solidity(FILES["Warned.sol"]));
    const places = output.errors.map(({ severity, sourceLocation: { file, start, end } }) => [
      severity,
      file,
      source.subarray(start, end).toString(),
    ]);
    expect(places).to.deep.equal([
      ["warning", "Warned.sol", "tx.origin"],
      ["warning", "Warned.sol", "payable(msg.sender).transfer(amount)"],
    ]);
    expect(output.errors[0].formattedMessage).to.match(/^Warning: .*--> Warned\.sol:6:66:\n$/s);
  });

  it("answers from the cache when nothing changed", async () => {
    expect(await compile(FILES)).to.deep.equal({ ...output, progress: [] });
  });

  it("builds no blob after an edit that only moves AST ids", async () => {
    const before = storedBlobs();
    const edited = await compile({
      ...FILES,
      "Child.sol": `/// New.\ninterface Unused { function f() external; }\n${CHILD}`,
    });
    expect(storedBlobs()).to.deep.equal(before);
    expect(blob("A.sol", "Parent", edited)).to.equal(blob("A.sol", "Parent"));
  });

  it("rebuilds a parent when its child's code changes", async () => {
    const edited = await compile({ ...FILES, "Child.sol": CHILD.replace("return born", "return born + 1") });
    const hash = keccak256(`0x${blob("Child.sol", "Child", edited)}`).slice(2);
    expect(blob("Child.sol", "Child", edited)).not.to.equal(blob("Child.sol", "Child"));
    expect(edited.contracts["A.sol"].Parent.factoryDependencies).to.have.keys(hash);
  });

  it("points at the contract that resolc cannot build", async () => {
    const body = `contract Copy { fallback() external { assembly { extcodecopy(caller(), 0, 0, 32) return(0, 32) } } }`;
    const [error] = (await compile({ "Copy.sol": body })).errors;
    expect(error.severity).to.equal("error");
    expect(error.formattedMessage).to.match(/EXTCODECOPY.*--> Copy\.sol:3:1:/s);
  });
});

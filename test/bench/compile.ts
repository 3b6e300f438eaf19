import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { Project, solidity } from "../support/project";
import { timeCommand } from "./contenders";
import { ratioRow, type Row } from "./rows";

const OPENZEPPELIN = "@openzeppelin/contracts";

function contract(imports: string[], body: string): string {
  return solidity([...imports.map((file) => `import "${file}";`), body].join("\n"));
}

function counter(step: number): string {
  return contract(
    [`${OPENZEPPELIN}/access/Ownable.sol`],
    `contract Counter is Ownable(msg.sender) { uint public count; function add() external onlyOwner { count += ${step}; } }`,
  );
}

/** A project of ordinary size: three tokens, a counter, a factory and an agent consumer. */
const SOURCES = {
  "contracts/Token.sol": contract(
    [`${OPENZEPPELIN}/token/ERC20/ERC20.sol`],
    `contract Token is ERC20("Token", "TKN") { constructor() { _mint(msg.sender, 1e24); } }`,
  ),
  "contracts/Collectible.sol": contract(
    [`${OPENZEPPELIN}/token/ERC721/ERC721.sol`],
    `contract Collectible is ERC721("Collectible", "NFT") { function mint(uint id) external { _safeMint(msg.sender, id); } }`,
  ),
  "contracts/Items.sol": contract(
    [`${OPENZEPPELIN}/token/ERC1155/ERC1155.sol`],
    `contract Items is ERC1155("") { function mint(uint id) external { _mint(msg.sender, id, 1, ""); } }`,
  ),
  "contracts/Counter.sol": counter(1),
  "contracts/Factory.sol": contract(
    ["./Token.sol"],
    `contract Factory { function create() external returns (Token) { return new Token(); } }`,
  ),
  "contracts/Oracle.sol": contract(
    ["hardhat-theseus/contracts/AgentConsumer.sol", "hardhat-theseus/contracts/AgentInput.sol"],
    `contract Oracle is AgentConsumer {
      mapping(uint => bytes) public answers;
      function ask(bytes32 agent, string calldata text) external { _requestAgent(agent, AgentInput.prompt(text)); }
      function _onAgentResult(uint id, bool, bytes calldata output) internal override { answers[id] = output; }
    }`,
  ),
};

/** `compile` cannot be given an `evmVersion`, so this calls the function behind it. */
const STOCK_CALL = `
  const fs = require("node:fs");
  const { resolc } = require(require.resolve("@parity/resolc").replace(/index\\.js$/, "resolc.js"));
  const { language, sources, settings } = JSON.parse(fs.readFileSync(process.argv[2], "utf8")).input;
  const optimizer = { enabled: true, mode: "3" };
  const outputSelection = { "*": { "*": ["abi", "evm.methodIdentifiers"] } };
  const input = { language, sources, settings: { evmVersion: settings.evmVersion, optimizer, outputSelection } };
  fs.writeFileSync("stock.json", JSON.stringify(resolc(JSON.stringify(input)).contracts));
`;

/** Whole `hardhat compile` processes against one stock call. Takes a few minutes. */
export async function* benchCompile(): AsyncGenerator<Row> {
  const project = new Project({ ...SOURCES, "stock.js": STOCK_CALL });
  const cacheDir = project.path("cache/pvm/compilers");
  const cachedBlobs = (): number =>
    fs
      .readdirSync(cacheDir)
      .filter((name) => "code" in JSON.parse(fs.readFileSync(path.join(cacheDir, name), "utf8")).value).length;
  try {
    const coldMs = await timeCommand(() => project.hardhat("compile"));
    const [buildInfo] = fs.readdirSync(project.path("artifacts-pvm/build-info"));
    const baseline = await timeCommand(() => project.node("stock.js", `artifacts-pvm/build-info/${buildInfo}`));

    const stock = JSON.parse(project.read("stock.json"));
    const files = Object.keys(SOURCES);
    for (const file of files) {
      const name = path.basename(file, ".sol");
      const { bytecode } = JSON.parse(project.read(`artifacts-pvm/${file}/${name}.json`));
      assert.ok(bytecode === `0x${stock[file][name].evm.bytecode.object}`, `${name} differs from the stock blob`);
    }

    yield ratioRow(`Cold compile, ${files.length} identical blobs`, { theseus: coldMs, baseline }, 2);

    const edits: [work: string, files: Record<string, string>, rebuilt: number][] = [
      ["Compile after editing one contract", { "contracts/Counter.sol": counter(2) }, 1],
      ["Compile after editing a comment", { "contracts/Counter.sol": `${counter(2)}// A comment.` }, 0],
    ];
    for (const [work, edit, rebuilt] of edits) {
      const before = cachedBlobs();
      project.write(edit);
      const theseus = await timeCommand(() => project.hardhat("compile"));
      yield { work, theseus, baseline, target: `${rebuilt} rebuilt`, reached: cachedBlobs() - before === rebuilt };
    }
  } finally {
    project.remove();
  }
}

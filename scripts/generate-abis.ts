import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { format, resolveConfig } from "prettier";

const ROOT = path.join(__dirname, "..");
export const ABIS_FILE = path.join(ROOT, "plugin/protocol/abis.ts");

/** Each export, and the Solidity file whose contract of the same name it describes. */
const SOURCES = {
  agentsAbi: "interfaces/IAgents.sol",
  agentCallbackAbi: "interfaces/IAgentCallback.sol",
  bridgeAbi: "interfaces/IBridgePrecompile.sol",
  theTokenAbi: "interfaces/ITheTokenPrecompile.sol",
  foreignAssetAbi: "interfaces/IForeignAssetPrecompile.sol",
  systemAbi: "interfaces/ISystem.sol",
  agentConsumerAbi: "contracts/AgentConsumer.sol",
};

interface SolcOutput {
  errors?: { severity: string; formattedMessage: string }[];
  contracts: Record<string, Record<string, { abi: unknown[] }>>;
}

function readSource(file: string): string {
  return readFileSync(path.join(ROOT, file), "utf8");
}

function compileAbis(files: string[]): SolcOutput["contracts"] {
  const input = {
    language: "Solidity",
    sources: Object.fromEntries(files.map((file) => [file, { content: readSource(file) }])),
    settings: { outputSelection: { "*": { "*": ["abi"] } } },
  };
  const output: SolcOutput = JSON.parse(
    require("solc").compile(JSON.stringify(input), { import: (file: string) => ({ contents: readSource(file) }) }),
  );
  const errors = output.errors?.filter(({ severity }) => severity === "error") ?? [];
  if (errors.length > 0) throw new Error(errors.map(({ formattedMessage }) => formattedMessage).join("\n"));
  return output.contracts;
}

/** The text that plugin/protocol/abis.ts should have, given the Solidity as it stands. */
export async function renderAbis(): Promise<string> {
  const contracts = compileAbis(Object.values(SOURCES));
  const declarations = Object.entries(SOURCES).map(([name, file]) => {
    const contract = path.basename(file, ".sol");
    const abi = JSON.stringify(contracts[file][contract].abi, (key, value) =>
      key === "internalType" ? undefined : value,
    );
    return `/** The ABI of \`${contract}\`. */\nexport const ${name} = ${abi} as const;`;
  });
  const header = "// Generated from the Solidity by `npm run generate:abis`. Do not edit.";
  return format([header, ...declarations].join("\n\n"), { ...(await resolveConfig(ABIS_FILE)), filepath: ABIS_FILE });
}

if (require.main === module) void renderAbis().then((text) => writeFileSync(ABIS_FILE, text));

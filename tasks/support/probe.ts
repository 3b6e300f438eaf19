import { readFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import type { HardhatRuntimeEnvironment } from "hardhat/types";
import { satisfies } from "semver";
import { type Abi, decodeFunctionResult, encodeFunctionData } from "viem";

import { EmbeddedChain, EmbeddedProvider } from "../../plugin/chain";
import { DEV_ADDRESSES } from "../../plugin/chain/dev-accounts";
import type { CompiledContract } from "../../plugin/client/operations/contracts";
import type { Operator } from "../../plugin/client/operations/operator";
import { probeChain, type ProbeReport } from "../../plugin/client/operations/probe";
import { type Cast, errandsOf, TRIALS } from "../../plugin/client/operations/probe/trials";
import { defaultEvmVersion } from "../../plugin/compiler/toolchain";
import { findResolc } from "../../plugin/hardhat/compile/compilers";
import { compileInProject } from "../../plugin/hardhat/compile/polkavm";
import { assertTrustedResolc } from "../../plugin/hardhat/trusted-resolc";
import { formatThe } from "../../plugin/protocol/amounts";
import { TheseusError } from "../../plugin/protocol/errors";
import type { Simulation } from "../../plugin/protocol/simulation";
import type { Hex } from "../../plugin/protocol/types";
import { toScript } from "../../plugin/testing/responder";
import type { Command } from "./command";

const [SOURCE, NAME] = ["contracts/diagnostics/AssumptionProbe.sol", "AssumptionProbe"];
/** The solc that this package depends on, for a project whose own is too old for the probe. */
const OWN_SOLC = "0.8.24";

export async function probe(command: Command, terms: { endowment: bigint; timeout: number }): Promise<ProbeReport> {
  const { hre, client } = command;
  const { isSimulated, simulation } = client;
  if (!isSimulated) {
    assertTrustedResolc(hre, "The probe", (await findResolc(hre)).version);
    await command.confirm([
      `The probe deploys a contract, and registers two agents with ${formatThe(terms.endowment)} each, which does not come ` +
        `back. It makes ${TRIALS.length} requests. One agent is allowed contracts.call, and is deactivated at the end.`,
    ]);
  }
  const contract = await compileProbe(hre);
  const operator: Operator = Object.assign(Object.create(command), {
    confirm: async () => {},
    hurry: async () => void (isSimulated && (await command.ethereum("evm_mine", []))),
  });
  return probeChain(operator, {
    ...terms,
    contract,
    embeddedRefTimeOfWork: await measureEmbedded(contract),
    script: async (cast) => simulation && scriptErrands(simulation, cast),
  });
}

/** Has both agents do what their prompts ask of a model. */
export async function scriptErrands(simulation: Simulation, { address, plain, poser }: Cast): Promise<void> {
  const script = toScript(async ({ prompt, tools }) => {
    const { calls = [] } = Object.values(errandsOf(address)).find((errand) => errand.prompt === prompt) ?? {};
    for (const call of calls) await Promise.allSettled([tools.call(...call)]);
    return "OK";
  });
  for (const agent of [plain, poser]) await simulation.setScript(agent, script);
}

/** What the probe's sample of work takes by the kit's own figures. */
export async function measureEmbedded({ abi, bytecode }: CompiledContract): Promise<bigint> {
  const provider = new EmbeddedProvider(new EmbeddedChain());
  const ask = (method: string, ...params: unknown[]) => provider.request({ method, params });
  const hash = await ask("eth_sendTransaction", { from: DEV_ADDRESSES[0], data: bytecode });
  const { contractAddress: to } = (await ask("eth_getTransactionReceipt", hash)) as { contractAddress: Hex };
  const data = (await ask(
    "eth_call",
    { to, data: encodeFunctionData({ abi, functionName: "measure" }) },
    "latest",
  )) as Hex;
  return (decodeFunctionResult({ abi, functionName: "measure", data }) as bigint[])[1];
}

/** With the project's compilers and cache, and apart from its sources and artifacts. */
async function compileProbe(hre: HardhatRuntimeEnvironment): Promise<CompiledContract> {
  const { version = OWN_SOLC } = hre.config.solidity.compilers.find((each) => satisfies(each.version, "^0.8.20")) ?? {};
  const settings = {
    evmVersion: defaultEvmVersion(version),
    optimizer: { enabled: true },
    outputSelection: { "*": { "*": ["abi", "evm.bytecode"] } },
  };
  const input = { language: "Solidity", sources: readSources(), settings };
  const select = ({ name }: { name: string }): boolean => name === NAME;
  const { output } = await compileInProject(hre, input, version, { resolc: await findResolc(hre), select });
  const errors = output.errors?.filter(({ severity }) => severity === "error") ?? [];
  if (errors.length > 0)
    throw new TheseusError(`The probe does not compile:\n${errors.map((each) => each.formattedMessage).join("\n")}`);
  const { abi, evm } = output.contracts?.[SOURCE][NAME] ?? {};
  return { name: NAME, abi: abi as Abi, bytecode: `0x${evm?.bytecode?.object}` };
}

function readSources(): Record<string, { content: string }> {
  const root = dirname(require.resolve("hardhat-theseus/package.json"));
  const names = new Set([SOURCE]);
  const sources: Record<string, { content: string }> = {};
  for (const name of names) {
    const content = readFileSync(join(root, name), "utf8");
    sources[name] = { content };
    for (const [, path] of content.matchAll(/^import .* from "(.*)";/gm))
      names.add(posix.join(posix.dirname(name), path));
  }
  return sources;
}

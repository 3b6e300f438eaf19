import type { HardhatRuntimeEnvironment } from "hardhat/types";

import { toHex } from "../../chain/bytes";
import { watchCallbacks } from "../../chain/callback-costs";
import { CostReport } from "../../testing/cost-report";
import { type Catalog, loadCatalog } from "../catalog";
import { sessionOf } from "../environment";
import { EMBEDDED_NETWORK } from "../networks";

/** Runs the tests, and then prints what their callbacks cost. */
export async function reportCosts<T>(
  hre: HardhatRuntimeEnvironment,
  isParallel: boolean,
  runTests: () => Promise<T>,
): Promise<T> {
  const chain = hre.network.name === EMBEDDED_NETWORK && !isParallel ? sessionOf(hre).chain : undefined;
  if (chain === undefined) {
    console.warn(`There will be no cost report: it needs the network ${EMBEDDED_NETWORK}, without --parallel.`);
    return runTests();
  }
  const names = namesByBytecode(await loadCatalog(hre.artifacts));
  const report = new CostReport();
  const stop = watchCallbacks(chain, (sample) => report.add(names.get(toHex(sample.code)) ?? sample.contract, sample));
  const result = await runTests().finally(stop);
  console.log(String(report));
  return result;
}

/** A name is qualified only where two contracts share it. Contracts with the same blob cannot be told apart. */
function namesByBytecode({ contracts }: Catalog): Map<string, string> {
  const deployable = [...contracts].filter(([, { bytecode }]) => bytecode !== "0x");
  const shortNames = deployable.map(([, { contractName }]) => contractName);
  const names = new Map<string, string>();
  for (const [name, { bytecode, contractName }] of deployable) {
    const label = shortNames.indexOf(contractName) === shortNames.lastIndexOf(contractName) ? contractName : name;
    names.set(bytecode, names.has(bytecode) ? `${names.get(bytecode)} or ${label}` : label);
  }
  return names;
}

import type { HardhatRuntimeEnvironment } from "hardhat/types";
import path from "node:path";

import { quote } from "../protocol/terminal-text";
import { pluginError } from "./plugin-error";

// Ignition and hardhat-deploy tell chains apart by id, which every Theseus chain shares, also after a wipe.

/** What both plugins keep of each transaction. */
export interface RecordedReceipt {
  blockNumber: number;
  blockHash: string;
  contractAddress?: string | null;
}

/** Refuses the records in `folder` unless their transactions were made on this chain. It changes no file. */
export async function assertOfThisChain(
  hre: HardhatRuntimeEnvironment,
  folder: string,
  receipts: RecordedReceipt[],
  remedy: string,
): Promise<void> {
  if (receipts.length === 0 || (await areOnChain(hre, receipts))) return;
  throw pluginError(
    `${quote(path.relative(hre.config.paths.root, folder))} records a deployment that ${hre.network.name} does not ` +
      `have: it was made on another chain, or before a restart or a wipe. Nothing was sent or changed. ${remedy}`,
  );
}

/** hardhat-deploy's `deploy`. */
export async function assertDeploymentsOfThisChain(hre: HardhatRuntimeEnvironment): Promise<void> {
  const { deployments, config } = hre as unknown as {
    deployments: { all(): Promise<Record<string, { receipt?: RecordedReceipt }>> };
    config: { paths: { deployments: string } };
  };
  await assertOfThisChain(
    hre,
    path.join(config.paths.deployments, hre.network.name),
    Object.values(await deployments.all()).flatMap(({ receipt }) => (receipt?.blockHash ? [receipt] : [])),
    "Check the network's URL. To deploy anew, move that folder away, or delete it with --reset.",
  );
}

async function areOnChain(
  { network: { provider } }: HardhatRuntimeEnvironment,
  receipts: RecordedReceipt[],
): Promise<boolean> {
  const last = receipts.reduce((one, other) => (other.blockNumber > one.blockNumber ? other : one));
  if (last.blockNumber > Number(await provider.send("eth_blockNumber"))) return false;
  const block = await provider
    .send("eth_getBlockByNumber", [`0x${last.blockNumber.toString(16)}`, false])
    .catch(() => null);
  if (block !== null) return block.hash === last.blockHash;
  // A node that is no archive forgets old blocks, and then only the contracts can tell.
  for (const { contractAddress } of receipts) {
    if (contractAddress && (await provider.send("eth_getCode", [contractAddress, "latest"])) === "0x") return false;
  }
  return true;
}

import type { HardhatRuntimeEnvironment } from "hardhat/types";
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";

import { CHAIN_ID } from "../protocol/chain";
import { sessionOf } from "./environment";
import { assertOfThisChain, type RecordedReceipt } from "./foreign-records";
import { EMBEDDED_NETWORK } from "./networks";
import { pluginError } from "./plugin-error";

/** Ignition's own switches for its prompts. */
const CONFIRMATIONS = ["HARDHAT_IGNITION_CONFIRM_DEPLOYMENT", "HARDHAT_IGNITION_CONFIRM_RESET"];
const DEFAULT_ID = `chain-${CHAIN_ID}`;
const LAST_BLOCK_FILE = "last-block.json";
const LAST_BLOCK_FORMAT = 1;

export interface DeployArguments {
  deploymentId?: string;
  writeLocalhostDeployment?: boolean;
}

export interface IgnitionHelper {
  deploy(module: unknown, options?: DeployArguments): Promise<unknown>;
}

/** `hardhat ignition deploy`. On a real chain it keeps its prompts. */
export async function runDeployTask(
  hre: HardhatRuntimeEnvironment,
  args: DeployArguments,
  run: (args: DeployArguments) => Promise<unknown>,
): Promise<unknown> {
  assertEthereumRpc(hre);
  if (!sessionOf(hre).connection.isSimulated) return deployReal(hre, args, run);
  const unset = CONFIRMATIONS.filter((name) => process.env[name] === undefined);
  for (const name of unset) process.env[name] = "true";
  try {
    return await deploySimulated(hre, args, run);
  } finally {
    for (const name of unset) delete process.env[name];
  }
}

/** `hre.ignition`. */
export function wrapHelper(hre: HardhatRuntimeEnvironment, stock: IgnitionHelper): IgnitionHelper {
  assertEthereumRpc(hre);
  const deployThere = sessionOf(hre).connection.isSimulated ? deploySimulated : deployReal;
  const deploy: IgnitionHelper["deploy"] = (module, options = {}) =>
    deployThere(hre, options, (adapted) => stock.deploy(module, adapted));
  return new Proxy(stock, { get: (_, name) => (name === "deploy" ? deploy : Reflect.get(stock, name)) });
}

/** Ignition expects each send to take one nonce, and a deployment by extrinsic takes two. It would stop half way. */
function assertEthereumRpc(hre: HardhatRuntimeEnvironment): void {
  if (sessionOf(hre).hasEthereumRpc()) return;
  throw pluginError(
    `Ignition needs an Ethereum URL, and ${hre.network.name} has none. Nothing was sent. ` +
      "Give the network a url, or deploy with hre.viem or `npx hardhat theseus deploy`.",
  );
}

function folderOf({ config }: HardhatRuntimeEnvironment, deploymentId: string): string {
  return path.join((config.paths as unknown as { ignition: string }).ignition, "deployments", deploymentId);
}

/** Another chain's journal is refused under `--reset` too, which would delete it. */
async function deployReal(
  hre: HardhatRuntimeEnvironment,
  args: DeployArguments,
  deploy: (args: DeployArguments) => Promise<unknown>,
): Promise<unknown> {
  const folder = folderOf(hre, args.deploymentId ?? DEFAULT_ID);
  const remedy = "Pass a new --deployment-id, or if that chain is gone, move the folder away.";
  await assertOfThisChain(hre, folder, await readReceipts(path.join(folder, "journal.jsonl")), remedy);
  return deploy(args);
}

async function readReceipts(journal: string): Promise<RecordedReceipt[]> {
  const lines = existsSync(journal) ? (await readFile(journal, "utf8")).split("\n") : [];
  return lines.filter((line) => line.includes('"type":"TRANSACTION_CONFIRM"')).map((line) => JSON.parse(line).receipt);
}

/**
 * Ignition names a journal by chain id, which simulated chains share with the real one. So theirs get a prefix, and a
 * real deployment's journal is never read, written or removed.
 */
async function deploySimulated(
  hre: HardhatRuntimeEnvironment,
  args: DeployArguments,
  deploy: (args: DeployArguments) => Promise<unknown>,
): Promise<unknown> {
  const isThrowaway = hre.network.name === EMBEDDED_NETWORK && args.writeLocalhostDeployment !== true;
  const deploymentId = `simulated-${isThrowaway ? randomUUID() : (args.deploymentId ?? DEFAULT_ID)}`;
  // Ignition refuses such an id, but only after this would have used it as a path.
  if (!/^[\w-]+$/.test(deploymentId)) return deploy(args);
  const journal = folderOf(hre, deploymentId);
  const run = (): Promise<unknown> => deploy({ ...args, deploymentId });
  return isThrowaway ? withoutKeeping(journal, run) : keepingWhileOnChain(hre, journal, run);
}

async function withoutKeeping(journal: string, run: () => Promise<unknown>): Promise<unknown> {
  try {
    return await run();
  } finally {
    await rm(journal, { recursive: true, force: true });
  }
}

/** A journal lasts while its node has the block that it ended in: until a restart, a reset or a revert to a snapshot. */
async function keepingWhileOnChain(
  { network: { provider } }: HardhatRuntimeEnvironment,
  journal: string,
  run: () => Promise<unknown>,
): Promise<unknown> {
  const file = path.join(journal, LAST_BLOCK_FILE);
  const blockHash = await readLastBlock(file);
  const isCurrent = blockHash !== undefined && (await provider.send("eth_getBlockByHash", [blockHash, false])) !== null;
  if (!isCurrent) await rm(journal, { recursive: true, force: true });
  try {
    return await run();
  } finally {
    if (existsSync(journal)) {
      const { hash } = await provider.send("eth_getBlockByNumber", ["latest", false]);
      await writeFile(file, JSON.stringify({ format: LAST_BLOCK_FORMAT, blockHash: hash }));
    }
  }
}

async function readLastBlock(file: string): Promise<string | undefined> {
  try {
    const { format, blockHash } = JSON.parse(await readFile(file, "utf8"));
    return format === LAST_BLOCK_FORMAT ? blockHash : undefined;
  } catch {
    // Absent or damaged: the journal is only a simulation's, so it starts again.
    return undefined;
  }
}

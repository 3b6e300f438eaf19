import { existsSync } from "node:fs";
import { readdir, rename } from "node:fs/promises";
import path from "node:path";
import type { HardhatRuntimeEnvironment } from "hardhat/types";

import { isTheseusNetwork } from "../networks";
import { QuickArtifacts } from "./quick-artifacts";

const POLKAVM_SUFFIX = "-pvm";
const SHELVED_SUFFIX = ".inactive";

/** Gives a Theseus network artifacts and a cache of its own, so that EVM builds and ours never overwrite each other. */
export function usePolkaVmPaths(hre: HardhatRuntimeEnvironment): void {
  const { paths } = hre.config;
  paths.artifacts = path.resolve(paths.artifacts) + POLKAVM_SUFFIX;
  paths.cache = path.join(paths.cache, "pvm");
  Object.assign(hre, { artifacts: new QuickArtifacts(paths.artifacts) });
}

/** The artifacts folder of the target that is not selected. */
export function otherArtifactsPath({ config, network }: HardhatRuntimeEnvironment): string {
  const selected = path.resolve(config.paths.artifacts);
  return isTheseusNetwork(network.config) ? selected.slice(0, -POLKAVM_SUFFIX.length) : selected + POLKAVM_SUFFIX;
}

/**
 * hardhat-viem declares global types beside the artifacts. Two sets would conflict, and a stale one would shadow a
 * fresh one, so only the target being compiled keeps its declarations where TypeScript sees them. Returns whether
 * this is a return from the other target.
 */
export async function selectGeneratedTypes(hre: HardhatRuntimeEnvironment): Promise<boolean> {
  const restored = await renameAll(hre.config.paths.artifacts, `.d.ts${SHELVED_SUFFIX}`, ".d.ts");
  await renameAll(otherArtifactsPath(hre), ".d.ts", `.d.ts${SHELVED_SUFFIX}`);
  return restored > 0;
}

/** TypeChain's factories hold bytecode, in one folder for both targets, and it renews only what was compiled. */
export async function renewTypeChain({ config, run, tasks }: HardhatRuntimeEnvironment): Promise<void> {
  const { typechain } = config as { typechain?: { dontOverrideCompile?: boolean } };
  if ("typechain" in tasks && !typechain?.dontOverrideCompile) await run("typechain");
}

async function renameAll(directory: string, from: string, to: string): Promise<number> {
  if (!existsSync(directory)) return 0;
  const names = (await readdir(directory, { recursive: true })).filter((name) => name.endsWith(from));
  await Promise.all(
    names.map((name) =>
      rename(path.join(directory, name), path.join(directory, name.slice(0, -from.length) + to)).catch((error) => {
        // Another compile of this project got there first.
        if (error.code !== "ENOENT") throw error;
      }),
    ),
  );
  return names.length;
}

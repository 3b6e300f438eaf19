import { rm } from "node:fs/promises";
import {
  TASK_CLEAN,
  TASK_COMPILE_SOLIDITY,
  TASK_COMPILE_SOLIDITY_COMPILE,
  TASK_COMPILE_SOLIDITY_FILTER_COMPILATION_JOBS,
  TASK_COMPILE_SOLIDITY_GET_ARTIFACT_FROM_COMPILATION_OUTPUT,
  TASK_COMPILE_SOLIDITY_GET_SOLC_BUILD,
  TASK_COMPILE_SOLIDITY_LOG_COMPILATION_RESULT,
} from "hardhat/builtin-tasks/task-names";
import { extendConfig, extendEnvironment, subtask, task } from "hardhat/config";
import type { Artifact, CompilationJob, HardhatRuntimeEnvironment, SolcBuild } from "hardhat/types";

import { isTheseusNetwork } from "../networks";
import { asPluginError } from "../plugin-error";
import { toPolkaVmArtifact } from "./artifact";
import { checkResolcConfig } from "./config";
import { otherArtifactsPath, renewTypeChain, selectGeneratedTypes, usePolkaVmPaths } from "./paths";
import type { PolkaVmCompilation } from "./polkavm";

export type { PolkaVmArtifact } from "./artifact";
export type { ResolcUserConfig } from "./config";

extendConfig(checkResolcConfig);
extendEnvironment((hre) => {
  if (isTheseusNetwork(hre.network.config)) usePolkaVmPaths(hre);
});

/** Set while `compile:solidity` runs for a Theseus network. */
let compilation: PolkaVmCompilation | undefined;

async function startCompilation(
  hre: HardhatRuntimeEnvironment,
  { force = false, concurrency }: { force?: boolean; concurrency?: number },
): Promise<PolkaVmCompilation> {
  const { PolkaVmCompilation } = require("./polkavm") as typeof import("./polkavm");
  // Hardhat's default leaves one core idle, which on two cores is half the machine.
  const hardhatDefault = hre.tasks[TASK_COMPILE_SOLIDITY].paramDefinitions.concurrency.defaultValue;
  const chosen = concurrency !== hardhatDefault || process.argv.includes("--concurrency");
  return PolkaVmCompilation.start(hre, { force, workers: chosen ? concurrency : undefined });
}

subtask(TASK_COMPILE_SOLIDITY, async (args: { force: boolean; quiet: boolean; concurrency: number }, hre, runSuper) => {
  try {
    if (!isTheseusNetwork(hre.network.config)) {
      (require("./evm-target") as typeof import("./evm-target")).assertEvmIsMeant(hre);
      return await runSuper(args);
    }
    compilation = await startCompilation(hre, args);
    // One of Hardhat's jobs at a time, since each is spread over all the workers.
    await runSuper({ ...args, concurrency: 1 });
    const summary = compilation.summary();
    // A task that compiles quietly may go on to print JSON.
    if (summary !== undefined) console[args.quiet ? "error" : "log"](summary);
  } catch (error) {
    throw asPluginError(error);
  } finally {
    compilation = undefined;
  }
});

subtask(TASK_COMPILE_SOLIDITY, async (args, hre, runSuper) => {
  const hasSwitchedBack = await selectGeneratedTypes(hre);
  await runSuper(args);
  if (hasSwitchedBack) await renewTypeChain(hre);
});

// A native resolc builds a child together with all its parents, so it has to see every file. The cache skips the rest.
subtask(
  TASK_COMPILE_SOLIDITY_FILTER_COMPILATION_JOBS,
  async (args: { compilationJobs: CompilationJob[] }, _, runSuper) => {
    const stale: CompilationJob[] = await runSuper(args);
    return stale.length > 0 && compilation?.resolc.kind === "native" ? args.compilationJobs : stale;
  },
);

subtask(TASK_COMPILE_SOLIDITY_COMPILE).setAction(async (args, hre, runSuper) => {
  if (!isTheseusNetwork(hre.network.config)) return runSuper(args);
  return (compilation ?? (await startCompilation(hre, {}))).compile(args.input, args.compilationJob);
});

subtask(TASK_COMPILE_SOLIDITY_GET_ARTIFACT_FROM_COMPILATION_OUTPUT).setAction(async (args, hre, runSuper) => {
  const artifact: Artifact = await runSuper(args);
  return isTheseusNetwork(hre.network.config) ? toPolkaVmArtifact(artifact, args.contractOutput) : artifact;
});

// The summary above takes this line's place. It is printed there because Parity's plugin replaces this subtask outright.
subtask(TASK_COMPILE_SOLIDITY_LOG_COMPILATION_RESULT).setAction(async (args, _, runSuper) => {
  if (compilation === undefined) await runSuper(args);
});

// Saves a download, for either target.
subtask(TASK_COMPILE_SOLIDITY_GET_SOLC_BUILD).setAction(async (args, hre, runSuper): Promise<SolcBuild> => {
  // A native resolc, whether ours or that of Parity's plugin, cannot run soljson.
  if (args.needsNative || "polkadot" in hre.network) return runSuper(args);
  const { localSolcBuild } = require("./compilers") as typeof import("./compilers");
  return (await localSolcBuild(hre, args.solcVersion)) ?? runSuper(args);
});

task(TASK_CLEAN, async (args: { global: boolean }, hre, runSuper) => {
  await runSuper(args);
  if (!args.global) await rm(otherArtifactsPath(hre), { recursive: true, force: true });
});

import { TASK_NODE } from "hardhat/builtin-tasks/task-names";
import { extendConfig, extendEnvironment, scope, subtask, task } from "hardhat/config";
import { HARDHAT_NETWORK_NAME, lazyObject } from "hardhat/plugins";
import type { HardhatRuntimeEnvironment } from "hardhat/types";

import type { DeployArguments, IgnitionHelper } from "./ignition";
import { EMBEDDED_NETWORK, isTheseusNetwork } from "./networks";
import type { NodeArguments } from "./node-arguments";

// Ignition and hardhat-deploy know a throwaway chain by the name "hardhat" or the id 31337, and ours has neither.

const loadIgnition = (): typeof import("./ignition") => require("./ignition");

/** Call it after the Theseus networks' config is registered. */
export function adaptOtherPlugins(): void {
  extendConfig(({ networks }) => {
    // hardhat-deploy's keys: a record of contracts that vanish with the process would mislead the next run.
    const embedded = networks[EMBEDDED_NETWORK] as { live?: boolean; saveDeployments?: boolean };
    embedded.live ??= false;
    embedded.saveDeployments ??= false;
    // Every plugin has been imported by now, so this one runs after theirs, whatever the order of imports.
    extendEnvironment((hre) => {
      if ("deployments" in hre) reclaimNodeTask();
      if ("deploy:runDeploy" in hre.tasks && isTheseusNetwork(hre.network.config)) guardDeployTask();
      if ("ignition" in hre.scopes && isTheseusNetwork(hre.network.config)) adaptIgnition(hre);
    });
  });
}

/** hardhat-deploy's `node` refuses every network but Hardhat's. */
function reclaimNodeTask(): void {
  task(TASK_NODE).setAction((args: NodeArguments, hre, runSuper) =>
    hre.hardhatArguments.network === HARDHAT_NETWORK_NAME
      ? runSuper(args)
      : (require("./serve-node") as typeof import("./serve-node")).serveNode(args, hre),
  );
}

function guardDeployTask(): void {
  subtask("deploy:runDeploy").setAction(async (args: { reset: boolean }, hre, runSuper) => {
    const { assertDeploymentsOfThisChain } = require("./foreign-records") as typeof import("./foreign-records");
    if (!args.reset) await assertDeploymentsOfThisChain(hre);
    return runSuper(args);
  });
}

function adaptIgnition(hre: HardhatRuntimeEnvironment): void {
  scope("ignition")
    .task("deploy")
    .setAction((args: DeployArguments, hre, runSuper) => loadIgnition().runDeployTask(hre, args, runSuper));
  const extended = hre as unknown as { ignition: IgnitionHelper };
  const stock = extended.ignition;
  extended.ignition = lazyObject(() => loadIgnition().wrapHelper(hre, stock));
}

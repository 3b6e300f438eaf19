import { TASK_TEST, TASK_TEST_RUN_MOCHA_TESTS } from "hardhat/builtin-tasks/task-names";
import { extendEnvironment, subtask, task } from "hardhat/config";

import { mayAskModels, withModeFlag } from "../../testing/models/mode";
import { LIVE_TEST_TIMEOUT } from "../environment";
import { asPluginError } from "../plugin-error";
import { inheritAssumptions } from "./inherited-assumptions";

export interface TestArguments {
  noCompile: boolean;
  assumptions?: string;
  costReport: boolean;
}

extendEnvironment(inheritAssumptions);

task(TASK_TEST)
  .addOptionalParam(
    "assumptions",
    "Readings of Theseus's unknowns to test under, as name=value[,name=value]; or all, to find which tests depend on one",
  )
  .addFlag("costReport", "Print each consumer's worst callback against its limits")
  .setAction(async (args: TestArguments, hre, runSuper) => {
    hre.config.theseus.costReport ||= args.costReport;
    if (args.assumptions === undefined) return runSuper();
    const { testUnderAssumptions } = require("./assumptions") as typeof import("./assumptions");
    return testUnderAssumptions(hre, args.assumptions, args, runSuper);
  });

task(TASK_TEST)
  .addOptionalParam("models", "How hre.theseus.model() answers: replay, the default; record; or live")
  .setAction(({ models }: { models?: string }, hre, runSuper) =>
    withModeFlag(models, async () => {
      if (mayAskModels()) hre.config.mocha.timeout = hre.userConfig.mocha?.timeout ?? LIVE_TEST_TIMEOUT;
      return runSuper();
    }).catch((error: unknown) => Promise.reject(asPluginError(error))),
  );

subtask(TASK_TEST_RUN_MOCHA_TESTS).setAction(async ({ parallel }: { parallel: boolean }, hre, runSuper) => {
  if (!hre.config.theseus.costReport) return runSuper();
  const { reportCosts } = require("./costs") as typeof import("./costs");
  return reportCosts(hre, parallel || hre.config.mocha.parallel === true, runSuper);
});

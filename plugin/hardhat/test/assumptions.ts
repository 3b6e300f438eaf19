import { availableParallelism } from "node:os";
import { TASK_COMPILE } from "hardhat/builtin-tasks/task-names";
import type { HardhatRuntimeEnvironment } from "hardhat/types";

import { DEFAULT_ASSUMPTIONS } from "../../protocol/assumptions";
import * as report from "../../testing/dependence-report";
import { otherReadings, parseSelection, type Selection } from "../../testing/readings";
import { EMBEDDED_NETWORK } from "../networks";
import { asPluginError, pluginError } from "../plugin-error";
import type { TestArguments } from ".";
import { configureAssumptions } from "./inherited-assumptions";
import { runIsolated } from "./isolated-run";

/** Returns the number of failures, as the test task does. */
export async function testUnderAssumptions(
  hre: HardhatRuntimeEnvironment,
  text: string,
  args: TestArguments,
  runTests: () => Promise<number>,
): Promise<number> {
  const selection = readSelection(hre, text);
  if (selection.swept.length > 0) {
    const failures = await sweep(hre, selection, args);
    process.exitCode = failures === 0 ? 0 : 1;
    return failures;
  }
  configureAssumptions(hre, selection.fixed);
  // Another plugin's test task may have started the chain already.
  await hre.theseus.assume(selection.fixed);
  return runTests();
}

function readSelection({ network }: HardhatRuntimeEnvironment, text: string): Selection {
  if (network.name !== EMBEDDED_NETWORK) {
    const message = `--assumptions sets up the embedded chain, and cannot apply to ${network.name}. Use --network ${EMBEDDED_NETWORK}.`;
    throw pluginError(message);
  }
  try {
    return parseSelection(text);
  } catch (error) {
    throw asPluginError(error);
  }
}

/**
 * A test that depends on a guess is a finding and no failure: `AgentConsumer` refuses some senders on purpose. The
 * failures are those of the baseline, and the runs that stopped early.
 */
async function sweep(
  hre: HardhatRuntimeEnvironment,
  { fixed, swept }: Selection,
  args: TestArguments,
): Promise<number> {
  if (args.costReport) console.warn("There will be no cost report: it covers a single run.");
  if (!args.noCompile) await hre.run(TASK_COMPILE, { quiet: true });
  const readings = otherReadings(swept, {
    ...DEFAULT_ASSUMPTIONS,
    ...hre.config.theseus.embedded.assumptions,
    ...fixed,
  });
  console.log(`Running the tests under the baseline and ${readings.length} other readings.`);

  const baseline = await runIsolated(hre, { args, assumptions: fixed });
  if ("crash" in baseline) {
    console.log(["Baseline:", ...report.formatCrash(baseline.crash)].join("\n"));
    return 1;
  }
  console.log(report.formatBaseline(baseline.tests));
  if (baseline.tests.every(({ state }) => state === "skipped")) {
    console.log("No test ran, so there is nothing to compare.");
    return 0;
  }

  const trials: report.Trial[] = [];
  const queue = readings.entries();
  let finished = 0;
  const work = async (): Promise<void> => {
    for (const [at, reading] of queue) {
      const run = await runIsolated(hre, { args, assumptions: { ...fixed, [reading.name]: reading.value } });
      trials[at] = { reading, ...("crash" in run ? run : report.compareRuns(baseline.tests, run.tests)) };
      console.log(`[${++finished}/${readings.length}] ${report.summarize(trials[at])}`);
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));

  console.log(`\n${report.formatTrials(trials)}`);
  return report.inState(baseline.tests, "failed").length + trials.filter((trial) => "crash" in trial).length;
}

// The entry point of the process that `runIsolated` starts. Registering loads ts-node for a TypeScript config.
import "hardhat/register";
import hre from "hardhat";
import { TASK_TEST } from "hardhat/builtin-tasks/task-names";
import type { Runnable, Runner } from "mocha";

import type { TestOutcome } from "../../testing/dependence-report";
import { configureAssumptions } from "./inherited-assumptions";
import type { RunOrder } from "./isolated-run";

const STATES = { pass: "passed", fail: "failed", pending: "skipped" } as const;

let tests: TestOutcome[] | undefined;

/** A mocha reporter. Mocha's own JSON reporter would have to serialize whatever a failed assertion holds. */
class OutcomeCollector {
  constructor(runner: Runner) {
    const outcomes: TestOutcome[] = [];
    const occurrences = new Map<string, number>();
    for (const [event, state] of Object.entries(STATES)) {
      runner.on(event, (test: Runnable, error?: Error) => {
        const title = test.fullTitle();
        const key = `${test.file}:${title}`;
        occurrences.set(key, (occurrences.get(key) ?? 0) + 1);
        outcomes.push({ id: `${key}:${occurrences.get(key)}`, title, state, message: error && String(error.message) });
      });
    }
    runner.once("end", () => (tests = outcomes));
  }
}

async function main({ args, assumptions }: RunOrder): Promise<void> {
  configureAssumptions(hre, assumptions);
  hre.config.theseus.costReport = false;
  // Runs are compared test by test, so each must reach every test; and the cores are already shared between runs.
  const whole = { bail: false, parallel: false };
  Object.assign(hre.config.mocha, whole, { reporter: OutcomeCollector });
  await hre.run(TASK_TEST, { ...args, ...whole, noCompile: true, costReport: false, assumptions: undefined });
  process.send?.({ tests }, () => process.exit());
}

process.once("disconnect", () => process.exit(1));
// A listener would keep a process alive whose tests can no longer finish.
process.channel?.unref();

main(JSON.parse(process.argv[2])).catch((error) => {
  console.error(error);
  process.exit(1);
});

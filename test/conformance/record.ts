import { recordMachine } from "./machine/recording";
import { Oracle } from "./oracle";
import { type RecordedStep, writeRecording } from "./recording";
import { SUITES } from "./scenarios";
import { type Scenario, Session } from "./session";

async function recordSuite(oracle: Oracle, scenarios: Record<string, Scenario>): Promise<RecordedStep[]> {
  const steps: RecordedStep[] = [];
  const seen = new Set<string>();
  for (const [scenario, play] of Object.entries(scenarios)) {
    await Session.play(play, oracle, ({ reached = [], ...report }) => {
      const fresh = reached.filter((name) => !seen.has(name));
      fresh.forEach((name) => seen.add(name));
      steps.push({ scenario, ...report, ...(fresh.length > 0 && { reached: fresh }) });
    });
  }
  return steps;
}

async function record(): Promise<void> {
  recordMachine();
  const oracle = new Oracle();
  try {
    writeRecording("configuration", [await oracle.configuration()]);
    for (const [name, scenarios] of Object.entries(SUITES)) {
      const steps = await recordSuite(oracle, scenarios);
      writeRecording(name, steps);
      console.log(`${name}: ${steps.length} steps`);
    }
  } finally {
    oracle.close();
  }
}

if (require.main === module) void record();

import { type AssumptionName, ASSUMPTIONS } from "../../../protocol/assumptions";
import type { Operator } from "../operator";
import { CALLBACK_READERS } from "./callback-readers";
import { type ProbeSetup, runExperiment } from "./experiment";
import type { Finding, Readers } from "./findings";
import { MONEY_READERS } from "./money-readers";
import { REQUEST_READERS } from "./request-readers";
import { TOOL_READERS } from "./tool-readers";
import type { Cast } from "./trials";

const READERS: Required<Readers> = { ...CALLBACK_READERS, ...REQUEST_READERS, ...MONEY_READERS, ...TOOL_READERS };

export interface ProbeReport extends Cast {
  findings: (Finding & { name: AssumptionName })[];
}

/** Finds what a chain does for each assumption, through nothing but what a real node is known to offer. */
export async function probeChain(
  operator: Operator,
  setup: ProbeSetup & { embeddedRefTimeOfWork: bigint },
): Promise<ProbeReport> {
  const observations = await runExperiment(operator, setup);
  const evidence = { ...observations, operator, embeddedRefTimeOfWork: setup.embeddedRefTimeOfWork };
  const findings = [];
  for (const name of Object.keys(ASSUMPTIONS) as AssumptionName[])
    findings.push({ name, ...(await READERS[name](evidence)) });
  const { address, plain, poser } = observations;
  return { address, plain, poser, findings };
}

import type { AssumptionName } from "../../../protocol/assumptions";
import type { Operator } from "../operator";
import { GRACE_BLOCKS, type Observations, type Trial } from "./experiment";

/** What the chain was seen to do. With no `found`, the probe could not tell, and `evidence` says why. */
export interface Finding {
  found?: string | number | boolean;
  evidence: string;
}

export interface Evidence extends Observations {
  operator: Operator;
  /** What the contract's `measure` finds its work to take on the embedded chain. */
  embeddedRefTimeOfWork: bigint;
}

/** For some of the assumptions, how to read each from the evidence. */
export type Readers = { [Name in AssumptionName]?: (evidence: Evidence) => Finding | Promise<Finding> };

export const NO_CALLBACK: Finding = { evidence: "no callback came for an ordinary request" };

/** Whether its run ended long enough ago for a missing callback to mean something. */
export function hadTime({ end, watchedTo }: Trial): boolean {
  return end !== undefined && watchedTo >= end.blockNumber + GRACE_BLOCKS;
}

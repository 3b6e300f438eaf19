import type { ClientContext } from "../client/context";
import { TheseusError } from "../protocol/errors";
import type { Simulation } from "../protocol/simulation";

/** A chain under test. */
export interface Connection extends ClientContext {
  /** Present exactly when the chain is simulated. */
  simulation?: Simulation;
}

/** A helper that only a simulated chain can serve was used on a real one. */
export class SimulationOnlyError extends TheseusError {
  constructor(helper: string) {
    super(`${helper} needs a simulated chain, and this one is real. Skip the test unless hre.theseus.isSimulated.`);
  }
}

export function simulationFor({ simulation }: Connection, helper: string): Simulation {
  if (simulation === undefined) throw new SimulationOnlyError(helper);
  return simulation;
}

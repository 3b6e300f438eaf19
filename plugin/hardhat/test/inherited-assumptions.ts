import type { HardhatRuntimeEnvironment } from "hardhat/types";

import type { Assumptions } from "../../protocol/assumptions";

/** Carries `--assumptions` to the processes of `--parallel`, each of which loads the config afresh. */
const VARIABLE = "HARDHAT_THESEUS_ASSUMPTIONS";

/** Lays readings over the config's, for a chain started from now on in this process or in a child of it. */
export function configureAssumptions({ config }: HardhatRuntimeEnvironment, readings: Partial<Assumptions>): void {
  const { embedded } = config.theseus;
  embedded.assumptions = { ...embedded.assumptions, ...readings };
  process.env[VARIABLE] = JSON.stringify(readings);
}

export function inheritAssumptions(hre: HardhatRuntimeEnvironment): void {
  const inherited = process.env[VARIABLE];
  if (inherited !== undefined) configureAssumptions(hre, JSON.parse(inherited));
}

import { HardhatPluginError } from "hardhat/plugins";
import { z } from "zod";

import { assertAssumptions } from "../protocol/assumptions";

const schema = z.strictObject({
  embedded: z
    .strictObject({
      assumptions: z.record(z.unknown()).optional(),
      throwOnTransactionFailures: z.boolean().optional(),
    })
    .optional(),
  costReport: z.boolean().optional(),
});

export function validateTheseusConfig(block: unknown): void {
  const { success, data, error } = schema.safeParse(block);
  if (!success) {
    const problems = error.issues.map(({ path, message }) => `${["theseus", ...path].join(".")}: ${message}`);
    throw new HardhatPluginError("hardhat-theseus", `Invalid config. ${problems.join("; ")}`);
  }
  assertAssumptions(data.embedded?.assumptions ?? {});
}

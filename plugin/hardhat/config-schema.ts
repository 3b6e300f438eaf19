import type { HardhatUserConfig } from "hardhat/types";
import { z } from "zod";

import { isWebSocketUrl } from "../client/substrate/urls";
import { assertAssumptions } from "../protocol/assumptions";
import { CHAIN_ID } from "../protocol/chain";
import { formatIssue } from "../protocol/schema-issue";
import { modelOptionsSchema } from "../testing/models/options";
import { DEVNET_NETWORK, EMBEDDED_NETWORK, TESTNET_NETWORK } from "./networks";
import { asPluginError, pluginError } from "./plugin-error";

const schema = z.strictObject({
  embedded: z
    .strictObject({
      assumptions: z.record(z.unknown()).optional(),
      accounts: z.array(z.string().regex(/^\s*(0x)?[0-9a-f]{64}\s*$/i, "Expected a 32-byte hex key")).optional(),
      throwOnTransactionFailures: z.boolean().optional(),
    })
    .optional(),
  costReport: z.boolean().optional(),
  models: modelOptionsSchema.optional(),
  networks: z
    .record(
      z.strictObject({
        substrateUrl: z.string().refine(isWebSocketUrl, "Expected a ws:// or wss:// URL").optional(),
        accounts: z.array(z.string()).optional(),
      }),
    )
    .optional(),
});

export function validateTheseusConfig({ theseus, networks = {} }: HardhatUserConfig): void {
  const { success, data, error } = schema.safeParse(theseus);
  if (!success) refuse(error.issues.map((issue) => formatIssue(issue, "theseus")));
  try {
    assertAssumptions(data.embedded?.assumptions ?? {});
  } catch (error) {
    throw asPluginError(error);
  }

  for (const [name, { substrateUrl }] of Object.entries(data.networks ?? {})) {
    const { chainId = CHAIN_ID } = networks[name] ?? {};
    const path = `theseus.networks.${name}`;
    if (name === "hardhat" || name === EMBEDDED_NETWORK)
      refuse([`${path}: That network runs in process. Use another name`]);
    if (chainId !== CHAIN_ID) refuse([`${path}: That network's chainId is ${chainId}, and Theseus's is ${CHAIN_ID}`]);
    if (substrateUrl === undefined && name !== DEVNET_NETWORK && name !== TESTNET_NETWORK) {
      refuse([`${path}.substrateUrl: Required, except for ${DEVNET_NETWORK} and ${TESTNET_NETWORK}`]);
    }
  }
}

function refuse(problems: string[]): never {
  throw pluginError(`Invalid config. ${problems.join("; ")}`);
}

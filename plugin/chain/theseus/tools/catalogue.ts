import { ABI_TOOLS } from "./abi-tools";
import { AGENT_TOOLS } from "./agent-tools";
import { BRIDGE_TOOLS } from "./bridge-tools";
import type { Catalogue } from "./capabilities";
import { CAPABILITY_TOOLS } from "./capability-tools";
import { CONTRACT_TOOLS } from "./contract-tools";
import { CHAIN_TOOLS, TOKEN_TOOLS } from "./fund-tools";

/** Every native tool, one row each. The spec names most arguments and few results, so the other names are ours. */
export const CATALOGUE: Catalogue = {
  ...AGENT_TOOLS,
  ...TOKEN_TOOLS,
  ...CHAIN_TOOLS,
  ...ABI_TOOLS,
  ...CAPABILITY_TOOLS,
  ...CONTRACT_TOOLS,
  ...BRIDGE_TOOLS,
};

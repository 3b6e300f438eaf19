import type { Catalogue } from "./capabilities";
import { CAPABILITY_TOOLS } from "./capability-tools";
import { CHAIN_TOOLS, TOKEN_TOOLS } from "./fund-tools";

export const CATALOGUE: Catalogue = { ...TOKEN_TOOLS, ...CHAIN_TOOLS, ...CAPABILITY_TOOLS };

import type { Scenario } from "../session";
import { accounts } from "./accounts";
import { callTrees } from "./call-trees";
import { calls } from "./calls";
import { environment } from "./environment";
import { ethereum } from "./ethereum";
import { lifecycle } from "./lifecycle";
import { limits } from "./limits";
import { mutations } from "./mutations";
import { precompiles } from "./precompiles";
import { solidity } from "./solidity";
import { storage } from "./storage";
import { strayArguments } from "./stray-arguments";

/** Each suite has one recording. Every scenario starts from the same genesis. */
export const SUITES: Record<string, Record<string, Scenario>> = {
  environment,
  storage,
  calls,
  lifecycle,
  accounts,
  ethereum,
  limits,
  precompiles,
  solidity,
  "call-trees": { "seed 1": callTrees(1, 50), "seed 2": callTrees(2, 50) },
  "stray-arguments": { "seed 1": strayArguments(1, 160) },
  mutations,
};

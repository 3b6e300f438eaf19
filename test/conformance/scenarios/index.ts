import type { Scenario } from "../session";
import { accounts } from "./accounts";
import { callTreeSuite } from "./call-trees";
import { calls } from "./calls";
import { environment } from "./environment";
import { ethereum } from "./ethereum";
import { lifecycle } from "./lifecycle";
import { limits } from "./limits";
import { mutations } from "./mutations";
import { precompiles } from "./precompiles";
import { solidity } from "./solidity";
import { storage } from "./storage";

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
  "call-trees": callTreeSuite,
  mutations,
};

import { extendConfig } from "hardhat/config";
import "@nomicfoundation/hardhat-viem";

import { resolveTheseusConfig } from "./hardhat/config";

extendConfig(resolveTheseusConfig);

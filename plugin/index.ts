import { extendConfig } from "hardhat/config";
import "@nomicfoundation/hardhat-viem";

import "./hardhat/compile";
import { resolveTheseusConfig } from "./hardhat/config";

extendConfig(resolveTheseusConfig);
export type { PolkaVmArtifact, ResolcUserConfig } from "./hardhat/compile";

import "hardhat/types/config";
import "hardhat/types/runtime";

import type { TheseusHelpers } from "../testing/helpers";
import type { TheseusConfig, TheseusUserConfig } from "./config";

declare module "hardhat/types/config" {
  interface HardhatUserConfig {
    theseus?: TheseusUserConfig;
  }

  interface HardhatConfig {
    theseus: TheseusConfig;
  }
}

declare module "hardhat/types/runtime" {
  interface HardhatRuntimeEnvironment {
    theseus: TheseusHelpers;
  }
}

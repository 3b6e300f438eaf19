import type { HardhatConfig, HardhatUserConfig } from "hardhat/types";

import type { Libraries, OptimizerMode } from "../../compiler/standard-json";

/** How Solidity is compiled for Theseus networks. The block has the shape of @parity/hardhat-polkadot's. */
export interface ResolcUserConfig {
  /** The release of resolc that must run. Defaults to the installed `@parity/resolc`. */
  version?: string;
  /** `npm`, the default, runs the `@parity/resolc` package. `binary` runs a native resolc. */
  compilerSource?: "npm" | "binary";
  settings?: {
    optimizer?: {
      /** Defaults to true. */
      enabled?: boolean;
      /** LLVM's level, which defaults to `3`. `z` gives the smallest code. */
      parameters?: OptimizerMode;
      /** Retries at level `z` when a contract fails to build. Only resolc 0.3 has it. */
      fallbackOz?: boolean;
      /** Passed on, though no release of resolc reads it. */
      runs?: number;
    };
    /** The bytes of memory that each call of a contract gets. */
    memoryConfig?: { heapSize?: number; stackSize?: number };
    /** Addresses of public libraries: source name → library name → address. */
    libraries?: Libraries;
    /** Keeps debug information in the blob. */
    debugInformation?: boolean;
    /** A native solc, to run in place of the `solc` package or a download. */
    solcPath?: string;
    /** A native resolc, to run in place of a download. */
    resolcPath?: string;
  };
}

declare module "hardhat/types/config" {
  interface HardhatUserConfig {
    resolc?: ResolcUserConfig;
  }
}

/** The block is read from the user's config, because Parity's plugin writes its own defaults into the resolved one. */
export function checkResolcConfig(_config: HardhatConfig, userConfig: Readonly<HardhatUserConfig>): void {
  if (userConfig.resolc === undefined) return;
  const { validateResolcConfig } = require("./config-schema") as typeof import("./config-schema");
  validateResolcConfig(userConfig.resolc);
}

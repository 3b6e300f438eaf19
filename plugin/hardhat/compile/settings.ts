import type { HardhatRuntimeEnvironment, SolcConfig, SolcUserConfig, SolidityUserConfig } from "hardhat/types";

import type { Libraries, Settings } from "../../compiler/standard-json";
import { type Compiler, defaultEvmVersion } from "../../compiler/toolchain";
import type { ResolcUserConfig } from "./config";

/**
 * Rewrites each of the project's compiler configs for PolkaVM. Hardhat compares them with the last build's, so
 * whatever is put here both reaches the compiler's input and invalidates the artifacts when it changes.
 */
export function applyPolkaVmSettings({ config, userConfig }: HardhatRuntimeEnvironment, resolc: Compiler): void {
  const written = asWritten(userConfig.solidity);
  const apply = (compiler: SolcConfig, user: SolcUserConfig | undefined): void => {
    const settings = polkaVmSettings(compiler, user, userConfig.resolc?.settings);
    // Through JSON, as Hardhat stores it: a key that is undefined would never compare equal.
    Object.assign(compiler, JSON.parse(JSON.stringify({ settings, resolc: resolc.longVersion })));
  };
  config.solidity.compilers.forEach((compiler, index) => apply(compiler, written.compilers[index]));
  for (const [file, compiler] of Object.entries(config.solidity.overrides)) apply(compiler, written.overrides?.[file]);
}

function asWritten(solidity: SolidityUserConfig | undefined): Exclude<SolidityUserConfig, string | SolcUserConfig> {
  if (typeof solidity !== "object") return { compilers: [] };
  return "version" in solidity ? { compilers: [solidity] } : solidity;
}

function polkaVmSettings(
  { version, settings }: SolcConfig,
  user: SolcUserConfig | undefined,
  { optimizer = {}, memoryConfig, debugInformation, libraries }: ResolcUserConfig["settings"] = {},
): Settings {
  const enabled = optimizer.enabled ?? true;
  return {
    ...settings,
    // Hardhat has already filled in "paris" where the user said nothing.
    evmVersion: user?.settings?.evmVersion ?? defaultEvmVersion(version) ?? settings.evmVersion,
    optimizer: {
      enabled,
      mode: optimizer.parameters,
      runs: optimizer.runs ?? settings.optimizer?.runs,
      fallbackToOptimizingForSize: optimizer.fallbackOz,
    },
    polkavm: { memoryConfig, debugInformation },
    libraries: mergeLibraries(settings.libraries, libraries),
  };
}

export function mergeLibraries(first: Libraries = {}, second: Libraries = {}): Libraries {
  const files = Object.keys({ ...first, ...second });
  return Object.fromEntries(files.map((file) => [file, { ...first[file], ...second[file] }]));
}

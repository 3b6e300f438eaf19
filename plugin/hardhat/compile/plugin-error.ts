import { HardhatPluginError } from "hardhat/plugins";

import { TheseusError } from "../../protocol/errors";

/** Hardhat prints a plugin's error as a plain message, and any other as a crash with a stack trace. */
export function asPluginError(error: unknown): unknown {
  return error instanceof TheseusError ? new HardhatPluginError("hardhat-theseus", error.message, error) : error;
}

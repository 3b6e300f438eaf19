import { HardhatPluginError } from "hardhat/plugins";

import { TheseusError } from "../protocol/errors";

/** Hardhat prints a plugin's error as a plain message, and any other as a crash with a stack trace. */
export function pluginError(message: string, cause?: Error): HardhatPluginError {
  return new HardhatPluginError("hardhat-theseus", message, cause);
}

/** Leaves any error that is not the kit's as it is. */
export function asPluginError(error: unknown): unknown {
  return error instanceof TheseusError ? pluginError(error.message, error) : error;
}

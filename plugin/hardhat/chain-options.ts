import { derivePrivateKeys } from "hardhat/internal/core/providers/util";
import type { HardhatRuntimeEnvironment, HttpNetworkAccountsConfig, HttpNetworkConfig } from "hardhat/types";

import type { ChainOptions } from "../chain";
import { printable } from "../protocol/terminal-text";
import type { Address, Hex } from "../protocol/types";
import { loadCatalog } from "./catalog";
import { EMBEDDED_NETWORK, stdoutIsTaken } from "./networks";

/** The embedded chain as this project configures it, with what only a Hardhat project can give it. */
export function chainOptionsOf({ config, artifacts, network }: HardhatRuntimeEnvironment): ChainOptions {
  const { accounts } = config.networks[EMBEDDED_NETWORK] as HttpNetworkConfig;
  return {
    ...config.theseus.embedded,
    host: {
      accounts: addressesOf(accounts),
      onConsoleLog: (input) => printConsoleLog(input, stdoutIsTaken.has(network) ? console.error : console.log),
      getContracts: async () => (await loadCatalog(artifacts)).known,
    },
  };
}

function addressesOf(accounts: HttpNetworkAccountsConfig): Address[] {
  if (accounts === "remote") return [];
  const { privateKeyToAddress } = require("viem/accounts") as typeof import("viem/accounts");
  const keys = Array.isArray(accounts)
    ? accounts
    : derivePrivateKeys(
        accounts.mnemonic,
        accounts.path,
        accounts.initialIndex,
        accounts.count,
        accounts.passphrase,
      ).map((key) => `0x${key.toString("hex")}`);
  return keys.map((key) => privateKeyToAddress(key as Hex).toLowerCase() as Address);
}

function printConsoleLog(input: Uint8Array, print: (line: string) => void): void {
  const { ConsoleLogger } =
    require("hardhat/internal/hardhat-network/stack-traces/consoleLogger") as typeof import("hardhat/internal/hardhat-network/stack-traces/consoleLogger");
  let lines: string[];
  try {
    lines = ConsoleLogger.getDecodedLogs([Buffer.from(input)]);
  } catch {
    // On a real chain the address has no code, so nothing sent to it can fail the call.
    return;
  }
  for (const line of lines) print(printable(line, { multiline: true }));
}

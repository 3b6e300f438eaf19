import { vars } from "hardhat/config";
import { ProviderWrapper } from "hardhat/plugins";
import type { EIP1193Provider, HardhatRuntimeEnvironment, RequestArguments } from "hardhat/types";

import { DEV_SUBSTRATE_ACCOUNTS } from "../chain/dev-accounts";
import { InvalidKeyError, MissingKeyError } from "../client/substrate/errors";
import type { GetKey } from "../client/substrate/substrate";
import { endpointsOf, isLocal } from "./networks";

export const ETH_KEY_VARIABLE = "THESEUS_ETH_KEY";
export const SUBSTRATE_KEY_VARIABLE = "THESEUS_SUBSTRATE_KEY";

export const DEV_KEYS: GetKey[] = Object.keys(DEV_SUBSTRATE_ACCOUNTS).map((uri) => keyFrom(uri, uri));

/** The network's Substrate keys, the deployer's first. There may be none. */
export function substrateKeysOf(hre: HardhatRuntimeEnvironment): GetKey[] {
  const { name } = hre.network;
  const configured = hre.config.theseus.networks[name]?.accounts;
  if (configured !== undefined)
    return configured.map((uri, at) => keyFrom(uri, `theseus.networks.${name}.accounts[${at}]`));
  const variable = readVariable(SUBSTRATE_KEY_VARIABLE);
  if (variable !== undefined) return [keyFrom(variable, SUBSTRATE_KEY_VARIABLE)];
  return isLocal(endpointsOf(hre)) ? DEV_KEYS : [];
}

/** Gives an Ethereum URL its accounts, unless the network's config has. The key never enters the config. */
export function withEthereumKey(hre: HardhatRuntimeEnvironment, provider: EIP1193Provider): EIP1193Provider {
  if (hre.userConfig.networks?.[hre.network.name]?.accounts !== undefined) return provider;
  const variable = readVariable(ETH_KEY_VARIABLE);
  if (variable === undefined) return isLocal(endpointsOf(hre)) ? provider : new NoAccounts(provider, hre);
  const digits = /^(?:0x)?([0-9a-f]{64})$/i.exec(variable)?.[1];
  const { LocalAccountsProvider } =
    require("hardhat/internal/core/providers/accounts") as typeof import("hardhat/internal/core/providers/accounts");
  try {
    return new LocalAccountsProvider(provider, [`0x${digits ?? ""}`]);
  } catch {
    // The library's own message may quote the key.
    throw new InvalidKeyError(`${ETH_KEY_VARIABLE} is not a secp256k1 private key. Give 0x and 64 hex digits.`);
  }
}

export function missingKey({ network }: HardhatRuntimeEnvironment, variable: string): MissingKeyError {
  return new MissingKeyError(
    `There is no key to sign with on ${network.name}. Run \`npx hardhat vars set ${variable}\`, or set that environment variable.`,
  );
}

/** For the key that signs contract transactions on this network. */
export function missingWalletKey(hre: HardhatRuntimeEnvironment): MissingKeyError {
  return missingKey(hre, endpointsOf(hre).ethereumUrl === undefined ? SUBSTRATE_KEY_VARIABLE : ETH_KEY_VARIABLE);
}

/** A remote node may offer development accounts, whose keys everyone has. */
class NoAccounts extends ProviderWrapper {
  constructor(
    provider: EIP1193Provider,
    private readonly hre: HardhatRuntimeEnvironment,
  ) {
    super(provider);
  }

  async request(args: RequestArguments): Promise<unknown> {
    if (args.method === "eth_accounts" || args.method === "eth_requestAccounts") return [];
    if (args.method === "eth_sendTransaction") throw missingWalletKey(this.hre);
    return this._wrappedProvider.request(args);
  }
}

function keyFrom(secretUri: string, source: string): GetKey {
  return () => ({ secretUri, source });
}

/** The environment wins, as it does for Hardhat's own vars. A blank value, as CI gives for no secret, is none. */
export function readVariable(name: string): string | undefined {
  return process.env[name]?.trim() || (vars.has(name) && vars.get(name).trim()) || undefined;
}

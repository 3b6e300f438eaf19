import { type Abi, type Address, getContract, type GetContractReturnType } from "viem";
import type { Account, Chain, PublicClient, Transport, WalletClient } from "viem";

import { bridgeAbi, foreignAssetAbi, theTokenAbi } from "../protocol/abis";
import { BRIDGE_ADDRESS, FOREIGN_ASSET_ADDRESS, THE_TOKEN_ADDRESS } from "../protocol/addresses";

/** A viem client that signs as one account. */
export type Wallet = WalletClient<Transport, Chain, Account>;

/** A client, or a public and a wallet client, as viem's `getContract` takes them. */
export type HandleClient = Parameters<typeof getContract>[0]["client"];

type ReadWrite = { public: PublicClient; wallet: Wallet };
type Handle<abi extends Abi, client extends HandleClient> = GetContractReturnType<abi, client, Address>;

export type TheTokenHandle<client extends HandleClient = ReadWrite> = Handle<typeof theTokenAbi, client>;
export type ForeignAssetHandle<client extends HandleClient = ReadWrite> = Handle<typeof foreignAssetAbi, client>;
export type BridgeHandle<client extends HandleClient = ReadWrite> = Handle<typeof bridgeAbi, client>;

/**
 * The TheToken precompile as a viem contract. Only the chain's TheOFT contract may write.
 *
 * @example
 * const supply = await getTheToken(publicClient).read.totalSupply();
 */
export function getTheToken<const client extends HandleClient>(client: client): TheTokenHandle<client> {
  return getContract({ address: THE_TOKEN_ADDRESS as Address, abi: theTokenAbi, client });
}

/** The ForeignAsset precompile as a viem contract. Only the chain's ForeignAssetRouter contract may write. */
export function getForeignAsset<const client extends HandleClient>(client: client): ForeignAssetHandle<client> {
  return getContract({ address: FOREIGN_ASSET_ADDRESS as Address, abi: foreignAssetAbi, client });
}

/** The Bridge precompile as a viem contract. Only the chain's TheseusOApp contract may write. */
export function getBridge<const client extends HandleClient>(client: client): BridgeHandle<client> {
  return getContract({ address: BRIDGE_ADDRESS as Address, abi: bridgeAbi, client });
}

import { type Address, isAddress, type PublicClient, type TestClient } from "viem";

import { InvalidArgumentError } from "../client/errors";
import { assertOptions } from "../client/options";
import type { Wallet } from "../client/precompiles";
import { readAmount } from "../client/register-agent";
import { accountIdToAddress, parseAccountId } from "../protocol/account-id";
import { WEI_PER_PLANCK } from "../protocol/chain";
import { quote } from "../protocol/terminal-text";
import { type Connection, simulationFor } from "./connection";

/** An H160, a 32-byte account id or an SS58 address; or an agent, a contract or a wallet client. */
export type AccountLike = string | { address: string } | { account: { address: string } };

/** What the helpers need of `hre.viem`. */
export interface ViemClients {
  getPublicClient(): Promise<PublicClient>;
  getWalletClients(): Promise<Wallet[]>;
  getWalletClient(address: Address): Promise<Wallet>;
  getTestClient(): Promise<Pick<TestClient, "impersonateAccount" | "setBalance">>;
}

export interface ImpersonateOptions {
  /** Sets what the account can spend, since it pays its own fees: text such as `"5 THE"`, or planck. */
  balance?: string | bigint;
}

/** The account's H160, in lower case. */
export function addressOf(account: AccountLike): Address {
  const holder: { address?: unknown; account?: { address?: unknown } } = Object(account);
  const text = holder.address ?? holder.account?.address ?? account;
  if (typeof text !== "string") {
    throw new InvalidArgumentError(`Expected an address, an agent, a contract or a wallet, not ${quote(account)}.`);
  }
  return isAddress(text, { strict: false })
    ? (text.toLowerCase() as Address)
    : accountIdToAddress(parseAccountId(text));
}

export async function impersonate(
  connection: Connection,
  viem: ViemClients,
  account: AccountLike,
  options: ImpersonateOptions = {},
): Promise<Wallet> {
  assertOptions("impersonate", options, ["balance"]);
  const { balance } = options;
  simulationFor(connection, "impersonate");
  const address = addressOf(account);
  const client = await viem.getTestClient();
  if (balance !== undefined) await client.setBalance({ address, value: readAmount(balance) * WEI_PER_PLANCK });
  await client.impersonateAccount({ address });
  return viem.getWalletClient(address);
}

import { accountIdToSs58 } from "../../protocol/account-id";
import { formatThe } from "../../protocol/amounts";
import { WEI_PER_PLANCK } from "../../protocol/chain";
import type { AccountId, Address, Hex } from "../../protocol/types";
import { InvalidArgumentError } from "../errors";
import type { PalletCall } from "../live/pallet-calls";
import { isMapped } from "../provider/accounts";
import { MissingKeyError } from "../substrate/errors";
import type { At, Identity, Substrate } from "../substrate/types";
import { InsufficientFundsError } from "./errors";
import { getBalance } from "./ethereum";
import type { Journal } from "./journal";
import type { Operator } from "./operator";
import { resumeExtrinsic, sendExtrinsic } from "./send-extrinsic";
import { sendTransaction } from "./send-transaction";

/** A key that is not set. The text names its variable. */
export interface MissingKey {
  missing: string;
}

export interface SubstrateAccount extends Identity {
  /** Free planck. */
  balance: bigint;
  /** Whether value sent to `address` reaches this account. */
  isMapped: boolean;
}

export interface EthereumAccount {
  address: Address;
  /** The account that holds its funds, which is what a faucet or a Substrate wallet pays. */
  ss58: string;
  /** Spendable wei. */
  balance: bigint;
}

export interface Transfer {
  from: string;
  to: string;
  /** In planck. */
  amount: bigint;
  hash: Hex;
  blockNumber: number;
}

export function getSubstrateAccount({ client }: Operator): Promise<SubstrateAccount | MissingKey> {
  return unlessKeyless(async () => {
    const substrate = client.getSubstrate();
    const signer = await substrate.getSigner();
    return { ...signer, balance: await getFreeBalance(substrate, signer.id), isMapped: await isMapped(substrate) };
  });
}

export function getEthereumAccount(operator: Operator): Promise<EthereumAccount | MissingKey> {
  return unlessKeyless(async () => {
    const address = await operator.getSender();
    const ss58 = accountIdToSs58(await accountBehind(operator.client.getSubstrate(), address));
    return { address, ss58, balance: await getBalance(operator, address) };
  });
}

export async function getFreeBalance(substrate: Substrate, id: AccountId, at?: At): Promise<bigint> {
  return (await substrate.query("System", "Account", [id], at)).data.free;
}

/** The account that holds an address's funds. */
export function accountBehind(substrate: Substrate, address: Address): Promise<AccountId> {
  return substrate.callApi("ReviveApi", "account_id", [address]);
}

export function getExistentialDeposit(substrate: Substrate): Promise<bigint> {
  return substrate.getConstant("Balances", "ExistentialDeposit");
}

/** As `sendExtrinsic`, for a call that moves `amount` planck. It spares the fee of a call that could only fail. */
export async function sendPayment(
  operator: Operator,
  journal: Journal,
  step: string,
  call: PalletCall,
  amount: bigint,
): ReturnType<typeof sendExtrinsic> {
  const resumed = await resumeExtrinsic(operator, journal, step);
  if (resumed !== undefined) return resumed;
  await assertCanSpend(operator.client.getSubstrate(), amount);
  return sendExtrinsic(operator, journal, step, call);
}

export async function assertCanSpend(substrate: Substrate, amount: bigint): Promise<void> {
  const { id, ss58 } = await substrate.getSigner();
  const free = await getFreeBalance(substrate, id);
  if (free - (await getExistentialDeposit(substrate)) > amount) return;
  throw new InsufficientFundsError(
    `${ss58} holds ${formatThe(free)}, and needs ${formatThe(amount)} and a fee. Fund it first.`,
  );
}

function transferCall(to: AccountId, amount: bigint): PalletCall {
  return ["Balances", "transfer_keep_alive", { dest: to, value: amount }];
}

/** Pays a 32-byte account from the Substrate key. */
export async function fundAccount(operator: Operator, to: AccountId, amount: bigint): Promise<Transfer> {
  const { ss58: from } = await operator.client.getSubstrate().getSigner();
  const recipient = accountIdToSs58(to);
  const journal = await operator.openJournal(`fund ${recipient} with ${formatThe(amount)}`, ["fund", from, to, amount]);
  const { hash, blockNumber } = await sendPayment(operator, journal, "transfer", transferCall(to, amount), amount);
  return { from, to: recipient, amount, hash, blockNumber };
}

export async function fundEthereumKey(operator: Operator, amount: bigint): Promise<Transfer> {
  assertTwoKeys(operator);
  const address = await operator.getSender();
  const account = await accountBehind(operator.client.getSubstrate(), address);
  return { ...(await fundAccount(operator, account, amount)), to: address };
}

export async function fundSubstrateKey(operator: Operator, amount: bigint): Promise<Transfer> {
  assertTwoKeys(operator);
  const substrate = operator.client.getSubstrate();
  const [from, { id, ss58, address }] = [await operator.getSender(), await substrate.getSigner()];
  const journal = await operator.openJournal(`fund ${ss58} with ${formatThe(amount)}`, ["fund", from, id, amount]);
  // Value sent to the address of an unmapped account would land in another account.
  if (!(await isMapped(substrate))) {
    if ((await getFreeBalance(substrate, id)) === 0n) {
      throw new InsufficientFundsError(
        `An Ethereum key can pay ${ss58} only once it is mapped, and it has nothing to pay for that with. ` +
          "Send it its first THE from a Substrate account.",
      );
    }
    await sendExtrinsic(operator, journal, "map_account", ["Revive", "map_account", {}]);
  }
  const receipt = await sendTransaction(operator, journal, "transfer", { to: address, value: amount * WEI_PER_PLANCK });
  return { from, to: ss58, amount, hash: receipt.transactionHash, blockNumber: receipt.blockNumber };
}

function assertTwoKeys({ hasEthereumRpc }: Operator): void {
  if (hasEthereumRpc) return;
  throw new InvalidArgumentError(
    "This network has no Ethereum URL, so the Substrate key signs everything and there is no second account to fund.",
  );
}

export async function unlessKeyless<T>(read: () => Promise<T>): Promise<T | MissingKey> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof MissingKeyError) return { missing: error.message };
    throw error;
  }
}

import { hexToBytes, size, slice } from "viem";

import { ZERO_ADDRESS } from "../../protocol/addresses";
import { formatWei } from "../../protocol/amounts";
import { CHAIN_ID } from "../../protocol/chain";
import { INVALID_PARAMS } from "../../protocol/rpc-codes";
import type { AccountId, Address, Hex } from "../../protocol/types";
import { assertTheseusChain } from "../substrate/errors";
import { type DryRun, dryRun, type Execution, getWeiPerPlanck, toWeightLimit, withHeadroom } from "../substrate/revive";
import type { CallOptions, Substrate } from "../substrate/types";
import type { Accounts } from "./accounts";
import { ProviderRpcError, returnedBy } from "./errors";

/** A blob starts with `PVM\0`, a version byte, and its own length as a little-endian u64. */
const BLOB_MAGIC = "0x50564d00";
const BLOB_HEADER_BYTES = 13;

/** Gas and fees have no meaning for an extrinsic, and are not read. */
export interface TransactionRequest {
  from?: Address;
  to?: Address | null;
  value?: Hex;
  data?: Hex;
  input?: Hex;
  chainId?: Hex;
  nonce?: Hex | null;
}

export async function simulate(
  substrate: Substrate,
  transaction: TransactionRequest,
  options: CallOptions,
): Promise<DryRun> {
  const origin = await substrate.callApi("ReviveApi", "account_id", [transaction.from ?? ZERO_ADDRESS], options);
  return dryRun(substrate, await toExecution(substrate, origin, transaction), options);
}

/** Sends a transaction as one of pallet-revive's own calls, and gives the extrinsic's hash once it is finalized. */
export async function sendTransaction(
  accounts: Accounts,
  transaction: TransactionRequest,
  rehearsalOptions: CallOptions = {},
): Promise<Hex> {
  assertTheseusChain(transaction.chainId ?? CHAIN_ID);
  const signer = await accounts.get(transaction.from);
  const execution = await toExecution(signer, (await signer.getSigner()).id, transaction);
  if (transaction.nonce) await assertUnused(signer, BigInt(transaction.nonce));
  await accounts.map(signer);
  // Value sent to the address of an unmapped account would land in another account.
  const recipient = "to" in execution && execution.value > 0n ? await accounts.find(execution.to) : undefined;
  if (recipient !== undefined) await accounts.map(recipient);

  const rehearsal = await dryRun(signer, execution, rehearsalOptions);
  returnedBy(rehearsal);
  const terms = {
    value: execution.value,
    data: execution.data,
    weight_limit: toWeightLimit(rehearsal.required),
    storage_deposit_limit: withHeadroom(rehearsal.required.storageDeposit),
  };
  const { hash } = await ("to" in execution
    ? signer.send("Revive", "call", { ...terms, dest: execution.to })
    : signer.send("Revive", "instantiate_with_code", { ...terms, code: execution.code }));
  return hash;
}

/** The extrinsic takes the next nonce, whatever is given. But a send that is repeated by its nonce must not pay twice. */
async function assertUnused(signer: Substrate, nonce: bigint): Promise<void> {
  const next = (await signer.request("system_accountNextIndex", [(await signer.getSigner()).ss58])) as number;
  if (nonce >= next) return;
  throw new ProviderRpcError(
    INVALID_PARAMS,
    `Nonce too low: ${nonce} is used, and the next is ${next}. For a new transaction, leave the nonce out.`,
  );
}

async function toExecution(
  substrate: Substrate,
  origin: AccountId,
  transaction: TransactionRequest,
): Promise<Execution> {
  const { to, input, data = input ?? "0x" } = transaction;
  const wei = BigInt(transaction.value ?? 0);
  const weiPerPlanck = await getWeiPerPlanck(substrate);
  if (wei % weiPerPlanck !== 0n) {
    throw new ProviderRpcError(
      INVALID_PARAMS,
      `With no Ethereum URL a value must be whole planck, a multiple of ${weiPerPlanck} wei. ${formatWei(wei)} is not.`,
    );
  }
  const value = wei / weiPerPlanck;
  return to ? { origin, value, to, data } : { origin, value, ...splitDeployment(data) };
}

function splitDeployment(data: Hex): { code: Hex; data: Hex } {
  if (!data.startsWith(BLOB_MAGIC) || size(data) < BLOB_HEADER_BYTES) {
    throw new ProviderRpcError(
      INVALID_PARAMS,
      "The code to deploy is not PolkaVM code. Compile it for a Theseus network.",
    );
  }
  const header = hexToBytes(slice(data, 0, BLOB_HEADER_BYTES));
  const end = 2 + 2 * Number(new DataView(header.buffer).getBigUint64(BLOB_HEADER_BYTES - 8, true));
  return { code: data.slice(0, end) as Hex, data: `0x${data.slice(end)}` };
}

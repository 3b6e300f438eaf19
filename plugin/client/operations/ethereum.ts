import { numberToHex } from "viem";

import { isHex } from "../../protocol/hex";
import { describeRevert } from "../../protocol/revert";
import { printable } from "../../protocol/terminal-text";
import type { Address, Hex } from "../../protocol/types";
import { TransactionFailedError } from "./errors";
import type { Operator } from "./operator";

/** A call of a contract, or with no `to`, a deployment. The value is in wei. */
export interface Transaction {
  to?: Address;
  data?: Hex;
  value?: bigint;
}

export interface Log {
  address: Address;
  topics: [Hex, ...Hex[]] | [];
  data: Hex;
}

export function toRpcTransaction(
  { to, data = "0x", value = 0n }: Transaction,
  from?: Address,
): Record<string, Hex | undefined> {
  return { from, to, data, value: numberToHex(value) };
}

/** Runs a call and keeps nothing. @throws TransactionFailedError with the decoded reason. */
export async function callContract(operator: Operator, transaction: Transaction, from?: Address): Promise<Hex> {
  return (await rehearse(operator, "eth_call", [toRpcTransaction(transaction, from), "latest"])) as Hex;
}

/** As `callContract`. Estimating a deployment also uploads the code of the contracts that it creates. */
export async function estimateGas(operator: Operator, transaction: Transaction, from: Address): Promise<bigint> {
  return BigInt((await rehearse(operator, "eth_estimateGas", [toRpcTransaction(transaction, from)])) as Hex);
}

/** In wei. */
export async function getBalance({ ethereum }: Operator, address: Address): Promise<bigint> {
  return BigInt((await ethereum("eth_getBalance", [address, "latest"])) as Hex);
}

/** Whether the node answered with an error, as opposed to not answering. */
export function isRefusal(error: unknown): error is Error & { data?: unknown } {
  return error instanceof Error && typeof Reflect.get(error, "code") === "number" && error.name !== "HardhatError";
}

async function rehearse({ ethereum, client }: Operator, method: string, params: unknown[]): Promise<unknown> {
  try {
    return await ethereum(method, params);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const data: unknown = Object(error.data).data ?? error.data;
    const cause = isHex(data)
      ? `reverts: ${describeRevert(data, await client.getErrorAbi()).reason}`
      : `fails: ${printable(error.message.replace(/\.$/, ""))}`;
    throw new TransactionFailedError(`The call ${cause}. Nothing was sent.`, { cause: error });
  }
}

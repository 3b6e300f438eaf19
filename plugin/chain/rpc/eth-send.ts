import { parseTransaction, recoverTransactionAddress, type TransactionSerialized } from "viem";

import { ZERO_ADDRESS } from "../../protocol/addresses";
import { AUTOMATIC_GAS, CHAIN_ID } from "../../protocol/chain";
import { INVALID_REQUEST } from "../../protocol/rpc-codes";
import type { Address, Hex } from "../../protocol/types";
import { fromHex, keccak256, NO_BYTES, toHex } from "../bytes";
import type { EmbeddedChain } from "../chain";
import { DEV_ADDRESSES } from "../dev-accounts";
import type { EthCall } from "../revive/types";
import type { NewTransaction } from "../transactions";
import { RpcError } from "./errors";
import { executionError } from "./failures";
import { method, type Methods } from "./method";
import { hexData, type TransactionRequest, transactionRequest } from "./params";

const TRANSACTION_TYPES: Record<string, NewTransaction["type"] | undefined> = { legacy: 0, eip2930: 1, eip1559: 2 };

export function toEthTransaction(request: TransactionRequest): EthCall {
  return {
    from: request.from ?? ZERO_ADDRESS,
    to: request.to ?? undefined,
    value: request.value ?? 0n,
    data: request.input ?? request.data ?? NO_BYTES,
    gas: gasLimitOf(request.gas),
    gasPrice: request.maxFeePerGas ?? request.gasPrice ?? undefined,
  };
}

export const sendMethods: Methods = {
  eth_accounts: () => [...DEV_ADDRESSES],

  eth_sendTransaction: method([transactionRequest], (chain, request) => {
    const transaction = toEthTransaction(request);
    if (!DEV_ADDRESSES.includes(transaction.from) && !chain.impersonated.has(transaction.from)) {
      throw new RpcError(
        INVALID_REQUEST,
        `Account not found for address ${transaction.from}. Sign the transaction yourself, or impersonate the account.`,
      );
    }
    assertChainId(request.chainId ?? CHAIN_ID);
    return send(chain, { ...transaction, nonce: request.nonce ?? undefined, type: 2 });
  }),

  eth_sendRawTransaction: method([hexData], async (chain, raw) => send(chain, await decodeSigned(raw))),
};

async function send(chain: EmbeddedChain, sent: NewTransaction): Promise<Hex> {
  const { transaction, result } = await chain.send(sent);
  const hasFailed = result !== undefined && result.outcome.status !== "success";
  if (!hasFailed || chain.options.throwOnTransactionFailures === false) return transaction.hash;
  throw Object.assign(await executionError(chain, result), { transactionHash: transaction.hash });
}

function gasLimitOf(gas: bigint | null | undefined): bigint | undefined {
  return gas === BigInt(AUTOMATIC_GAS) ? undefined : (gas ?? undefined);
}

async function decodeSigned(raw: Hex): Promise<NewTransaction> {
  let parsed, from;
  try {
    parsed = parseTransaction(raw);
    from = await recoverTransactionAddress({ serializedTransaction: raw as TransactionSerialized });
  } catch {
    throw new RpcError(INVALID_REQUEST, "Invalid transaction: these bytes are not a signed Ethereum transaction.");
  }
  const type = TRANSACTION_TYPES[parsed.type ?? "legacy"];
  if (type === undefined) {
    throw new RpcError(INVALID_REQUEST, `Invalid transaction: Theseus takes no ${parsed.type} transactions.`);
  }
  assertChainId(parsed.chainId);
  const bytes = fromHex(raw);
  return {
    hash: toHex(keccak256(bytes)),
    type,
    from: from.toLowerCase() as Address,
    to: parsed.to?.toLowerCase() as Address | undefined,
    nonce: parsed.nonce ?? 0,
    value: parsed.value ?? 0n,
    data: fromHex(parsed.data ?? "0x"),
    gas: gasLimitOf(parsed.gas ?? 0n),
    gasPrice: parsed.maxFeePerGas ?? parsed.gasPrice ?? 0n,
    maxPriorityFeePerGas: parsed.maxPriorityFeePerGas,
    accessList: parsed.accessList,
    signature: { r: parsed.r as Hex, s: parsed.s as Hex, yParity: parsed.yParity ?? 0 },
    encodedLength: bytes.length,
  };
}

function assertChainId(chainId: number | undefined): void {
  if (chainId === CHAIN_ID) return;
  const found = chainId === undefined ? "no chain id" : `chain id ${chainId}`;
  throw new RpcError(INVALID_REQUEST, `Invalid transaction: it has ${found}. Sign it for chain id ${CHAIN_ID}.`);
}

import { concatBytes } from "@noble/hashes/utils";
import { toRlp } from "viem";

import type { Address } from "../../protocol/types";
import { fromHex, keccak256, toHex } from "../bytes";
import type { State, Table } from "../ledger/state";
import type { Actor } from "./accounts";
import type { Code } from "./code";
import { CODE_HASH_LOCKUP_PERCENT, DEPOSIT_PER_BYTE, DEPOSIT_PER_CHILD_TRIE_ITEM, DEPOSIT_PER_ITEM } from "./config";
import { divideUp, FIXED_ONE, fixedTimes, min } from "./fees";
import type { SlotId } from "./storage-key";

/** The encoded size of the pallet's record of a contract. */
const CONTRACT_INFO_BYTES = 125;

/** How much of one kind of storage a contract has, and the deposit that was paid for it. */
interface Usage {
  readonly count: number;
  readonly deposit: bigint;
}

export interface Contract {
  readonly code: Code;
  /** Its own table, so that a contract made again at the same address starts empty. */
  readonly storage: Table<SlotId, Uint8Array>;
  readonly immutablesLength: number;
  readonly bytes: Usage;
  readonly items: Usage;
}

/** The net effect of a frame's writes. */
export interface StorageChange {
  bytes: number;
  items: number;
}

const UNUSED: Usage = { count: 0, deposit: 0n };

export function newContract(state: State, code: Code): Contract {
  return { code, storage: state.table(), immutablesLength: 0, bytes: UNUSED, items: UNUSED };
}

/** What an instance holds for merely existing. */
export function baseDeposit({ immutablesLength, code }: Contract): bigint {
  return (
    BigInt(CONTRACT_INFO_BYTES + immutablesLength) * DEPOSIT_PER_BYTE +
    (immutablesLength === 0 ? 1n : 2n) * DEPOSIT_PER_ITEM +
    divideUp(code.deposit * CODE_HASH_LOCKUP_PERCENT, 100n)
  );
}

export function storageDeposit({ bytes, items }: Contract): bigint {
  return bytes.deposit + items.deposit;
}

/** The deposit for what `change` adds, with no refund for what it removes. */
export function depositForGrowth({ bytes, items }: StorageChange): bigint {
  return BigInt(Math.max(bytes, 0)) * DEPOSIT_PER_BYTE + BigInt(Math.max(items, 0)) * DEPOSIT_PER_CHILD_TRIE_ITEM;
}

export function withChange(contract: Contract, change: StorageChange): Contract {
  if (change.bytes === 0 && change.items === 0) return contract;
  const bytes = changeUsage(contract.bytes, change.bytes, DEPOSIT_PER_BYTE);
  return { ...contract, bytes, items: changeUsage(contract.items, change.items, DEPOSIT_PER_CHILD_TRIE_ITEM) };
}

/** Growth is charged at the price. A refund is a share of what was paid, rounded down. */
function changeUsage({ count, deposit }: Usage, difference: number, price: bigint): Usage {
  if (difference >= 0) return { count: count + difference, deposit: deposit + BigInt(difference) * price };
  const share = count === 0 ? 0n : min((BigInt(-difference) * FIXED_ONE) / BigInt(count), FIXED_ONE);
  return { count: Math.max(count + difference, 0), deposit: deposit - fixedTimes(share, deposit) };
}

export function create1Address(deployer: Actor, nonce: number): Address {
  const digits = nonce === 0 ? "" : nonce.toString(16);
  const nonceBytes = fromHex(`0x${digits.length % 2 === 0 ? "" : "0"}${digits}`);
  return hashToAddress(toRlp([deployer.addressBytes, nonceBytes], "bytes"));
}

/** Unlike Solidity's usual prediction, it hashes the whole blob: `type(C).creationCode` is only the blob's hash. */
export function create2Address(deployer: Actor, code: Code, input: Uint8Array, salt: Uint8Array): Address {
  const initHash = input.length === 0 ? fromHex(code.hash) : keccak256(concatBytes(code.blob, input));
  return hashToAddress(concatBytes(Uint8Array.of(0xff), deployer.addressBytes, salt, initHash));
}

function hashToAddress(preimage: Uint8Array): Address {
  return toHex(keccak256(preimage).subarray(12));
}

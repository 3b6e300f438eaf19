import { blake2b } from "@noble/hashes/blake2";
import { keccak_256 } from "@noble/hashes/sha3";
import { concatBytes, utf8ToBytes } from "@noble/hashes/utils";
import { base58 } from "@scure/base";

import { SS58_PREFIX } from "./chain";
import { TheseusError } from "./errors";
import { encodeHex, isHex, startsWithBytes, toBytes } from "./hex";
import { quote } from "./terminal-text";
import type { AccountId, Address } from "./types";

const ACCOUNT_BYTES = 32;
const ADDRESS_BYTES = 20;
const FALLBACK_SUFFIX = new Uint8Array(ACCOUNT_BYTES - ADDRESS_BYTES).fill(0xee);

const SS58_CHECKSUM_TAG = utf8ToBytes("SS58PRE");
const SS58_CHECKSUM_BYTES = 2;
const SS58_SHAPE = /^[1-9A-HJ-NP-Za-km-z]{46,50}$/;
const FIRST_TWO_BYTE_PREFIX = 64;

/** Text that should name a 32-byte account does not. */
export class InvalidAccountIdError extends TheseusError {}

/** Whether the account is an Ethereum address padded with twelve `0xEE` bytes. */
export function isEthDerived(id: AccountId): boolean {
  return hasFallbackSuffix(accountBytes(id));
}

/** The H160 by which contracts know an account, in lower case. */
export function accountIdToAddress(id: AccountId): Address {
  const bytes = accountBytes(id);
  return encodeHex(
    hasFallbackSuffix(bytes) ? bytes.subarray(0, ADDRESS_BYTES) : keccak_256(bytes).slice(-ADDRESS_BYTES),
  );
}

/** The account that holds an address's funds when no native account is mapped to that address. */
export function addressToAccountId(address: Address): AccountId {
  return encodeHex(concatBytes(toBytes(address, "address", ADDRESS_BYTES), FALLBACK_SUFFIX));
}

/** The account as Theseus's explorer and wallets show it. */
export function accountIdToSs58(id: AccountId): string {
  const body = concatBytes(Uint8Array.of(SS58_PREFIX), accountBytes(id));
  return base58.encode(concatBytes(body, ss58Checksum(body)));
}

/** Reads an SS58 address. Any network's prefix is accepted, since the same key is the same account everywhere. */
export function ss58ToAccountId(ss58: string): AccountId {
  const bytes = SS58_SHAPE.test(ss58) ? base58.decode(ss58) : new Uint8Array();
  const prefixBytes = bytes[0] < FIRST_TWO_BYTE_PREFIX ? 1 : 2;
  if (bytes.length !== prefixBytes + ACCOUNT_BYTES + SS58_CHECKSUM_BYTES) throw notAnAccount(ss58);
  const body = bytes.subarray(0, -SS58_CHECKSUM_BYTES);
  if (!startsWithBytes(bytes.subarray(body.length), ss58Checksum(body))) {
    throw new InvalidAccountIdError(`The SS58 address ${quote(ss58)} fails its checksum. Copy it again.`);
  }
  return encodeHex(body.subarray(prefixBytes));
}

/** Reads an account given as 32 bytes of hex or as an SS58 address, and returns it as lower-case hex. */
export function parseAccountId(text: string): AccountId {
  const trimmed = String(text).trim();
  if (!/^0x/i.test(trimmed)) return ss58ToAccountId(trimmed);
  const hex = trimmed.toLowerCase();
  if (isHex(hex) && hex.length === 2 + 2 * ACCOUNT_BYTES) return hex;
  if (isHex(hex) && hex.length === 2 + 2 * ADDRESS_BYTES) {
    throw new InvalidAccountIdError(
      `${trimmed} is a 20-byte Ethereum address, from which a 32-byte account id cannot be recovered. ` +
        "Give the account's SS58 address or its 32-byte hex id.",
    );
  }
  throw notAnAccount(trimmed);
}

/** Text that could be a key, a secret phrase or a secret URI, given in the wrong place, is not repeated. */
function notAnAccount(text: string): InvalidAccountIdError {
  const subject = /[\s/]|^.{60}/.test(text) ? `The text given (${text.length} characters)` : quote(text);
  return new InvalidAccountIdError(
    `${subject} is not an account. Give an SS58 address (48 characters, starting with 5) or 0x and 64 hex digits.`,
  );
}

function accountBytes(id: AccountId): Uint8Array {
  return toBytes(id, "account id", ACCOUNT_BYTES);
}

function hasFallbackSuffix(account: Uint8Array): boolean {
  return startsWithBytes(account.subarray(ADDRESS_BYTES), FALLBACK_SUFFIX);
}

function ss58Checksum(body: Uint8Array): Uint8Array {
  return blake2b(concatBytes(SS58_CHECKSUM_TAG, body)).subarray(0, SS58_CHECKSUM_BYTES);
}

import { sr25519CreateDerive } from "@polkadot-labs/hdkd";
import { DEV_MINI_SECRET, mnemonicToMiniSecret, validateMnemonic } from "@polkadot-labs/hdkd-helpers";

import { accountIdToAddress, accountIdToSs58 } from "../../protocol/account-id";
import { encodeHex } from "../../protocol/hex";
import { InvalidKeyError } from "./errors";
import type { Identity } from "./types";

/** hdkd's own parser refuses `//Alice`, and any path with a hyphen. */
const SECRET_URI = /^(?<phrase>[^/]*)(?<path>(?:\/\/?[^/]+)*)(?:\/\/\/(?<password>.*))?$/s;
const SEED = /^0x[0-9a-f]{64}$/;
const MAX_JUNCTION_BYTES = 31;

export interface Signer extends Identity {
  sign(message: Uint8Array): Uint8Array;
}

/** Makes the sr25519 signer of a secret URI. `source` says in an error where the URI came from. */
export function createSigner(secretUri: string, source: string): Signer {
  const refuse = (cause: string): never => {
    throw new InvalidKeyError(
      `${source} ${cause}. Give a secret phrase or a 0x seed of 32 bytes, with an optional //hard/soft path and ///password.`,
    );
  };
  const { phrase, path, password } = SECRET_URI.exec(secretUri.trim())?.groups ?? refuse("is not a secret URI");
  const words = phrase.trim().toLowerCase().split(/\s+/).join(" ");
  if (words + path === "") refuse("is empty");
  if (!path.split("/").every(isPortableJunction)) {
    refuse(`has a path step that is over ${MAX_JUNCTION_BYTES} bytes, or is a number other than a plain 32-bit one`);
  }

  let seed: string | Uint8Array;
  if (words === "" || SEED.test(words)) {
    if (password !== undefined) refuse("has a password, which only a secret phrase takes");
    seed = words.slice(2) || DEV_MINI_SECRET;
  } else if (validateMnemonic(words)) seed = mnemonicToMiniSecret(words, password);
  else return refuse("is neither a seed nor a phrase of known words with a right checksum");

  const { publicKey, sign } = sr25519CreateDerive(seed)(path);
  const id = encodeHex(publicKey);
  return { id, ss58: accountIdToSs58(id), address: accountIdToAddress(id), sign };
}

/** For any other step hdkd derives another account than Substrate does. */
function isPortableJunction(junction: string): boolean {
  if (Number.isNaN(Number(junction))) return new TextEncoder().encode(junction).length <= MAX_JUNCTION_BYTES;
  return /^\d*$/.test(junction) && Number(junction) < 2 ** 32;
}

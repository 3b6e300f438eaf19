import { hexToBytes } from "@noble/hashes/utils";
import { getPublicKey, HDKD, secretFromSeed, sign } from "@scure/sr25519";
import { str, u32 } from "scale-ts";

import { accountIdToAddress, accountIdToSs58 } from "../../protocol/account-id";
import { encodeHex } from "../../protocol/hex";
import { InvalidKeyError } from "./errors";
import type { Identity } from "./types";

const SECRET_URI = /^(?<phrase>[^/]*)(?<path>(?:\/\/?[^/]+)*)(?:\/\/\/(?<password>.*))?$/s;
const SEED = /^0x[0-9a-f]{64}$/;
const MAX_JUNCTION_BYTES = 31;
/** The seed of Substrate's public development phrase. */
const DEV_SEED = "fac7959dbfe72f052e5a0c3c8d6530f202b02fd8f9f5ca3580ec8deb7797479e";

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

  let seed: Uint8Array;
  if (words === "" || SEED.test(words)) {
    if (password !== undefined) refuse("has a password, which only a secret phrase takes");
    seed = hexToBytes(words.slice(2) || DEV_SEED);
  } else {
    // It takes as long to load as all the rest takes to sign.
    const phrases = require("@polkadot-labs/hdkd-helpers") as typeof import("@polkadot-labs/hdkd-helpers");
    if (!phrases.validateMnemonic(words)) refuse("is neither a seed nor a phrase of known words with a right checksum");
    seed = phrases.mnemonicToMiniSecret(words, password);
  }

  const secret = derive(secretFromSeed(seed), path);
  const id = encodeHex(getPublicKey(secret));
  return { id, ss58: accountIdToSs58(id), address: accountIdToAddress(id), sign: (message) => sign(secret, message) };
}

function derive(root: Uint8Array, path: string): Uint8Array {
  return [...path.matchAll(/(\/\/?)([^/]+)/g)].reduce((secret, [, slashes, junction]) => {
    const chainCode = new Uint8Array(32);
    chainCode.set(/^\d+$/.test(junction) ? u32.enc(Number(junction)) : str.enc(junction));
    return slashes === "//" ? HDKD.secretHard(secret, chainCode) : HDKD.secretSoft(secret, chainCode);
  }, root);
}

/** Any other step has rules of its own, on some of which Substrate's tools differ. */
function isPortableJunction(junction: string): boolean {
  if (Number.isNaN(Number(junction))) return new TextEncoder().encode(junction).length <= MAX_JUNCTION_BYTES;
  return /^\d*$/.test(junction) && Number(junction) < 2 ** 32;
}

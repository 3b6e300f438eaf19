import { p256 } from "@noble/curves/nist";
import { secp256k1 } from "@noble/curves/secp256k1";
import { concatBytes } from "@noble/hashes/utils";

import { keccak256 } from "../../bytes";

/** The libraries throw on a malformed key or signature, which to a contract is merely an invalid one. */
function unlessMalformed<T>(check: () => T): T | undefined {
  try {
    return check();
  } catch {
    return undefined;
  }
}

function addressOfPoint(point: InstanceType<typeof secp256k1.Point>): Uint8Array {
  return keccak256(point.toBytes(false).subarray(1)).subarray(12);
}

export function addressOfPublicKey(compressedKey: Uint8Array): Uint8Array | undefined {
  return unlessMalformed(() => addressOfPoint(secp256k1.Point.fromBytes(compressedKey)));
}

export function recoverAddress(hash: Uint8Array, signature: Uint8Array, parity: number): Uint8Array | undefined {
  return unlessMalformed(() =>
    addressOfPoint(secp256k1.Signature.fromBytes(signature, "compact").addRecoveryBit(parity).recoverPublicKey(hash)),
  );
}

/** `publicKey` is the two coordinates. */
export function verifyP256(hash: Uint8Array, signature: Uint8Array, publicKey: Uint8Array): boolean {
  const key = concatBytes(Uint8Array.of(4), publicKey);
  return unlessMalformed(() => p256.verify(signature, hash, key, { lowS: false, format: "compact" })) ?? false;
}

export function verifySr25519(signature: Uint8Array, message: Uint8Array, publicKey: Uint8Array): boolean {
  const { verify } = require("@scure/sr25519") as { verify(...args: Uint8Array[]): boolean };
  return unlessMalformed(() => verify(message, signature, publicKey)) ?? false;
}

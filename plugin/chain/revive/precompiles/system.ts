import { blake2b } from "@noble/hashes/blake2";
import { parseAbi } from "viem";

import { WEI_PER_PLANCK } from "../../../protocol/chain";
import type { Address, Hex } from "../../../protocol/types";
import { fromHex, toHex } from "../../bytes";
import { EXISTENTIAL_DEPOSIT } from "../config";
import { reviveError, rootNotAllowed, stateChangeDenied } from "../errors";
import type { Frame } from "../frame";
import { terminate } from "../termination";
import type { Cost } from "../weights";
import { COSTS, toWeight } from "../weights";
import type { PrecompileCall } from "./context";
import { PrecompileRevert } from "./context";
import { signatures } from "./libraries";
import { solidityPrecompile } from "./solidity";

const ABI = parseAbi([
  "function hashBlake256(bytes input) returns (bytes32)",
  "function hashBlake128(bytes input) returns (bytes32)",
  "function toAccountId(address input) returns (bytes)",
  "function callerIsOrigin() returns (bool)",
  "function callerIsRoot() returns (bool)",
  "function minimumBalance() returns (uint256)",
  "function ownCodeHash() returns (bytes32)",
  "function weightLeft() returns (uint64 refTime, uint64 proofSize)",
  "function terminate(address beneficiary)",
  "function sr25519Verify(uint8[64] signature, bytes message, bytes32 publicKey) returns (bool)",
  "function ecdsaToEthAddress(uint8[33] publicKey) returns (bytes20)",
]);

export const SYSTEM = solidityPrecompile<typeof ABI, PrecompileCall>(ABI, {
  hashBlake256: ([input], { frame }) => blake(frame, fromHex(input), 32, COSTS.blake256),

  hashBlake128: ([input], { frame }) => blake(frame, fromHex(input), 16, COSTS.blake128),

  toAccountId([address], { frame }) {
    frame.meter.charge(COSTS.toAccountId);
    return frame.stack.world.accounts.at(address).account;
  },

  callerIsOrigin(_, { frame }) {
    frame.meter.charge(COSTS.callerIsOrigin);
    return isCalledByOrigin(frame);
  },

  callerIsRoot(_, { frame, origin }) {
    frame.meter.charge(COSTS.callerIsRoot);
    return origin === "root" && isCalledByOrigin(frame);
  },

  minimumBalance(_, { frame }) {
    frame.meter.charge(COSTS.minimumBalance);
    return EXISTENTIAL_DEPOSIT * WEI_PER_PLANCK;
  },

  ownCodeHash(_, { frame, callerAddress }) {
    frame.meter.charge(COSTS.ownCodeHash);
    if (callerAddress === undefined) throw rootNotAllowed("have a code hash");
    return frame.stack.world.codeHashAt(callerAddress);
  },

  weightLeft(_, { frame }) {
    frame.meter.charge(COSTS.weightLeft);
    const { refTime, proofSize } = toWeight(frame.meter.readWeightLeft());
    return [refTime, proofSize];
  },

  terminate: ([beneficiary], { frame }) => terminateCaller(frame, beneficiary),

  sr25519Verify([signature, messageHex, publicKey], { frame }) {
    const message = fromHex(messageHex);
    frame.meter.charge(COSTS.sr25519Verify(message.length));
    return signatures().verifySr25519(Uint8Array.from(signature), message, fromHex(publicKey));
  },

  ecdsaToEthAddress([publicKey], { frame }) {
    frame.meter.charge(COSTS.ecdsaToAddress);
    const address = signatures().addressOfPublicKey(Uint8Array.from(publicKey));
    if (address === undefined) throw reviveError("EcdsaRecoveryFailed", "That is no compressed secp256k1 public key.");
    return toHex(address);
  },
});

function blake(frame: Frame, input: Uint8Array, dkLen: number, cost: (length: number) => Cost): Hex {
  frame.meter.charge(cost(input.length));
  return toHex(blake2b(input, { dkLen })).padEnd(2 + 64, "0") as Hex;
}

/**
 * It is about the contract that asks, and the pallet looks at the frame below that one. Behind a proxy that frame is
 * the proxy's own, so the answer is false even when the origin called the proxy.
 */
function isCalledByOrigin(frame: Frame): boolean {
  const below = frame.parent?.parent;
  if (below === undefined) return true;
  const caller = below.isDelegateCall ? below.message.caller : below.self;
  return caller?.account === frame.stack.terms.origin?.account;
}

function terminateCaller(frame: Frame, beneficiary: Address): void {
  if (frame.message.isReadOnly) throw stateChangeDenied("destroy a contract");
  frame.meter.charge(COSTS.terminate);
  const delegateRefusal = "illegal to call this pre-compile via delegate call";
  const { parent } = frame;
  if (frame.isDelegateCall) throw new PrecompileRevert(delegateRefusal);
  if (parent === undefined) throw reviveError("ContractNotFound", "Only a contract can call System's terminate.");
  if (parent.isConstructor) throw new PrecompileRevert("terminate pre-compile cannot be called from the constructor");
  if (parent.isDelegateCall) throw new PrecompileRevert(delegateRefusal);
  terminate(parent, beneficiary, frame, { onlyIfNew: false });
}

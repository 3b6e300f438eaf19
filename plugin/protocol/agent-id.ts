import { concatBytes, utf8ToBytes } from "@noble/hashes/utils";
import { Bytes } from "scale-ts";

import { blake2b256 } from "./blake2";
import { toBytes } from "./hex";
import type { AccountId, Hex } from "./types";

const AGENT_ID_TAG = utf8ToBytes("theseus_agent_v1");

export interface AgentIdParameters {
  /** The 32-byte account that signs the registration. */
  deployer: AccountId;
  /** The payload's hash, as `compileAgent` returns it. */
  compiledHash: Hex;
  /** Any bytes, or `0x` for none. Another salt makes another agent from the same payload. */
  salt: Hex;
}

/** The account that registering an agent will create. */
export function deriveAgentId({ deployer, compiledHash, salt }: AgentIdParameters): AccountId {
  return blake2b256(
    concatBytes(
      // The live chain prefixes the salt with its length, but not the tag.
      AGENT_ID_TAG,
      toBytes(deployer, "deployer", 32),
      toBytes(compiledHash, "compiled hash", 32),
      Bytes().enc(toBytes(salt, "salt")),
    ),
  );
}

/** The `compiled_hash` of a registration payload. */
export function hashPayload(payload: Hex | Uint8Array): Hex {
  return blake2b256(toBytes(payload, "payload"));
}

/** The 32-byte id of a model tag such as `claude-sonnet-4-6`. */
export function modelIdFromTag(tag: string): Hex {
  return blake2b256(utf8ToBytes(tag));
}

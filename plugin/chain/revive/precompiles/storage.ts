import { parseAbi } from "viem";

import { MAX_STORAGE_KEY_BYTES } from "../../../protocol/limits";
import type { Hex } from "../../../protocol/types";
import { fromHex, NO_BYTES, toHex } from "../../bytes";
import { stateChangeDenied } from "../errors";
import type { Frame } from "../frame";
import { metered, STORAGE_BY_FLAGS } from "../storage";
import type { StorageKey } from "../storage-key";
import { fixedKey, variableKey } from "../storage-key";
import type { PrecompileCall } from "./context";
import { PrecompileRevert } from "./context";
import { solidityPrecompile } from "./solidity";

const ABI = parseAbi([
  "function clearStorage(uint32 flags, bool isFixedKey, bytes key) returns (bool containedKey, uint256 valueLen)",
  "function containsStorage(uint32 flags, bool isFixedKey, bytes key) returns (bool containedKey, uint256 valueLen)",
  "function takeStorage(uint32 flags, bool isFixedKey, bytes key) returns (bytes)",
]);

export const STORAGE = solidityPrecompile<typeof ABI, PrecompileCall>(ABI, {
  clearStorage: (args, { frame }) => presence(access(frame, "clear", args)),
  containsStorage: (args, { frame }) => presence(access(frame, "contains", args)),
  takeStorage: (args, { frame }) => toHex(access(frame, "take", args) ?? NO_BYTES),
});

function presence(value: Uint8Array | undefined): [boolean, bigint] {
  return [value !== undefined, BigInt(value?.length ?? 0)];
}

function access(
  frame: Frame,
  operation: "clear" | "contains" | "take",
  [flags, isFixedKey, keyHex]: readonly [number, boolean, Hex],
): Uint8Array | undefined {
  if (!frame.isDelegateCall) throw new PrecompileRevert("Storage precompile can only be called via delegate call");
  if (operation !== "contains" && frame.message.isReadOnly) throw stateChangeDenied("write storage");
  const storage = STORAGE_BY_FLAGS[flags];
  if (storage === undefined) throw new PrecompileRevert("invalid storage flag");
  return metered(frame, storage.costs[operation], () => {
    const key = decodeKey(fromHex(keyHex), isFixedKey);
    return operation === "contains" ? storage.read(frame, key) : storage.write(frame, key, undefined);
  });
}

function decodeKey(bytes: Uint8Array, isFixed: boolean): StorageKey {
  if (isFixed ? bytes.length !== 32 : bytes.length > MAX_STORAGE_KEY_BYTES) {
    throw new PrecompileRevert("failed decoding key");
  }
  return isFixed ? fixedKey(bytes) : variableKey(bytes);
}

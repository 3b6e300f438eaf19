import { blake2b256 } from "../../protocol/blake2";
import { toBytes } from "../../protocol/hex";
import type { Hex } from "../../protocol/types";

/** Apart from ./extrinsic, whose codecs are slow to load. */
export function hashExtrinsic(bytes: Hex): Hex {
  return blake2b256(toBytes(bytes, "extrinsic"));
}

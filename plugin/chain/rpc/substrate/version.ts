import { blake2b } from "@noble/hashes/blake2";

import { toHex } from "../../bytes";
import type { RuntimeApi } from "./definitions";
import type { ValueOf } from "./scale";
import type { runtimeVersion } from "./types";

export const SPEC_VERSION = 1;
export const TRANSACTION_VERSION = 1;
export const IMPLEMENTATION = "hardhat-theseus";

export type RuntimeVersion = ValueOf<typeof runtimeVersion>;

export function runtimeVersionOf(apis: Record<string, RuntimeApi>): RuntimeVersion {
  return {
    spec_name: "theseus",
    impl_name: IMPLEMENTATION,
    authoring_version: 1,
    spec_version: SPEC_VERSION,
    impl_version: 1,
    apis: Object.entries(apis).map(([name, { version }]) => [toHex(blake2b(name, { dkLen: 8 })), version]),
    transaction_version: TRANSACTION_VERSION,
    system_version: 1,
  };
}

import type { V15 } from "@polkadot-api/substrate-bindings" with { "resolution-mode": "import" };

import { toHex } from "../../bytes";
import { bindings } from "./bindings";
import type { RuntimeApi, StorageItem } from "./definitions";
import { EXTRINSIC_VERSION, SIGNED_EXTENSIONS } from "./extrinsic-format";
import type { Layout, PlacedPallet } from "./layout";
import * as t from "./scale";
import { multiAddress, multiSignature } from "./types";

/** "meta". */
const MAGIC_NUMBER = 0x6174656d;

export const METADATA_VERSIONS = [14, 15];

type PalletMetadata = V15["pallets"][number];
type StorageMetadata = NonNullable<PalletMetadata["storage"]>["items"][number];
type IdOf = t.Registry["idOf"];

/** The runtime's metadata, by version. */
export function encodeMetadata(layout: Layout, apis: Record<string, RuntimeApi>): Map<number, Uint8Array> {
  const { entries: lookup, idOf } = new t.Registry();
  const extensions = Object.entries(SIGNED_EXTENSIONS);
  const extra = t.tuple(...extensions.map(([, extension]) => extension.extra));
  const uncheckedExtrinsic = {
    ...t.newtype("sp_runtime::generic::unchecked_extrinsic::UncheckedExtrinsic", t.bytes),
    params: { Address: multiAddress, Call: layout.call, Signature: multiSignature, Extra: extra },
  };

  const described = {
    lookup,
    pallets: Object.values(layout.pallets).map((pallet) => describePallet(pallet, idOf)),
    extrinsic: {
      type: idOf(uncheckedExtrinsic),
      version: EXTRINSIC_VERSION,
      address: idOf(multiAddress),
      call: idOf(layout.call),
      signature: idOf(multiSignature),
      extra: idOf(extra),
      signedExtensions: extensions.map(([identifier, extension]) => ({
        identifier,
        type: idOf(extension.extra),
        additionalSigned: idOf(extension.implicit),
      })),
    },
    type: idOf(t.struct("theseus_runtime::Runtime", {})),
    apis: Object.entries(apis).map(([name, api]) => describeApi(name, api, idOf)),
    outerEnums: { call: idOf(layout.call), event: idOf(layout.event), error: idOf(layout.error) },
    custom: [],
  };
  // Each version's codec takes the fields that it knows.
  return new Map(
    METADATA_VERSIONS.map((version) => {
      const metadata = { tag: `v${version}` as "v15", value: described };
      return [version, bindings().metadata.enc({ magicNumber: MAGIC_NUMBER, metadata })];
    }),
  );
}

function describePallet({ name, index, types, storage, constants = {} }: PlacedPallet, idOf: IdOf): PalletMetadata {
  return {
    name,
    index,
    calls: types.calls && idOf(types.calls),
    events: types.events && idOf(types.events),
    errors: types.errors && idOf(types.errors),
    storage: storage && {
      prefix: name,
      items: Object.entries(storage).map(([name, item]) => describeStorage(name, item, idOf)),
    },
    constants: Object.entries(constants).map(([name, { type, value }]) => ({
      name,
      type: idOf(type),
      value: toHex(type.codec.enc(value)),
      docs: [],
    })),
    docs: [],
  };
}

function describeStorage(name: string, { map, value, fallback }: StorageItem, idOf: IdOf): StorageMetadata {
  const isOptional = fallback === undefined;
  const type: StorageMetadata["type"] =
    map === undefined
      ? { tag: "plain", value: idOf(value) }
      : {
          tag: "map",
          value: { hashers: [{ tag: map.hasher, value: undefined }], key: idOf(map.key), value: idOf(value) },
        };
  const encodedFallback = isOptional ? "0x00" : toHex(value.codec.enc(fallback));
  return { name, modifier: isOptional ? 0 : 1, type, fallback: encodedFallback, docs: [] };
}

function describeApi(name: string, { methods }: RuntimeApi, idOf: IdOf): V15["apis"][number] {
  return {
    name,
    methods: Object.entries(methods).map(([name, { inputs, output }]) => ({
      name,
      inputs: Object.entries(inputs).map(([name, type]) => ({ name, type: idOf(type) })),
      output: idOf(output),
      docs: [],
    })),
    docs: [],
  };
}

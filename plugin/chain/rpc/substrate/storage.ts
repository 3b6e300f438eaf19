import type { Hex } from "../../../protocol/types";
import { fromHex, toHex } from "../../bytes";
import type { Block } from "../../ledger/blocks";
import { bindings } from "./bindings";
import type { Hasher, StorageItem, View } from "./definitions";
import { decodeExactly } from "./extrinsic-format";
import type { SubstrateChain } from "./substrate-chain";

const PREFIX_DIGITS = 2 + 2 * 32;
const HASH_BYTES: Record<Hasher, number> = { Blake2128Concat: 16, Twox64Concat: 8, Identity: 0 };
const CODE_KEY = toHex(Buffer.from(":code"));

/** The chain's state under Substrate's storage keys. Values are encoded when they are asked for. */
export class Storage {
  private readonly items = new Map<string, StorageItem>();

  constructor(private readonly chain: SubstrateChain) {
    const { Twox128 } = bindings();
    for (const { name: pallet, storage = {} } of Object.values(chain.layout.pallets)) {
      for (const [name, item] of Object.entries(storage)) {
        this.items.set(toHex(Buffer.concat([pallet, name].map((part) => Twox128(Buffer.from(part))))), item);
      }
    }
  }

  /** Keys are in lower case. */
  read(block: Block, keys: readonly Hex[]): (Hex | undefined)[] {
    const readAll = (view: View): (Hex | undefined)[] => keys.map((key) => this.readOne(view, key));
    const needsState = keys.some((key) => this.itemOf(key)?.isOfBlock !== true);
    return needsState ? this.chain.at(block, readAll) : readAll(this.chain.viewOf(block));
  }

  /** In order. */
  keys(block: Block, prefix: Hex): Hex[] {
    const matching = [...this.items].filter(([start]) => start.startsWith(prefix.slice(0, PREFIX_DIGITS)));
    const keys = this.chain.at(block, (view) =>
      matching.flatMap(([start, { map, read }]) => {
        if (map === undefined) return [start];
        const present = [...map.keys(view)].filter((key) => read(view, key) !== undefined);
        return present.map((key) => start + toHex(bindings()[map.hasher](map.key.codec.enc(key))).slice(2));
      }),
    );
    return (keys as Hex[]).filter((key) => key.startsWith(prefix)).sort();
  }

  private itemOf(key: Hex): StorageItem | undefined {
    return this.items.get(key.slice(0, PREFIX_DIGITS));
  }

  private readOne(view: View, key: Hex): Hex | undefined {
    // There is no WebAssembly runtime. Clients cache metadata under the code's hash, so the metadata stands in for it.
    if (key === CODE_KEY) return toHex(this.chain.metadata(15) as Uint8Array);
    const item = this.itemOf(key);
    const parsed = item && parseKey(item, fromHex(`0x${key.slice(PREFIX_DIGITS)}`));
    const value = parsed && item.read(view, parsed.key);
    return value === undefined ? undefined : toHex((item as StorageItem).value.codec.enc(value));
  }
}

function parseKey({ map }: StorageItem, suffix: Uint8Array): { key: unknown } | undefined {
  if (map === undefined) return suffix.length === 0 ? { key: undefined } : undefined;
  const encoded = suffix.subarray(HASH_BYTES[map.hasher]);
  if (Buffer.compare(bindings()[map.hasher](encoded), suffix) !== 0) return undefined;
  try {
    return { key: decodeExactly(map.key.codec, encoded) };
  } catch {
    return undefined;
  }
}

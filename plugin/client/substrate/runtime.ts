import { concatBytes } from "@noble/hashes/utils";
import { getDynamicBuilder, getLookupFn, type MetadataLookup } from "@polkadot-api/metadata-builders";
import { type Codec, decAnyMetadata, type UnifiedMetadata, unifyMetadata } from "@polkadot-api/substrate-bindings";

import { encodeHex } from "../../protocol/hex";
import { printable } from "../../protocol/terminal-text";
import type { Hex } from "../../protocol/types";
import { UnexpectedChainError } from "./errors";
import type { ChainValue, DispatchFailure, ItemKind } from "./types";
import { conform, describeShape, type Shape } from "./values";

type Pallet = UnifiedMetadata["pallets"][number];

export interface StorageItem {
  /** With fewer keys than the item has, the prefix of the entries under them. */
  encodeKey(keys: unknown[]): Hex;
  decodeKey(key: Hex): ChainValue[];
  decodeValue(value: Hex | null): ChainValue;
}

/** One version of a chain's runtime: its metadata, and codecs for what that names. */
export class Runtime {
  readonly metadata: UnifiedMetadata;
  readonly shapeOf: MetadataLookup;
  private readonly codecs: ReturnType<typeof getDynamicBuilder>;

  constructor(
    encodedMetadata: Hex,
    readonly version: { specVersion: number; transactionVersion: number },
  ) {
    this.metadata = unifyMetadata(decAnyMetadata(encodedMetadata));
    // Without this name an account is plain bytes, and so hex like every other account in the kit, not SS58.
    for (const type of this.metadata.lookup) if (type.path.at(-1) === "AccountId32") type.path = [];
    this.shapeOf = getLookupFn(this.metadata);
    this.codecs = getDynamicBuilder(this.shapeOf);
  }

  has(kind: ItemKind, owner: string, name: string): boolean {
    return this.namesOf(kind, owner)?.includes(name) ?? false;
  }

  encode(type: number, value: unknown, path: string): Uint8Array {
    return this.codecOf(type).enc(conform(this.shapeOf(type), value, path));
  }

  codecOf(type: number): Codec<ChainValue> {
    return this.codecs.buildDefinition(type);
  }

  describeCall(pallet: string, call: string): { name: string; type: string }[] {
    const shape = this.callShape(pallet, call);
    const fields = shape.type === "struct" ? Object.entries(shape.value) : [];
    return fields.map(([name, field]) => ({ name, type: describeShape(field) }));
  }

  encodeCall(pallet: string, call: string, args: Record<string, unknown>): Uint8Array {
    const shape = this.callShape(pallet, call);
    const given = shape.type === "void" && Object.keys(args).length === 0 ? undefined : args;
    const { location, codec } = this.codecs.buildCall(pallet, call);
    return concatBytes(Uint8Array.from(location), codec.enc(conform(shape, given, `${pallet}.${call}`)));
  }

  constant(pallet: string, name: string): ChainValue {
    this.assertHas("constant", pallet, name);
    const { value } = byName(this.pallet(pallet).constants, name);
    return this.codecs.buildConstant(pallet, name).dec(value);
  }

  storage(pallet: string, name: string): StorageItem {
    this.assertHas("storage", pallet, name);
    const { type } = byName(this.pallet(pallet).storage?.items ?? [], name);
    const { keys, value, fallback, len } = this.codecs.buildStorage(pallet, name);
    const keyShape = (index: number): Shape => {
      if (type.tag === "plain" || index >= len) return { type: "void" };
      const shape = this.shapeOf(type.value.key);
      if (len === 1) return shape;
      return shape.type === "tuple" ? shape.value[index] : (shape as Extract<Shape, { type: "array" }>).value;
    };
    return {
      encodeKey: (given) =>
        keys.enc(...given.map((key, at) => conform(keyShape(at), key, `key ${at} of ${pallet}.${name}`))) as Hex,
      decodeKey: keys.dec,
      decodeValue: (encoded) => (encoded === null ? fallback : value.dec(encoded)),
    };
  }

  /** `encoded` are leading arguments that are SCALE already. */
  method(
    api: string,
    name: string,
    args: unknown[],
    encoded: Uint8Array[] = [],
  ): { input: Hex; decodeOutput(output: Hex): ChainValue } {
    this.assertHas("method", api, name);
    const { inputs, output } = byName(byName(this.metadata.apis, api).methods, name);
    if (inputs.length !== encoded.length + args.length) {
      const found = inputs.map((input) => input.name).join(", ");
      throw new UnexpectedChainError(`On this chain ${api}.${name} takes (${found}), which the kit does not expect.`);
    }
    const rest = inputs
      .slice(encoded.length)
      .map((input, at) => this.encode(input.type, args[at], `${api}.${name}'s ${input.name}`));
    return { input: encodeHex(concatBytes(...encoded, ...rest)), decodeOutput: this.codecOf(output).dec };
  }

  describeFailure({ type, value }: ChainValue): DispatchFailure {
    if (type !== "Module") return { pallet: type, error: value?.type ?? type, detail: "" };
    const error: string = value.value.type;
    const errors = this.shapeOf(this.pallet(value.type).errors?.type as number);
    const docs = errors.type === "enum" ? errors.innerDocs[error] : undefined;
    return { pallet: value.type, error, detail: (docs ?? []).join(" ").replace(/\s+/g, " ").trim() };
  }

  private callShape(pallet: string, call: string): Shape {
    this.assertHas("call", pallet, call);
    return this.variantsOf(this.pallet(pallet).calls)[call];
  }

  private assertHas(kind: ItemKind, owner: string, name: string): void {
    const names = this.namesOf(kind, owner);
    if (names?.includes(name)) return;
    const owners = kind === "method" ? this.metadata.apis : this.metadata.pallets;
    const [missing, found] =
      names === undefined
        ? [`${kind === "method" ? "runtime API" : "pallet"} ${owner}`, owners.map((each) => each.name)]
        : [`${kind} ${owner}.${name}`, names];
    throw new UnexpectedChainError(printable(`This chain has no ${missing}. It has: ${found.join(", ") || "none"}.`));
  }

  /** Undefined when there is no such pallet or runtime API. */
  private namesOf(kind: ItemKind, owner: string): string[] | undefined {
    const names = (items: { name: string }[] = []): string[] => items.map(({ name }) => name);
    if (kind === "method") {
      const api = this.metadata.apis.find(({ name }) => name === owner);
      return api && names(api.methods);
    }
    const pallet = this.metadata.pallets.find(({ name }) => name === owner);
    if (pallet === undefined) return undefined;
    if (kind === "storage") return names(pallet.storage?.items);
    if (kind === "constant") return names(pallet.constants);
    return Object.keys(this.variantsOf(kind === "call" ? pallet.calls : pallet.events));
  }

  private variantsOf(reference: { type: number } | undefined): Record<string, Shape> {
    const shape = reference && this.shapeOf(reference.type);
    return shape?.type === "enum" ? shape.value : {};
  }

  private pallet(name: string): Pallet {
    return byName(this.metadata.pallets, name);
  }
}

function byName<Item extends { name: string }>(items: Item[], name: string): Item {
  return items.find((item) => item.name === name) as Item;
}

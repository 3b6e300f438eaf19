import type { V14Lookup } from "@polkadot-api/substrate-bindings" with { "resolution-mode": "import" };
import * as scale from "scale-ts";
import type { Codec } from "scale-ts";

import { list, text } from "../../../protocol/bounded-scale";
import type { Hex } from "../../../protocol/types";
import { fromHex, toHex } from "../../bytes";

// A type here is both a codec and its own description, so the metadata cannot disagree with the bytes.

type Entry = V14Lookup[number];
type Definition = Entry["def"];
type Primitive = Extract<Definition, { tag: "primitive" }>["value"]["tag"];
type IdOf = (type: AnyType) => number;

export interface Type<T> {
  readonly codec: Codec<T>;
  /** The Rust path, by which clients recognise the types that they treat specially. */
  readonly path?: string;
  readonly params?: Fields;
  define(idOf: IdOf): Definition;
}

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- a codec both takes and gives its value
export type AnyType = Type<any>;
/** scale-ts wants keys that are no numbers, which a plain record does not promise. */
type Codecs = Record<`${string}_`, AnyType["codec"]>;
export type Fields = Record<string, AnyType>;
export type ValueOf<T> = T extends Type<infer Value> ? Value : never;
export type ValuesOf<F> = { [Name in keyof F]: ValueOf<F[Name]> };

/** What a variant holds: named fields, one unnamed value, or nothing. */
export type Payload = Fields | AnyType | undefined;
type PayloadValue<P> = P extends AnyType ? ValueOf<P> : P extends Fields ? ValuesOf<P> : undefined;
export type Variants<V> = { [Tag in keyof V]: { tag: Tag; value: PayloadValue<V[Tag]> } }[keyof V];

/** Numbers the types that it is shown, for the metadata's lookup table. */
export class Registry {
  readonly entries: Entry[] = [];
  private readonly ids = new Map<AnyType, number>();

  readonly idOf: IdOf = (type) => {
    let id = this.ids.get(type);
    if (id !== undefined) return id;
    this.ids.set(type, (id = this.ids.size));
    const params = Object.entries(type.params ?? {}).map(([name, param]) => ({ name, type: this.idOf(param) }));
    this.entries[id] = { id, path: type.path?.split("::") ?? [], params, def: type.define(this.idOf), docs: [] };
    return id;
  };
}

function primitive<T>(tag: Primitive, codec: Codec<T>): Type<T> {
  return { codec, define: () => ({ tag: "primitive", value: { tag, value: undefined } }) };
}

export const bool = primitive("bool", scale.bool);
export const u8 = primitive("u8", scale.u8);
export const u16 = primitive("u16", scale.u16);
export const u32 = primitive("u32", scale.u32);
export const u64 = primitive("u64", scale.u64);
export const u128 = primitive("u128", scale.u128);
export const str = primitive("str", text);

export const unit = withCodec(tuple(), scale._void);
export const bytes = withCodec(vector(u8), scale.Bytes());
export const hexBytes = mapped(bytes, fromHex, toHex);
/** Text as pallets store it: in a `Vec<u8>`. */
export const utf8 = withCodec(bytes, text);

export function fixedBytes(length: number): Type<Hex> {
  return withCodec(array(u8, length), scale.enhanceCodec(scale.Bytes(length), fromHex, toHex));
}

export function compact<T extends number | bigint>(inner: Type<T>): Type<T> {
  // Through the inner codec, which gives the value its JavaScript type, and cuts one too wide so it is not canonical.
  const narrow = (value: number | bigint): T =>
    inner.codec.dec(inner.codec.enc((inner === (u32 as AnyType) ? Number(value) : BigInt(value)) as T));
  return {
    codec: scale.enhanceCodec(scale.compact, (value: T) => value, narrow),
    define: (idOf) => ({ tag: "compact", value: idOf(inner) }),
  };
}

export function vector<T>(item: Type<T>): Type<T[]> {
  return { codec: list(item.codec), define: (idOf) => ({ tag: "sequence", value: idOf(item) }) };
}

export function array<T>(item: Type<T>, len: number): Type<T[]> {
  return {
    codec: scale.Vector(item.codec, len),
    define: (idOf) => ({ tag: "array", value: { len, type: idOf(item) } }),
  };
}

export function tuple<Items extends AnyType[]>(...items: Items): Type<ValuesOf<Items>> {
  const codec = scale.Tuple(...items.map((item) => item.codec)) as AnyType["codec"];
  return { codec, define: (idOf) => ({ tag: "tuple", value: items.map(idOf) }) };
}

export function struct<F extends Fields>(path: string, fields: F): Type<ValuesOf<F>> {
  return composite(path, fields);
}

/** A struct with one unnamed field, whose value it passes through. */
export function newtype<T>(path: string, inner: Type<T>): Type<T> {
  return composite(path, inner);
}

/** By default the variants are numbered in order. */
export function variant<V extends Record<string, Payload>>(
  path: string,
  variants: V,
  indices: number[] = Object.keys(variants).map((_, index) => index),
): Type<Variants<V>> {
  return {
    path,
    codec: scale.Enum(mapValues(variants, codecOf) as Codecs, indices as never) as AnyType["codec"],
    define: (idOf) => ({
      tag: "variant",
      value: Object.entries(variants)
        .map(([name, payload], at) => ({ name, fields: fieldsOf(payload, idOf), index: indices[at], docs: [] }))
        .sort((first, second) => first.index - second.index),
    }),
  };
}

/** An enum whose variants hold nothing, as the variant's name. */
export function names<const Name extends string>(path: string, all: readonly Name[], indices?: number[]): Type<Name> {
  const variants: Record<string, undefined> = Object.fromEntries(all.map((name) => [name, undefined]));
  return mapped(
    variant(path, variants, indices),
    (tag: Name) => ({ tag, value: undefined }),
    ({ tag }) => tag as Name,
  );
}

export function option<T>(inner: Type<T>): Type<T | undefined> {
  const described = variant("Option", { None: undefined, Some: inner });
  return { ...withCodec(described, scale.Option(inner.codec)), params: { T: inner } };
}

export type Result<T, E> = { tag: "Ok"; value: T } | { tag: "Err"; value: E };

export function result<T, E>(Ok: Type<T>, Err: Type<E>): Type<Result<T, E>> {
  return { ...(variant("Result", { Ok, Err }) as AnyType), params: { T: Ok, E: Err } };
}

/** For a type that contains itself. */
export function lazy<T>(path: string, get: () => Type<T>): Type<T> {
  const codec = scale.createCodec<T>(
    (value) => get().codec.enc(value),
    (input) => get().codec.dec(input),
  );
  return { path, codec, define: (idOf) => get().define(idOf) };
}

/** The same bytes, as another JavaScript value. */
export function mapped<T, U>(type: Type<T>, toInner: (value: U) => T, fromInner: (inner: T) => U): Type<U> {
  return withCodec(type, scale.enhanceCodec(type.codec, toInner, fromInner));
}

export function withCodec<T>(type: AnyType, codec: Codec<T>): Type<T> {
  return { ...type, codec };
}

export function mapValues<T, U>(record: Record<string, T>, map: (value: T, key: string) => U): Record<string, U> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value, key)]));
}

export function codecOf(payload: Payload): AnyType["codec"] {
  if (payload === undefined) return scale._void;
  if (isType(payload)) return payload.codec;
  return scale.Struct(mapValues(payload, (field) => field.codec) as Codecs);
}

function composite(path: string, payload: Payload): AnyType {
  return { path, codec: codecOf(payload), define: (idOf) => ({ tag: "composite", value: fieldsOf(payload, idOf) }) };
}

function fieldsOf(payload: Payload, idOf: IdOf): Extract<Definition, { tag: "composite" }>["value"] {
  const fields = isType(payload) ? [[undefined, payload] as const] : Object.entries(payload ?? {});
  return fields.map(([name, type]) => ({ name, type: idOf(type), typeName: undefined, docs: [] }));
}

function isType(payload: Payload): payload is AnyType {
  return typeof payload?.define === "function";
}

import type { AccountId } from "../../../protocol/types";
import type { Block } from "../../ledger/blocks";
import { PalletError } from "../../ledger/pallet-error";
import type { Cost } from "../../revive/weights";
import type { Runtime } from "../../runtime";
import type { AnyType, Fields, Type, ValuesOf } from "./scale";
import type { SubstrateChain } from "./substrate-chain";

// The shapes of the tables in pallets/ and apis/, from which both the metadata and the behaviour follow.

export interface Dispatch {
  runtime: Runtime;
  signer: AccountId;
  /** Says what the call really weighed, so that the fee for the rest is returned. */
  used(weight: Cost): void;
}

export interface Call<Args = never> {
  args: Fields;
  weight(args: Args): Cost;
  /** Throws a `PalletError` to fail, and the caller rolls the state back. */
  dispatch(dispatch: Dispatch, args: Args): unknown;
}

export function call<F extends Fields>(
  args: F,
  weight: Cost | ((args: ValuesOf<F>) => Cost),
  dispatch: (dispatch: Dispatch, args: ValuesOf<F>) => unknown,
): Call<ValuesOf<F>> {
  return { args, weight: typeof weight === "function" ? weight : () => weight, dispatch };
}

/** For a call that blocks show, but that only the node itself makes. */
export function refuseSigned(): never {
  throw new PalletError("Dispatch", "BadOrigin", "No account can make this call.");
}

/** A read, with the state as `block` left it. */
export interface View {
  chain: SubstrateChain;
  runtime: Runtime;
  block: Block;
}

export type Hasher = "Blake2128Concat" | "Twox64Concat" | "Identity";

export interface StorageItem<Key = unknown, Value = unknown> {
  value: AnyType;
  /** What an absent entry reads as. Without it, clients read an absent entry as none. */
  fallback?: Value;
  /** Absent for a single value. */
  map?: { hasher: Hasher; key: AnyType; keys(view: View): Iterable<Key> };
  /** Set when the value follows from the block alone, which spares rewinding the state to read it. */
  isOfBlock?: boolean;
  read(view: View, key: Key): Value | undefined;
}

export function blockValue<V>(value: Type<V>, fallback: V, read: (view: View) => V): StorageItem {
  return { value, fallback, isOfBlock: true, read };
}

export function storageMap<K, V>(
  map: { hasher: Hasher; key: Type<K>; keys(view: View): Iterable<K> },
  value: Type<V>,
  read: (view: View, key: K) => V | undefined,
  fallback?: V,
): StorageItem<K, V> {
  return { map, value, read, fallback };
}

export interface Constant {
  type: AnyType;
  value: unknown;
}

export function constant<V>(type: Type<V>, value: V): Constant {
  return { type, value };
}

/** A row's index in the metadata is its place in its table, unless the pallet gives one. */
export interface Pallet {
  crate: string;
  index: number;
  calls?: Record<string, Call>;
  events?: Record<string, Fields>;
  /** Events whose names no public source gives, which a real chain may therefore lack. */
  inventedEvents?: Record<string, Fields>;
  errors?: readonly string[];
  indices?: { calls?: Record<string, number>; errors?: Record<string, number> };
  storage?: Record<string, StorageItem>;
  constants?: Record<string, Constant>;
}

export interface ApiMethod<Args = never> {
  inputs: Fields;
  output: AnyType;
  /** Set when it rewinds the state itself. Any other runs on the block's state, and its writes are thrown away. */
  isReplay?: boolean;
  run(view: View, args: Args): unknown;
}

export function apiMethod<F extends Fields, V>(
  inputs: F,
  output: Type<V>,
  run: (view: View, args: ValuesOf<F>) => NoInfer<V>,
): ApiMethod<ValuesOf<F>> {
  return { inputs, output, run };
}

export interface RuntimeApi {
  version: number;
  methods: Record<string, ApiMethod>;
}

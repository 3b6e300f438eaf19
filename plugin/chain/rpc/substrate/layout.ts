import { blake2b256 } from "../../../protocol/blake2";
import type { Hex } from "../../../protocol/types";
import { toHex } from "../../bytes";
import type { RuntimeEvent } from "../../ledger/events";
import type { CallIndex } from "../../revive/eth-request";
import { blockValue, type Call, constant, type Pallet } from "./definitions";
import { agents } from "./pallets/agents";
import { balances, transactionPayment } from "./pallets/balances";
import { revive } from "./pallets/revive";
import { system } from "./pallets/system";
import { timestamp } from "./pallets/timestamp";
import * as t from "./scale";
import { type DispatchError, h256, phase, type Phase, runtimeVersion, TOKEN_ERRORS } from "./types";

const PALLETS: Record<string, Pallet> = {
  System: system,
  Timestamp: timestamp,
  Balances: balances,
  TransactionPayment: transactionPayment,
  Agents: agents,
  Revive: revive,
};

export interface LayoutOptions {
  /** Renumbers the pallets, calls and events, to catch a client that does not read them from the metadata. */
  shuffleSeed?: number;
  /** Leaves out the events whose names no public source gives. */
  hideInventedEvents?: boolean;
}

/** A pallet with its numbers settled. */
export interface PlacedPallet extends Pallet {
  name: string;
  types: { calls?: t.AnyType; events?: t.AnyType; errors?: t.AnyType };
}

export interface RuntimeCall {
  tag: string;
  value: { tag: string; value: unknown };
}

export interface EventRecord extends RuntimeEvent {
  phase: Phase;
}

/** The runtime's pallets under one numbering, and the types that depend on it. */
export class Layout {
  readonly pallets: Record<string, PlacedPallet>;
  readonly call: t.Type<RuntimeCall>;
  readonly event: t.AnyType;
  readonly error: t.AnyType;

  constructor(
    private readonly options: LayoutOptions,
    version: t.ValueOf<typeof runtimeVersion>,
  ) {
    const given = t.mapValues(PALLETS, ({ index }) => index);
    const indices = this.renumber("pallets", Object.keys(PALLETS), given);
    this.pallets = t.mapValues(PALLETS, (pallet, name) => this.place(name, pallet, indices[name]));
    this.call = this.outerEnum("RuntimeCall", "calls");
    this.event = this.outerEnum("RuntimeEvent", "events");
    this.error = this.outerEnum("RuntimeError", "errors");

    const { System } = this.pallets;
    const Events = blockValue(this.eventRecords(), [], ({ chain, block }) => chain.bodies.eventsOf(block));
    System.storage = { ...System.storage, Events };
    System.constants = { ...System.constants, Version: constant(runtimeVersion, version) };
  }

  definitionOf({ tag, value }: RuntimeCall): Call<unknown> {
    return this.pallets[tag].calls?.[value.tag] as Call<unknown>;
  }

  callIndexOf(pallet: string, call: string): CallIndex {
    const { index, indices } = this.pallets[pallet];
    return [index, indices?.calls?.[call] as number];
  }

  dispatchErrorOf({ pallet = "Revive", error }: { pallet?: string; error: string }): DispatchError {
    const token = pallet === "Token" ? TOKEN_ERRORS.find((name) => name === error) : undefined;
    if (token !== undefined) return { tag: "Token", value: token };
    if (pallet === "Dispatch") return { tag: error, value: undefined } as DispatchError;
    const placed: PlacedPallet | undefined = this.pallets[pallet];
    const index = placed?.indices?.errors?.[error];
    if (index === undefined) return { tag: "Other", value: undefined };
    return { tag: "Module", value: { index: placed.index, error: toHex(t.u32.codec.enc(index)) } };
  }

  private place(name: string, pallet: Pallet, index: number): PlacedPallet {
    const { crate, calls = {}, errors = [] } = pallet;
    const events = { ...pallet.events, ...(this.options.hideInventedEvents ? {} : pallet.inventedEvents) };
    const indices = {
      calls: this.renumber(`${name} calls`, Object.keys(calls), pallet.indices?.calls),
      events: this.renumber(`${name} events`, Object.keys(events)),
      errors: numbered(errors, pallet.indices?.errors),
    };
    const callArgs = t.mapValues(calls, ({ args }) => args);
    const types = {
      calls: pallet.calls && t.variant(`${crate}::pallet::Call`, callArgs, Object.values(indices.calls)),
      events: pallet.events && t.variant(`${crate}::pallet::Event`, events, Object.values(indices.events)),
      errors: pallet.errors && t.names(`${crate}::pallet::Error`, errors, Object.values(indices.errors)),
    };
    return { ...pallet, name, index, events, indices, types };
  }

  private renumber(table: string, names: string[], given?: Record<string, number>): Record<string, number> {
    const { shuffleSeed } = this.options;
    if (shuffleSeed === undefined) return numbered(names, given);
    const taken = new Set<number>();
    return t.mapValues(numbered(names, given), (usual, name) => {
      let index = Number(blake2b256(Buffer.from(`${shuffleSeed} ${table} ${name}`)).slice(0, 4));
      while (index === usual || taken.has(index)) index = (index + 1) % 256;
      taken.add(index);
      return index;
    });
  }

  private outerEnum(name: string, kind: keyof PlacedPallet["types"]): t.AnyType {
    const members = Object.values(this.pallets).filter(({ types }) => types[kind] !== undefined);
    const variants = Object.fromEntries(members.map(({ name, types }) => [name, types[kind]]));
    const indices = members.map(({ index }) => index);
    return t.variant(`theseus_runtime::${name}`, variants, indices);
  }

  /** Nothing decodes events here. */
  private eventRecords(): t.Type<EventRecord[]> {
    const record = t.struct("frame_system::EventRecord", { phase, event: this.event, topics: t.vector(h256) });
    const encodable = (records: EventRecord[]): t.ValueOf<typeof record>[] =>
      records
        .filter(({ pallet, name }) => this.pallets[pallet]?.events?.[name] !== undefined)
        .map(({ phase, pallet, name, fields }) => {
          const cause = fields.dispatch_error as { pallet?: string; error: string } | undefined;
          const value = cause === undefined ? fields : { ...fields, dispatch_error: this.dispatchErrorOf(cause) };
          return { phase, event: { tag: pallet, value: { tag: name, value } }, topics: [] as Hex[] };
        });
    return t.mapped(t.vector({ ...record, params: { E: this.event, T: h256 } }), encodable, (): EventRecord[] => []);
  }
}

function numbered(names: readonly string[], given: Record<string, number> = {}): Record<string, number> {
  return Object.fromEntries(names.map((name, place) => [name, given[name] ?? place]));
}

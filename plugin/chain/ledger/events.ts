import type { List } from "./state";

/** A Substrate event, with its fields named as in the pallet's metadata (snake_case). */
export interface RuntimeEvent {
  pallet: string;
  name: string;
  fields: Record<string, unknown>;
}

/** Every event since genesis. It is part of the state, so events roll back with whatever emitted them. */
export type EventLog = List<RuntimeEvent>;

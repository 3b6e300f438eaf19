import type { Assumptions } from "../../protocol/assumptions";
import type { Balances } from "../ledger/balances";
import type { Blocks } from "../ledger/blocks";
import type { EventLog } from "../ledger/events";
import { PalletError } from "../ledger/pallet-error";
import type { Cell, State } from "../ledger/state";
import type { Revive } from "../revive";

/** What Theseus's own pallets and precompiles stand on. */
export interface TheseusEnvironment {
  state: State;
  events: EventLog;
  balances: Balances;
  blocks: Blocks;
  revive: Revive;
  assumptions: Cell<Assumptions>;
}

export function emitAgentsEvent({ events }: TheseusEnvironment, name: string, fields: Record<string, unknown>): void {
  events.push({ pallet: "Agents", name, fields });
}

export function agentsError(name: string, detail: string): PalletError {
  return new PalletError("Agents", name, detail);
}

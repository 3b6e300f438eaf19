import { MAX_STORAGE_VALUE_BYTES, MAX_TRANSIENT_STORAGE_BYTES } from "../../protocol/limits";
import { asBuffer } from "../bytes";
import { depositForGrowth } from "./contract";
import { figure, reviveError } from "./errors";
import type { Frame } from "./frame";
import type { StorageKey } from "./storage-key";
import type { Cost } from "./weights";
import { STORAGE_COSTS } from "./weights";

type Value = Uint8Array | undefined;
type Operation = keyof typeof STORAGE_COSTS.persistent;

export interface Storage {
  readonly costs: Record<Operation, (oldLength: number, newLength?: number) => Cost>;
  read(frame: Frame, key: StorageKey): Value;
  /** `undefined` deletes. Returns what was there. */
  write(frame: Frame, key: StorageKey, value: Value): Value;
}

const PERSISTENT: Storage = {
  costs: STORAGE_COSTS.persistent,

  read: (frame, key) => frame.contract.storage.get(key.id),

  write(frame, key, value) {
    const { storage } = frame.contract;
    const old = storage.get(key.id);
    const items = Number(value !== undefined) - Number(old !== undefined);
    const bytes = (value?.length ?? 0) - (old?.length ?? 0) + items * key.size;
    if (bytes !== 0 || items !== 0) {
      frame.change.bytes += bytes;
      frame.change.items += items;
      frame.meter.setPendingDeposit(depositForGrowth(frame.change));
    }
    storage.set(key.id, value);
    return old;
  },
};

const TRANSIENT: Storage = {
  costs: STORAGE_COSTS.transient,

  read: (frame, key) => frame.stack.transient.get(frame.self.address + key.id),

  write(frame, key, value) {
    const old = this.read(frame, key);
    if (value !== undefined && (old === undefined || !asBuffer(old).equals(value))) {
      chargeTransient(frame, key, value.length, old === undefined);
    }
    frame.stack.transient.set(frame.self.address + key.id, value);
    return old;
  },
};

/** The pallet counts its journal entry for each write, and its map entry for each new key. */
function chargeTransient(frame: Frame, key: StorageKey, valueLength: number, isNew: boolean): void {
  const vectorBytes = 3 * (frame.stack.world.env.pointerBytes ?? 4);
  const keyBytes = 32 + key.size;
  const needed = frame.transientUsed + valueLength + keyBytes + 2 * vectorBytes + (isNew ? keyBytes + vectorBytes : 0);
  if (needed > frame.transientLimit) {
    throw reviveError(
      "OutOfTransientStorage",
      `The call needed ${figure(needed)} bytes of transient storage and was allowed ${figure(frame.transientLimit)}, of the ` +
        `transaction's ${figure(MAX_TRANSIENT_STORAGE_BYTES)}: enough for 20 slots, or fewer that change again. Use memory or storage.`,
    );
  }
  frame.transientUsed = needed;
}

/** By the flags of a storage syscall. */
export const STORAGE_BY_FLAGS: readonly (Storage | undefined)[] = [PERSISTENT, TRANSIENT];

/** Charges for the largest value that could be there, runs `access`, and gives back what the one found did not need. */
export function metered(frame: Frame, cost: (oldLength: number) => Cost, access: () => Value): Value {
  const worstCase = cost(MAX_STORAGE_VALUE_BYTES);
  frame.meter.charge(worstCase);
  const old = access();
  frame.meter.correct(worstCase, cost(old?.length ?? 0));
  return old;
}

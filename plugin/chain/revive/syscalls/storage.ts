import { assertWithin, reviveError } from "../errors";
import type { Guest } from "../guest";
import { SENTINEL } from "../guest";
import type { Storage } from "../storage";
import { metered, STORAGE_BY_FLAGS } from "../storage";
import type { StorageKey } from "../storage-key";
import { fixedKey, variableKey } from "../storage-key";
import { COSTS } from "../weights";
import { ReturnCode } from "./return-codes";

// Each storage syscall has its flags in a0 and its key's pointer in a1.

export function get(guest: Guest): ReturnCode {
  const value = load(guest, guest.arg(2));
  if (value === undefined) return ReturnCode.KeyNotFound;
  guest.writeBuffer(guest.arg(3), guest.arg(4), value);
  return ReturnCode.Success;
}

export function getOrZero(guest: Guest): void {
  const value = load(guest, SENTINEL);
  const pointer = guest.arg(2);
  if (value?.length !== 32) guest.zero(pointer, 32);
  if (value !== undefined) guest.write(pointer, value.length > 32 ? value.subarray(0, 32) : value);
}

export function set(guest: Guest): number {
  return store(guest, guest.arg(2), guest.arg(3), guest.arg(4));
}

export function setOrClear(guest: Guest): number {
  const pointer = guest.arg(2);
  if (guest.view(pointer, 32).some((byte) => byte !== 0)) return store(guest, SENTINEL, pointer, 32);
  const { frame } = guest;
  const storage = chosenStorage(guest);
  const old = metered(frame, storage.costs.clear, () => storage.write(frame, readKey(guest, SENTINEL), undefined));
  return old?.length ?? SENTINEL;
}

function load(guest: Guest, keyLength: number): Uint8Array | undefined {
  const storage = chosenStorage(guest);
  return metered(guest.frame, storage.costs.get, () => storage.read(guest.frame, readKey(guest, keyLength)));
}

function store(guest: Guest, keyLength: number, pointer: number, length: number): number {
  const storage = chosenStorage(guest);
  const old = metered(
    guest.frame,
    (oldLength) => storage.costs.set(oldLength, length),
    () => {
      assertWithin("storageValue", length);
      return storage.write(guest.frame, readKey(guest, keyLength), guest.read(pointer, length));
    },
  );
  return old?.length ?? SENTINEL;
}

function chosenStorage(guest: Guest): Storage {
  const storage = STORAGE_BY_FLAGS[guest.arg(0)];
  if (storage !== undefined) return storage;
  throw reviveError("InvalidStorageFlags", `The storage flags are ${guest.arg(0)}, and may only be 0 or 1.`);
}

function readKey(guest: Guest, length: number): StorageKey {
  if (length === SENTINEL) return fixedKey(guest.view(guest.arg(1), 32));
  assertWithin("storageKey", length);
  return variableKey(guest.view(guest.arg(1), length));
}

export function getImmutables(guest: Guest): void {
  const { frame, world } = guest;
  guest.meter.charge(COSTS.getImmutables(frame.contract.immutablesLength));
  // Delegated code reads the immutables of the contract that it came from.
  const data = frame.isConstructor ? undefined : world.immutables.get(frame.message.codeAddress);
  if (data === undefined) {
    const cause = frame.isConstructor ? "its constructor has not finished" : "no constructor has set any";
    throw reviveError("InvalidImmutableAccess", `The contract read its immutable variables, but ${cause}.`);
  }
  guest.writeBuffer(guest.arg(0), guest.arg(1), data);
}

export function setImmutables(guest: Guest): void {
  const { frame, world } = guest;
  const length = guest.arg(1);
  assertWithin("immutables", length);
  guest.meter.charge(COSTS.setImmutables(length));
  const data = guest.read(guest.arg(0), length);
  if (!frame.isConstructor || length === 0) {
    throw reviveError("InvalidImmutableAccess", "Only a constructor can set immutable data, and it cannot be empty.");
  }
  frame.cachedContract = { ...frame.contract, immutablesLength: length };
  world.immutables.set(frame.self.address, data);
}

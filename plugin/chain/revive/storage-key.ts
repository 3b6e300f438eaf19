/** A storage key as a string, one character a byte, which a `Map` looks up quickly. */
export type SlotId = string;

export interface StorageKey {
  readonly id: SlotId;
  /** The length of the key once the pallet has hashed it, which deposits and limits count. */
  readonly size: number;
}

/** No byte gives this character, so the two kinds of key never meet. */
const VARIABLE_KEY_MARK = "\u0100";

function toId(bytes: Uint8Array): string {
  return Reflect.apply(String.fromCharCode, undefined, bytes) as string;
}

/** A 32-byte key: the kind that Solidity uses. */
export function fixedKey(bytes: Uint8Array): StorageKey {
  return { id: toId(bytes), size: 32 };
}

export function variableKey(bytes: Uint8Array): StorageKey {
  return { id: VARIABLE_KEY_MARK + toId(bytes), size: 16 + bytes.length };
}

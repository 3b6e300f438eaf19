import { Bytes, type Codec, compact, createCodec, createDecoder, enhanceCodec, u8, Vector } from "scale-ts";

import { encodeHex, startsWithBytes, toBytes } from "./hex";
import type { Hex } from "./types";

// scale-ts trusts its input: it sizes arrays by their claimed length, recurses without limit, repairs bad UTF-8 and
// ignores trailing bytes. These codecs are for bytes from anyone. They throw plain errors, which the caller names.

const MAX_NESTING = 32;
const MAX_ITEMS = 4096;

const utf8Encoder = new TextEncoder();
const utf8Decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export const text: Codec<string> = enhanceCodec(
  Bytes(),
  (value: string) => utf8Encoder.encode(value),
  (bytes) => utf8Decoder.decode(bytes),
);

export function fixedHex(length: number): Codec<Hex> {
  return enhanceCodec(Bytes(length), (value: Hex) => toBytes(value, "field", length), encodeHex);
}

export function list<T>(item: Codec<T>): Codec<T[]> {
  return createCodec(
    Vector.enc(item.enc),
    createDecoder((bytes) => {
      const length = compact.dec(bytes);
      if (length > MAX_ITEMS) throw new Error(`a list claims ${length} items, and the limit is ${MAX_ITEMS}`);
      const items: T[] = [];
      while (items.length < length) items.push(item.dec(bytes));
      return items;
    }),
  );
}

/** An enum with no fields, as the name of its variant. */
export function oneOf<const Name extends string>(names: readonly Name[]): Codec<Name> {
  return enhanceCodec(
    u8,
    (name: Name) => names.indexOf(name),
    (index) => {
      if (index >= names.length) throw new Error(`variant ${index} is none of ${names.join(", ")}`);
      return names[index];
    },
  );
}

/** A codec that contains itself, to a bounded depth. */
export function recursive<T>(build: (self: Codec<T>) => Codec<T>): Codec<T> {
  let depth = 0;
  const self: Codec<T> = createCodec(
    (value: T) => inner.enc(value),
    createDecoder((bytes) => {
      if (depth === MAX_NESTING) throw new Error(`it nests deeper than ${MAX_NESTING} levels`);
      depth++;
      try {
        return inner.dec(bytes);
      } finally {
        depth--;
      }
    }),
  );
  const inner = build(self);
  return self;
}

/** Decodes the value that `bytes` start with, which must be in its one canonical form. */
export function decodePrefix<T>(codec: Codec<T>, bytes: Uint8Array): { value: T; length: number } {
  // The copy matters: scale-ts reads from the start of the underlying buffer, whatever the view's offset.
  const value = codec.dec(new Uint8Array(bytes));
  const canonical = codec.enc(value);
  if (!startsWithBytes(bytes, canonical)) throw new Error("it is cut short or not in canonical form");
  return { value, length: canonical.length };
}

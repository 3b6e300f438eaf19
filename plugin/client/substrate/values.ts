import type { Var } from "@polkadot-api/metadata-builders";

import { encodeHex, isHex, toBytes } from "../../protocol/hex";
import { describeValue } from "./describe-value";
import { UnexpectedChainError } from "./errors";
import type { ChainValue } from "./types";

type Variant = Extract<Var, { type: "enum" }>["value"][string];
export type Shape = Var | Variant;

const MAX_LISTED_VARIANTS = 8;

/** Gives a value the form that polkadot-api encodes. Its codecs check nothing, and would sign wrong bytes. */
export function conform(shape: Shape, value: ChainValue, path: string): unknown {
  const refuse = (): never => {
    throw new UnexpectedChainError(`On this chain ${path} is ${describeShape(shape)}, not ${describeValue(value)}.`);
  };
  const conformAll = (shapeAt: (index: number) => Shape, length = value?.length): unknown[] =>
    Array.isArray(value) && value.length === length
      ? value.map((item, index) => conform(shapeAt(index), item, `${path}[${index}]`))
      : refuse();

  switch (shape.type) {
    case "void":
      return value === undefined ? undefined : refuse();
    case "lookupEntry":
      return conform(shape.value, value, path);
    case "option":
      return value === undefined ? undefined : conform(shape.value, value, path);
    case "compact":
      return toInteger(shape.size, value) ?? refuse();
    case "primitive":
      if (shape.value === "bool") return typeof value === "boolean" ? value : refuse();
      if (shape.value === "str" || shape.value === "char") return typeof value === "string" ? value : refuse();
      return toInteger(shape.value, value) ?? refuse();
    case "tuple":
      return conformAll((index) => shape.value[index], shape.value.length);
    case "sequence":
    case "array": {
      const length = shape.type === "array" ? shape.len : undefined;
      if (!isByte(shape.value)) return conformAll(() => shape.value, length);
      const bytes = value instanceof Uint8Array || isHex(value) ? toBytes(value, path) : refuse();
      if (length === undefined) return bytes;
      return bytes.length === length ? encodeHex(bytes) : refuse();
    }
    case "struct": {
      const fields = Object.entries(shape.value);
      const isComplete = fields.every(([name, field]) => field.type === "option" || name in Object(value));
      if (!isComplete || Object.keys(Object(value)).some((name) => !(name in shape.value))) refuse();
      return Object.fromEntries(fields.map(([name, field]) => [name, conform(field, value[name], `${path}.${name}`)]));
    }
    case "enum": {
      const chosen = isHex(value) ? { type: "Id", value } : typeof value === "string" ? { type: value } : Object(value);
      if (!Object.hasOwn(shape.value, chosen.type)) refuse();
      return { type: chosen.type, value: conform(shape.value[chosen.type], chosen.value, `${path}.${chosen.type}`) };
    }
    default:
      return refuse();
  }
}

/** Writes a type as Rust would, down to `depth` levels. */
export function describeShape(shape: Shape, depth: number = 3): string {
  if (depth < 0) return "…";
  const inner = (each: Shape): string => describeShape(each, depth - 1);
  switch (shape.type) {
    case "void":
      return "()";
    case "lookupEntry":
      return describeShape(shape.value, depth);
    case "primitive":
      return shape.value;
    case "compact":
      return `Compact<${shape.size}>`;
    case "option":
      return `Option<${inner(shape.value)}>`;
    case "sequence":
      return `Vec<${isByte(shape.value) ? "u8" : inner(shape.value)}>`;
    case "array":
      return `[${isByte(shape.value) ? "u8" : inner(shape.value)}; ${shape.len}]`;
    case "tuple":
      return `(${shape.value.map(inner).join(", ")})`;
    case "struct": {
      const fields = Object.entries(shape.value).map(([name, field]) => `${name}: ${inner(field)}`);
      return `{ ${fields.join(", ")} }`;
    }
    case "enum": {
      const names = Object.keys(shape.value);
      return [...names.slice(0, MAX_LISTED_VARIANTS), ...(names.length > MAX_LISTED_VARIANTS ? ["…"] : [])].join(" | ");
    }
    default:
      return shape.type;
  }
}

function isByte(shape: Shape): boolean {
  return shape.type === "primitive" && shape.value === "u8";
}

function toInteger(type: string, value: unknown): number | bigint | undefined {
  if (typeof value !== "bigint" && !Number.isSafeInteger(value)) return undefined;
  const integer = BigInt(value as number | bigint);
  const bits = Number(type.slice(1));
  const wrapped = type.startsWith("i") ? BigInt.asIntN(bits, integer) : BigInt.asUintN(bits, integer);
  if (wrapped !== integer) return undefined;
  return bits > 32 ? integer : Number(integer);
}

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { sync as writeFileAtomically } from "write-file-atomic";
import type { ZodType } from "zod";

import { TheseusError } from "../../protocol/errors";
import { formatIssue } from "../../protocol/schema-issue";
import { printable } from "../../protocol/terminal-text";

const FORMAT_VERSION = 1;
const EXTENSION = ".json";

/** A file of records or of the journal cannot be read or written. */
export class StoreError extends TheseusError {}

/** JSON values by key. */
export interface Store<T> {
  /** It reads nothing, so a damaged value counts too. */
  has(key: string): boolean;
  read(key: string): T | undefined;
  /** Once it returns, the value survives a crash. A crash before then leaves the old value whole. */
  write(key: string, value: T): void;
  remove(key: string): void;
  all(): T[];
}

/** For a chain that ends with the process. */
export function memoryStore<T>(): Store<T> {
  const values = new Map<string, T>();
  return {
    has: (key) => values.has(key),
    read: (key) => values.get(key),
    write: (key, value) => void values.set(key, value),
    remove: (key) => void values.delete(key),
    all: () => [...values.values()],
  };
}

/**
 * One file for each key, so that commands which run together never overwrite each other's values. `remedy` tells a user
 * what to do about a damaged one.
 */
export function fileStore<T extends object>(directory: string, schema: ZodType<T>, remedy: string): Store<T> {
  const pathOf = (key: string): string => join(directory, key + EXTENSION);
  return {
    has: (key) => existsSync(pathOf(key)),
    read: (key) => (existsSync(pathOf(key)) ? readValue(pathOf(key), schema, remedy) : undefined),
    write: (key, value) => writeValue(pathOf(key), value),
    remove: (key) => rmSync(pathOf(key), { force: true }),
    all: () =>
      namesIn(directory)
        .filter((name) => name.endsWith(EXTENSION) && !name.startsWith("."))
        .map((name) => readValue(join(directory, name), schema, remedy)),
  };
}

export function namesIn(directory: string): string[] {
  return existsSync(directory) ? readdirSync(directory).sort() : [];
}

function readValue<T>(path: string, schema: ZodType<T>, remedy: string): T {
  const damaged = (cause: string): StoreError => new StoreError(printable(`${path} is damaged (${cause}). ${remedy}`));
  let content;
  try {
    content = JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    throw damaged((error as NodeJS.ErrnoException).code ?? "it is not JSON");
  }
  if (content?.format > FORMAT_VERSION) {
    throw new StoreError(
      printable(
        `${path} has format ${content.format}, and this version reads ${FORMAT_VERSION}. Upgrade hardhat-theseus.`,
      ),
    );
  }
  if (content?.format !== FORMAT_VERSION) throw damaged("it has no format version");
  const { success, data, error } = schema.safeParse(content);
  if (!success) throw damaged(formatIssue(error.issues[0]));
  return data;
}

function writeValue(path: string, value: object): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileAtomically(path, `${JSON.stringify({ format: FORMAT_VERSION, ...value }, undefined, 2)}\n`);
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    throw new StoreError(printable(`${path} cannot be written (${code}). Make its folder writable.`), { cause });
  }
}

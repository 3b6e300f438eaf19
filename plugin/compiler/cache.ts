import { createHash, randomUUID } from "node:crypto";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import path from "node:path";

import { hasErrors } from "./diagnostics";

/** Part of every key, so entries in another format are never read. */
const FORMAT_VERSION = 1;

export function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex");
}

/** Results stored under the hash of everything that determines them. Any number of builds may share a directory. */
export class ContentCache {
  constructor(
    private readonly directory: string | undefined,
    private readonly ignoreStored = false,
  ) {}

  async read<T>(key: unknown): Promise<T | undefined> {
    if (this.directory === undefined || this.ignoreStored) return undefined;
    try {
      const { checksum, value } = JSON.parse(await readFile(entryPath(this.directory, key), "utf8"));
      return checksum === digest(value) ? value : undefined;
    } catch {
      // Absent or damaged: the caller builds it again.
      return undefined;
    }
  }

  async write(key: unknown, value: unknown): Promise<void> {
    if (this.directory === undefined) return;
    const file = entryPath(this.directory, key);
    const draft = `${file}.${randomUUID()}.tmp`;
    await mkdir(this.directory, { recursive: true });
    try {
      await writeFile(draft, JSON.stringify({ format: FORMAT_VERSION, checksum: digest(value), value }));
      await rename(draft, file);
    } finally {
      await rm(draft, { force: true });
    }
  }

  /** A result that holds an error is not stored, since its cause may be the machine's. */
  async remember<T extends object>(key: unknown, compute: () => Promise<T>): Promise<T> {
    const stored = await this.read<T>(key);
    if (stored !== undefined) return stored;
    const value = await compute();
    if (!hasErrors(value)) await this.write(key, value);
    return value;
  }
}

function entryPath(directory: string, key: unknown): string {
  return path.join(directory, `${digest([FORMAT_VERSION, key])}.json`);
}

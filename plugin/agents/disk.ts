import { readdirSync, readFileSync, statSync } from "node:fs";

import { InvalidAgentError } from "./errors";
import type { TextFile } from "./frontmatter";

const MAX_TEXT_FILE_BYTES = 1024 * 1024;

const FAILURE_MESSAGES: Record<string, string> = {
  ENOENT: "There is no such file or directory. Check the path.",
  ENOTDIR: "This is not a directory. Check the path.",
  EACCES: "Permission to read it was denied.",
};

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** The names in a directory, sorted, without hidden ones. */
export function listDirectory(path: string): string[] {
  const names = explainFailure(path, () => readdirSync(path));
  return names.filter((name) => !name.startsWith(".")).sort();
}

export function isDirectory(path: string): boolean {
  return explainFailure(path, () => statSync(path)).isDirectory();
}

export function readBytes(path: string, maxBytes: number): Uint8Array {
  const stats = explainFailure(path, () => statSync(path));
  if (!stats.isFile()) throw new InvalidAgentError("This is not a regular file.", { file: path });
  if (stats.size > maxBytes) {
    throw new InvalidAgentError(`The file has ${stats.size} bytes, and the limit is ${maxBytes}.`, { file: path });
  }
  return explainFailure(path, () => readFileSync(path));
}

/** Line ends become LF, so that an agent has the same hash and address on every system. */
export function readTextFile(path: string): TextFile {
  const text = decodeText(readBytes(path, MAX_TEXT_FILE_BYTES));
  if (text === undefined) {
    const message = 'The file is not UTF-8 text. Windows tools may save UTF-16 ("Unicode") or ANSI: save it as UTF-8.';
    throw new InvalidAgentError(message, { file: path });
  }
  return { path, text: text.replace(/\r\n?/g, "\n") };
}

export function decodeText(bytes: Uint8Array): string | undefined {
  try {
    return bytes.includes(0) ? undefined : utf8.decode(bytes);
  } catch {
    return undefined;
  }
}

function explainFailure<T>(path: string, access: () => T): T {
  try {
    return access();
  } catch (cause) {
    const { code = "" } = cause as NodeJS.ErrnoException;
    throw new InvalidAgentError(FAILURE_MESSAGES[code] ?? `It cannot be read (${code}).`, { file: path }, { cause });
  }
}

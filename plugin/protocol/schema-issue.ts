import { printable } from "./terminal-text";

/** One of zod's issues as `path.to.field: message`, safe to print. `root` names the value that was checked. */
export function formatIssue({ path, message }: { path: PropertyKey[]; message: string }, root?: string): string {
  const place = (root === undefined ? path : [root, ...path]).join(".");
  return printable(place === "" ? message : `${place}: ${message}`);
}

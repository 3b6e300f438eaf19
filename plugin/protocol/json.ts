/** JSON text, with a bigint as a string of digits. That is how tools and `--json` give integers. */
export function toJsonText(value: unknown, indent?: number): string {
  const replacer = (_key: string, item: unknown): unknown => (typeof item === "bigint" ? String(item) : item);
  return JSON.stringify(value, replacer, indent) ?? "null";
}

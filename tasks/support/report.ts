import { toJsonText } from "../../plugin/protocol/json";
import { printable } from "../../plugin/protocol/terminal-text";

/** What a task has to say. */
export interface Report {
  /** For `--json`, and for `hre.run`. */
  data: object;
  /** Safe to print. */
  text: string;
  /** The task did its work, and the outcome is bad: a failed run, say. */
  failed?: boolean;
}

export type Field = [label: string, value: unknown];

/** A bigint becomes decimal text. The escapes of `printable` are JSON's own, so they change no value. */
export function toJson(data: unknown, indent?: number): string {
  return printable(toJsonText(data, indent), { multiline: true });
}

/** A line for each field that has a value. A value's further lines are indented, so that none can pose as a field. */
export function formatFields(fields: Field[]): string {
  const shown = fields.filter(([, value]) => value !== undefined && value !== "");
  const width = Math.max(...shown.map(([label]) => label.length)) + 2;
  const format = (value: unknown): string =>
    printable(String(value), { multiline: true }).replaceAll("\n", `\n${" ".repeat(width)}`);
  return shown.map(([label, value]) => printable(label).padEnd(width) + format(value)).join("\n");
}

export function formatTable(rows: unknown[][]): string {
  const cells = rows.map((row) => row.map((cell) => printable(String(cell))));
  const widths = cells[0].map((_, column) => cells.reduce((widest, row) => Math.max(widest, row[column].length), 0));
  const formatRow = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column])).join("  ");
  return cells.map((row) => formatRow(row).trimEnd()).join("\n");
}

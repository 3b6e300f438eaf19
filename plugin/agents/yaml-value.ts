import type * as Yaml from "yaml";

import { findIntended, suggest } from "../protocol/suggest";
import { quote } from "../protocol/terminal-text";
import { InvalidAgentError, type SourceLocation, withLocation } from "./errors";
import { parseYamlDocument, yaml, type YamlDocument } from "./yaml-document";

/** Parses YAML that starts at `firstLine` of `file`. What is doubtful in it is later added to `warnings`. */
export function parseYaml(text: string, file: string, firstLine: number, warnings: string[]): YamlValue {
  const source = parseYamlDocument(text, file, firstLine);
  return new YamlValue({ ...source, warnings }, source.document.contents, "The YAML", source.locate(0));
}

/** A YAML value that knows its name and line, read as the type that the caller expects. */
export class YamlValue {
  private readonly node: unknown;

  constructor(
    private readonly source: YamlDocument & { warnings: string[] },
    node: unknown,
    private readonly label: string,
    readonly location: SourceLocation,
  ) {
    this.node = yaml().isAlias(node) ? node.resolve(source.document) : node;
    if (this.node === undefined)
      throw this.error(`${label} starts with *, which YAML reads as a reference. Put it in quotes.`);
  }

  /** A key with nothing after it, or with `null`. */
  get isEmpty(): boolean {
    return this.node === null || this.scalar?.value === null;
  }

  get isEmptyList(): boolean {
    return yaml().isSeq(this.node) && this.node.items.length === 0;
  }

  get isMap(): boolean {
    return yaml().isMap(this.node);
  }

  /** The parsed value of a scalar: text, a number or a boolean. */
  get scalarValue(): unknown {
    return this.scalar?.value;
  }

  private get scalar(): Yaml.Scalar | undefined {
    return yaml().isScalar(this.node) ? this.node : undefined;
  }

  error(message: string): InvalidAgentError {
    return new InvalidAgentError(message, this.location);
  }

  warn(message: string): void {
    this.source.warnings.push(withLocation(message, this.location));
  }

  mismatch(expected: string): InvalidAgentError {
    const collection = this.isMap ? "a map" : "a list";
    const found = this.isEmpty ? "empty" : this.scalar ? quote(this.scalar.source) : collection;
    return this.error(`${this.label} must be ${expected}, but is ${found}.`);
  }

  /** The text as written, so that `id: 1.10` stays "1.10". */
  text(): string {
    const { source, type, comment } = this.scalar ?? {};
    if (this.isEmpty || source === undefined || source.trim() === "") throw this.mismatch("text");
    if (type === "PLAIN" && /^\S/.test(comment ?? "")) {
      this.warn(`YAML reads ${quote(`#${comment}`)} as a comment. To keep it, put the value in quotes.`);
    }
    return source;
  }

  optionalText(): string | undefined {
    return this.isEmpty || this.scalarValue === "" ? undefined : this.text().trim();
  }

  boolean(): boolean {
    if (typeof this.scalarValue !== "boolean") throw this.mismatch("true or false");
    return this.scalarValue;
  }

  /** A YAML list, or one line cut at `separator`. */
  list(separator = /[\s,]+/): { text: string; location: SourceLocation }[] {
    if (yaml().isSeq(this.node)) {
      const items = this.node.items.map((item) => this.child(item, item, `Each item of ${this.label}`));
      return items.map((item) => ({ text: item.text(), location: item.location }));
    }
    if (this.isMap) throw this.mismatch("a list");
    const words = (this.optionalText() ?? "").split(separator).map((word) => word.trim());
    return words.filter((word) => word !== "").map((text) => ({ text, location: this.location }));
  }

  entries(): Map<string, YamlValue> {
    if (this.isEmpty) return new Map();
    if (!yaml().isMap(this.node)) throw this.mismatch('lines of "key: value", with a space after the colon');
    return new Map(this.node.items.map(({ key, value }) => [String(key), this.child(value, key, quote(String(key)))]));
  }

  /** A map of known keys. Any other key is an error, unless `lenient` and it looks like none of them: then a warning. */
  fields<Key extends string>(keys: readonly Key[], { lenient = false } = {}): Partial<Record<Key, YamlValue>> {
    const fields: Partial<Record<Key, YamlValue>> = {};
    for (const [key, value] of this.entries()) {
      if (keys.includes(key as Key)) fields[key as Key] = value;
      else if (lenient && findIntended(key, keys) === undefined)
        value.warn(`The key ${quote(key)} is unknown and has no effect.`);
      else throw value.error(`The key ${quote(key)} is unknown. ${suggest(key, keys)}`);
    }
    return fields;
  }

  json(): string {
    if (!yaml().isMap(this.node)) throw this.mismatch("a map");
    try {
      return JSON.stringify(this.node.toJS(this.source.document));
    } catch {
      throw this.error(
        `${this.label} has YAML references that are missing, circular or too many. Write the values out.`,
      );
    }
  }

  private child(node: unknown, start: unknown, label: string): YamlValue {
    const offset = yaml().isNode(start) ? start.range?.[0] : undefined;
    return new YamlValue(this.source, node, label, offset === undefined ? this.location : this.source.locate(offset));
  }
}

import type * as Yaml from "yaml";

import { printable, quote } from "../protocol/terminal-text";
import { InvalidAgentError, type SourceLocation } from "./errors";

const MAX_LENGTH = 64 * 1024;
const MAX_NESTING = 64;
/** The library searches the whole document for each reference. */
const MAX_REFERENCES = 100;

/** A line such as `description: Reads this: a price`, which YAML takes for a map inside a map. */
const PROSE_LINE = /^(\s*(?:name|description):[ \t]+)([^\s"'[{|>].*)$/;

export const yaml = (): typeof Yaml => require("yaml");

export interface YamlDocument {
  document: Yaml.Document;
  locate(offset: number): SourceLocation & { line: number };
}

/** Parses YAML that starts at `firstLine` of `file`, within limits, and forgives an unquoted colon in prose. */
export function parseYamlDocument(text: string, file: string, firstLine: number): YamlDocument {
  const start = { file, line: firstLine };
  if (text.length > MAX_LENGTH) {
    throw new InvalidAgentError(`The YAML has ${text.length} characters, and the limit is ${MAX_LENGTH}.`, start);
  }
  let parsed = parse(text, start);
  const faulty = new Set(parsed.document.errors.map(({ pos }) => parsed.locate(pos[0]).line - firstLine));
  const lines = text.split("\n").map((line, index) => (faulty.has(index) ? quoteProse(line) : line));
  const repaired = lines.join("\n");
  if (repaired !== text) parsed = parse(repaired, start);
  assertWellFormed(parsed);
  return parsed;
}

function parse(text: string, start: Required<SourceLocation>): YamlDocument {
  if (nestsTooDeeply(text)) throw new InvalidAgentError(`The YAML nests deeper than ${MAX_NESTING} levels.`, start);
  const lineCounter = new (yaml().LineCounter)();
  // The library's own check for duplicate keys takes quadratic time, and does not name the key.
  const document = yaml().parseDocument(text, {
    lineCounter,
    prettyErrors: false,
    stringKeys: true,
    uniqueKeys: false,
  });
  return {
    document,
    locate: (offset) => ({ file: start.file, line: start.line + lineCounter.linePos(offset).line - 1 }),
  };
}

/** Building a document recurses, and a stack overflow there can abort the process, so depth is measured first. */
function nestsTooDeeply(text: string): boolean {
  const { Lexer, Parser } = yaml();
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > MAX_NESTING) return true;
  }
  return false;
}

function quoteProse(line: string): string {
  return line.replace(PROSE_LINE, (_, key: string, prose: string) => key + JSON.stringify(prose.trimEnd()));
}

function assertWellFormed({ document, locate }: YamlDocument): void {
  const error = document.errors[0] ?? document.warnings[0];
  if (error !== undefined) {
    const message = `This is not valid YAML: ${printable(error.message)}. Check the indentation, and put text in quotes.`;
    throw new InvalidAgentError(message, locate(error.pos[0]));
  }
  const refuse = (message: string, node: unknown) =>
    new InvalidAgentError(message, locate((node as Yaml.Node).range?.[0] ?? 0));
  let references = 0;
  yaml().visit(document, {
    Alias(_, alias) {
      if (++references > MAX_REFERENCES) throw refuse(`The YAML has more than ${MAX_REFERENCES} references.`, alias);
    },
    Map(_, map) {
      const seen = new Set<string>();
      for (const { key } of map.items) {
        if (seen.has(String(key))) throw refuse(`The key ${quote(String(key))} is given twice. Keep one.`, key);
        seen.add(String(key));
      }
    },
  });
}

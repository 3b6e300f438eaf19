import { digest } from "./cache";
import { contractDefinitions } from "./program";
import type { CompilerOutput } from "./standard-json";

const STRING = String.raw`"(?:[^"\\\n]|\\.)*"`;
// solc prints each comment on one line, and may quote source text in it that holds anything but a line break.
const STRING_OR_COMMENT = new RegExp(String.raw`(${STRING})|///.*|/\*\*(?:${STRING}|[^"\n])*?\*/`, "g");
const OBJECT_REFERENCE = /\b(object |dataoffset\(|datasize\()"([\w$]+?_\d+)(_deployed)?"/g;
const METADATA = /^\s*data "\.metadata" hex"\w*"$/gm;
const NUMBERED_NAME = new RegExp(
  String.raw`(loadimmutable\(\s*|setimmutable\(\s*\w+,\s*)("\d+")|${STRING}|([\w$.]*_\d[\w$.]*)`,
  "g",
);

function withoutComments(yul: string): string {
  return yul.replace(STRING_OR_COMMENT, "$1");
}

/**
 * solc names a Yul object after its contract's AST id, which depends on what else was compiled. Names made from
 * fully qualified names let a parent refer to a child that was compiled apart from it.
 */
export function withStableObjectNames(yul: string, output: CompilerOutput): string {
  const names = new Map(
    contractDefinitions(output).map(({ file, name, node }) => [`${name}_${node.id}`, `${name}_${digest(file)}`]),
  );
  return withoutComments(yul).replace(
    OBJECT_REFERENCE,
    (_, keyword: string, name: string, suffix = "") => `${keyword}"${names.get(name) ?? name}${suffix}"`,
  );
}

/** Equal for programs that differ only in layout, source metadata and the AST ids in their names. */
export function fingerprint(yul: string): string {
  const numbers = new Map<string, number>();
  const renumber = (name: string): string => {
    if (!numbers.has(name)) numbers.set(name, numbers.size);
    return `#${numbers.get(name)}`;
  };
  const renamed = yul
    .replace(METADATA, "")
    .replace(NUMBERED_NAME, (text, call?: string, immutable?: string, name?: string) => {
      if (immutable !== undefined) return call!.replace(/[\w$.]*_\d[\w$.]*/, renumber) + renumber(immutable);
      return name === undefined ? text : renumber(name);
    });
  return digest(renamed.match(new RegExp(String.raw`${STRING}|[\w$.#]+|\S`, "g")));
}

/** The fully qualified names of the public libraries that the program calls. */
export function linkedLibraries(yul: string): string[] {
  const calls = yul.matchAll(new RegExp(String.raw`\blinkersymbol\(\s*(${STRING})`, "g"));
  // Yul escapes each byte of a non-ASCII name as \xNN.
  const unescape = (literal: string): string =>
    decodeURIComponent(literal.slice(1, -1).replaceAll("%", "%25").replaceAll("\\x", "%"));
  return [...new Set([...calls].map(([, literal]) => unescape(literal)))].sort();
}

/** A source name as Yul writes it, which is how resolc looks up a library. */
export function escapeName(name: string): string {
  return name.replace(/\P{ASCII}+/gu, (text) => encodeURIComponent(text).toLowerCase().replaceAll("%", "\\x"));
}

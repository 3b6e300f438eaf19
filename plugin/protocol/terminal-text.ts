// Controls (with ESC and C1), bidirectional overrides, Unicode's line breaks and unpaired surrogates.
const UNSAFE_CHARACTERS = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}\p{Cs}]/gu;
const SHORT_ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };
const MAX_QUOTED_LENGTH = 80;

/**
 * Makes a user's or an agent's text safe to print. Characters that could move the cursor, change colours, reorder the
 * line or start a new one are shown as escapes such as `\u001b`. With `multiline`, line feeds and tabs are kept.
 */
export function printable(text: string, { multiline = false }: { multiline?: boolean } = {}): string {
  return text.replace(UNSAFE_CHARACTERS, (character) => {
    if (multiline && (character === "\n" || character === "\t")) return character;
    return SHORT_ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}

/** Shows an offending value in a message: printable, cut to a line, and in quotes if it is text. */
export function quote(value: unknown): string {
  const shown = printable(shorten(String(value), MAX_QUOTED_LENGTH));
  return typeof value === "string" ? `"${shown}"` : shown;
}

/** Cuts text to `maxLength` characters, and marks the cut. */
export function shorten(text: string, maxLength: number): string {
  return text.length > maxLength ? `${text.slice(0, maxLength)}…` : text;
}

import { InvalidAgentError } from "./errors";
import { parseYaml, type YamlValue } from "./yaml-value";

/** A file's path and its text, with LF line ends and no byte-order mark. */
export interface TextFile {
  path: string;
  text: string;
}

interface Markdown {
  frontmatter: YamlValue;
  /** What follows the frontmatter, trimmed at both ends as Theseus's compiler does. */
  body: string;
  bodyLine: number;
}

export function parseMarkdown({ path, text }: TextFile, warnings: string[]): Markdown {
  const lines = text.split("\n");
  const isFence = (line: string) => line.trimEnd() === "---";
  const open = lines.findIndex((line) => line.trim() !== "");
  if (open === -1 || !isFence(lines[open])) {
    const message = 'The file must start with frontmatter: a line of "---", lines of "key: value", and "---" again.';
    throw new InvalidAgentError(message, { file: path, line: Math.max(open, 0) + 1 });
  }
  const close = lines.findIndex((line, index) => index > open && isFence(line));
  if (close === -1) {
    const message = 'The frontmatter that starts here never ends. Put a line of "---" after its last key.';
    throw new InvalidAgentError(message, { file: path, line: open + 1 });
  }
  return {
    frontmatter: parseYaml(lines.slice(open + 1, close).join("\n"), path, open + 2, warnings),
    body: lines
      .slice(close + 1)
      .join("\n")
      .trim(),
    bodyLine: close + 2,
  };
}

import GithubSlugger from "github-slugger";
import MarkdownIt from "markdown-it";
import fs from "node:fs";
import path from "node:path";

export const ROOT = path.resolve(__dirname, "../..");

export interface Block {
  /** Such as `docs/guide.md:9`. */
  place: string;
  language: string;
  /** The file that it is, given on its fence as `title="agents/judge/tools.yaml"`. */
  title?: string;
  code: string;
}

export interface Page {
  /** Its path from the repository's root. */
  name: string;
  text: string;
  blocks: Block[];
  /** Its inline code. */
  spans: string[];
  links: string[];
  anchors: string[];
}

export function parsePage(name: string, text: string): Page {
  const tokens = new MarkdownIt().parse(text, {});
  const inline = tokens.flatMap(({ children }) => children ?? []);
  const slugger = new GithubSlugger();
  return {
    name,
    text,
    blocks: tokens
      .filter(({ type }) => type === "fence" || type === "code_block")
      .map(({ info, content, map }) => ({
        place: `${name}:${map[0] + 1}`,
        language: info.split(" ")[0],
        title: /title="(.+)"/.exec(info)?.[1],
        code: content,
      })),
    spans: inline.filter(({ type }) => type === "code_inline").map(({ content }) => content),
    links: inline.flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? []),
    anchors: tokens
      .filter((_, at) => tokens[at - 1]?.type === "heading_open")
      .map(({ children }) => slugger.slug(children.map(({ content }) => content).join(""))),
  };
}

export const PAGES = ["README.md", ...fs.readdirSync(path.join(ROOT, "docs")).map((name) => `docs/${name}`)]
  .filter((name) => name.endsWith(".md"))
  .map((name) => parsePage(name, fs.readFileSync(path.join(ROOT, name), "utf8")));

export const pageNamed = (name: string) => PAGES.find((page) => page.name === name);

import path from "node:path";

import { withImports } from "../../plugin/init/scaffold";
import type { Block, Page } from "./pages";
import { SURROUNDINGS } from "./surroundings";

const isScript = ({ language }: Block) => language === "ts" || language === "js";

/** What is done with a block: the first row that fits it. A block that fits none fails the tests. */
const KINDS = {
  /** Compiled with the page's `member` blocks, which go into the first such contract. */
  contract: ({ language, code }) => language === "solidity" && /^pragma /m.test(code),
  member: ({ language, code }) => language === "solidity" && /^function /m.test(code),
  /** Loaded by Hardhat. */
  config: (block) => isScript(block) && /^module\.exports\b/m.test(block.code),
  /** Run by Node, against a node. */
  program: ({ title }) => title?.endsWith(".mjs"),
  /** Run by `hardhat test` on a new chain: all of a page's, in order, in one scope. */
  statements: isScript,
  /** Its directory is built. */
  agentFile: ({ title }) => title?.startsWith("agents/"),
  /** Replayed by its page's surroundings. */
  recording: ({ title }) => title?.startsWith("recordings/"),
  /** Its `hardhat` commands are checked against the tasks. */
  shell: ({ language }) => language === "sh",
  illustration: ({ language }) => language === "text" || language === "mermaid",
} satisfies Record<string, (block: Block) => boolean>;

type Kind = keyof typeof KINDS;

export const kindOf = (block: Block) => Object.keys(KINDS).find((kind) => KINDS[kind](block)) as Kind | undefined;

export const blocksOf = (pages: Page[], ...kinds: Kind[]) =>
  pages.flatMap(({ blocks }) => blocks).filter((block) => kinds.includes(kindOf(block)));

const stemOf = ({ name }: Page) => path.basename(name, ".md");

export const testFileOf = (page: Page) => `test/${stemOf(page)}.ts`;

export const configFileOf = ({ place }: Block) => `${place.replace(/\W/g, "-")}.config.js`;

/** The files that a page adds to a Hardhat project. */
export function filesOf(page: Page): Record<string, string> {
  return Object.fromEntries([
    ...contractsOf(page).map(({ title, code }, at) => [title ?? `contracts/${stemOf(page)}-${at}.sol`, code]),
    ...blocksOf([page], "config").map((block) => [configFileOf(block), block.code]),
    ...blocksOf([page], "program", "agentFile", "recording").map(({ title, code }) => [title, code]),
    ...(hasTest(page) ? [[testFileOf(page), testOf(page)]] : []),
  ]);
}

export const hasTest = (page: Page) => blocksOf([page], "statements").length > 0 || page.name in SURROUNDINGS;

function contractsOf(page: Page): Block[] {
  const [first, ...others] = blocksOf([page], "contract");
  const members = blocksOf([page], "member").map(({ code }) => code);
  if (members.length === 0) return blocksOf([page], "contract");
  if (first === undefined) throw new Error(`${page.name} has a function, and no contract to put it in.`);
  return [{ ...first, code: first.code.replace(/}\s*$/, () => `${members.join("\n")}}\n`) }, ...others];
}

function testOf(page: Page): string {
  const IMPORT = /^import [^;]+;\n/gm;
  const { before = "", after = "" } = SURROUNDINGS[page.name] ?? {};
  const code = [before, ...blocksOf([page], "statements").map((block) => withImports(block.code)), after].join("\n");
  const imports = ['import assert from "node:assert/strict";\n', 'import hre from "hardhat";\n'];
  const body = code.replace(IMPORT, "");
  return `${[...new Set([...imports, ...(code.match(IMPORT) ?? [])])].join("")}
describe("${page.name}", () => {
  before(() => hre.network.provider.send("hardhat_reset"));
  ${/^it\(/m.test(body) ? body : `it("runs", async () => {\n${body}\n});`}
});
`;
}

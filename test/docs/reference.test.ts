import { expect } from "chai";
import hre from "hardhat";
import fs from "node:fs";
import path from "node:path";

import * as client from "../../plugin/client";
import { ASSUMPTIONS } from "../../plugin/protocol/assumptions";
import { NATIVE_TOOL_NAMES } from "../../plugin/protocol/native-tools";
import { type Page, pageNamed, PAGES, parsePage, ROOT } from "./pages";

function brokenLinks(page: Page): string[] {
  return page.links.filter((link) => {
    if (URL.canParse(link)) return false;
    const [file, anchor] = decodeURI(link).split("#");
    const target = file === "" ? page.name : path.posix.join(path.posix.dirname(page.name), file);
    return anchor === undefined
      ? !fs.existsSync(path.join(ROOT, target))
      : !pageNamed(target)?.anchors.includes(anchor);
  });
}

function undocumented(names: string[], pages = PAGES): string[] {
  expect(names).to.have.lengthOf.above(0);
  const words = new Set(
    pages.flatMap(({ spans }) =>
      spans.flatMap((span) => span.match(/[\w.]+/g)?.flatMap((word) => [word, ...word.split(".")])),
    ),
  );
  return names.filter((name) => !words.has(name));
}

describe("the docs", () => {
  it("have no broken link or anchor", () => {
    for (const page of PAGES) expect(brokenLinks(page), page.name).to.deep.equal([]);

    const wrong = parsePage("docs/guide.md", "[a](gone.md) [b](helpers.md#gone) [c](#gone) [d](helpers.md#errors)");
    expect(brokenLinks(wrong)).to.deep.equal(["gone.md", "helpers.md#gone", "#gone"]);
  });

  it("name every helper, injection and method of an agent", async () => {
    const agent = await hre.theseus.registerAgent({ name: "Documented", prompt: "You are described." });
    for (const object of [hre.theseus, hre.theseus.inject, agent]) {
      expect(undocumented(Object.keys(object))).to.deep.equal([]);
    }
  });

  it("name every export of hardhat-theseus/client", () => {
    expect(undocumented(Object.keys(client))).to.deep.equal([]);
  });

  it("name every native tool", () => {
    expect(undocumented([...NATIVE_TOOL_NAMES], [pageNamed("docs/native-tools.md")])).to.deep.equal([]);
  });

  it("list every assumption with every reading", () => {
    const rows = pageNamed("docs/assumptions.md").text.split("\n");
    for (const [name, { readings }] of Object.entries(ASSUMPTIONS)) {
      const row = rows.find((line) => line.startsWith(`| \`${name}\``));
      for (const reading of readings) expect(row, name).to.contain(`\`${reading}\``);
    }
  });
});

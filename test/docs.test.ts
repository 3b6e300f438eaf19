import { expect } from "chai";
import fs from "node:fs";
import path from "node:path";

import { ASSUMPTIONS } from "../plugin/protocol/assumptions";
import { scaffold } from "../plugin/init/scaffold";
import { Project } from "./support/project";

const ROOT = path.resolve(__dirname, "..");
const read = (page) => fs.readFileSync(path.join(ROOT, page), "utf8");
const codeOf = (page, language) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(([, code]) => code).join("\n");

describe("the docs", () => {
  it("have code that runs, in the project that init writes", async function () {
    this.timeout(300_000);
    const tests = { "test/readme.ts": codeOf("README.md", "ts"), "test/guide.ts": codeOf("docs/guide.md", "ts") };
    const project = new Project({
      "hardhat.config.ts": codeOf("README.md", "js"),
      "tsconfig.json": '{ "compilerOptions": { "module": "nodenext", "target": "es2022" } }',
      "contracts/Oracle.sol": codeOf("README.md", "solidity"),
      ...tests,
    });
    try {
      scaffold(project.root);
      const { status, output } = await project.hardhat("test", ...Object.keys(tests));
      expect(output).to.contain(`${Object.values(tests).join("\n").match(/^it\(/gm).length} passing`);
      expect(status).to.equal(0);
    } finally {
      project.remove();
    }
  });

  it("list every assumption with every reading", () => {
    const rows = read("docs/assumptions.md").split("\n");
    for (const [name, { readings }] of Object.entries(ASSUMPTIONS)) {
      const row = rows.find((line) => line.startsWith(`| \`${name}\``));
      for (const reading of readings) expect(row, name).to.contain(`\`${reading}\``);
    }
  });
});

import { expect } from "chai";
import fs from "node:fs";
import path from "node:path";

import { DEVNET_SUBSTRATE_URL } from "../../plugin/protocol/chain";
import { Project } from "../support/project";
import { startRealChain } from "./real-chain";

describe("the client's page", function () {
  this.timeout(120_000);

  it("has an example that runs, and whose process ends by itself", async () => {
    const page = fs.readFileSync(path.resolve(__dirname, "../../docs/client.md"), "utf8");
    const [, example] = /^```js\n(.*?)^```/ms.exec(page);
    const real = await startRealChain();
    const project = new Project({ "ask.mjs": example.replace(DEVNET_SUBSTRATE_URL, real.node.substrateUrl) });
    try {
      await real.respond("It did.");
      project.env.ORACLE = (await real.deploy("QuestionOracle", [real.agent.id])).address;
      expect(await project.node("ask.mjs")).to.include({ status: 0, output: "It did.\nIt did.\n" });
    } finally {
      project.remove();
      await real.node.close();
    }
  });
});

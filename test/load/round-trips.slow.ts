import { expect } from "chai";
import hre from "hardhat";

import { isolateTests } from "../support/callbacks";

describe("10,000 round trips in one process", () => {
  isolateTests();

  it("each get their own answer, and the first is still stored at the end", async () => {
    const agent = await hre.theseus.registerAgent("agents/oracle", {
      respond: ({ prompt }) => `Re: ${prompt}`,
      endowment: "10000 THE",
    });
    const oracle = await hre.viem.deployContract("QuestionOracle", [agent.id]);
    const ids = [];
    for (let at = 0; at < 10_000; at++) {
      const { text, requestId } = await hre.theseus.waitForCallback(oracle.write.ask([`${at}`]));
      expect(text).to.equal(`Re: ${at}`);
      ids.push(requestId);
    }
    expect(new Set(ids).size).to.equal(10_000);
    expect(await oracle.read.answers([ids[0]])).to.equal("Re: 0");
  }).timeout(300_000);
});

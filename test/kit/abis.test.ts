import { expect } from "chai";
import { readFileSync } from "node:fs";
import { toFunctionSelector } from "viem";
import { agentCallbackAbi, agentsAbi } from "../../plugin/protocol/abis";
import { ABIS_FILE, renderAbis } from "../../scripts/generate-abis";

describe("the generated ABIs", () => {
  it("match the Solidity (if not, run `npm run generate:abis`)", async () => {
    expect(readFileSync(ABIS_FILE, "utf8")).to.equal(await renderAbis());
  }).timeout(60_000);

  it("have the selectors of the signatures that Theseus publishes", () => {
    expect(toFunctionSelector(agentsAbi[0])).to.equal("0xad2857dd");
    expect(toFunctionSelector(agentCallbackAbi[0])).to.equal("0x803ec845");
  });
});

import { expect } from "chai";
import hre from "hardhat";
import { isolateTests } from "./support";

describe("the example agents", () => {
  isolateTests();

  for (const name of ["oracle", "arbiter", "reviewer"]) {
    it(`${name} has no native tools, so it cannot call a consumer itself`, async () => {
      const { id } = await hre.theseus.registerAgent(`agents/${name}`);
      expect((await hre.theseus.getAgent(id))?.nativeTools).to.deep.equal([]);
    });
  }
});

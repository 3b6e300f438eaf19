import { expect } from "chai";
import { HardhatPluginError } from "hardhat/plugins";

import { validateTheseusConfig } from "../../plugin/hardhat/config-schema";

describe("the theseus block of the config", () => {
  const mistakes = [
    [{ costReport: "yes" }, "theseus.costReport: Expected boolean"],
    [{ embedded: { assumptions: { expiry: "loud" } } }, "expiry cannot be loud"],
  ] as const;

  it("is refused with a plain message, and not as a crash", () => {
    for (const [theseus, message] of mistakes) {
      expect(() => validateTheseusConfig({ theseus } as never)).to.throw(HardhatPluginError, message);
    }
  });
});

import { expect } from "chai";

import { generateCases, SUITES } from "./cases";
import { observe } from "./observe";
import { fingerprint, readRecording } from "./recording";

describe("The PolkaVM engine beside the polkavm crate's interpreter", () => {
  for (const suite of SUITES) {
    it(`gives the same verdicts, registers, memory, fuel and traps on ${suite.size} ${suite.name}`, () => {
      const recorded = readRecording()[suite.name];
      const cases = generateCases(suite, 0, suite.size);
      expect(fingerprint(cases)).to.equal(recorded.fingerprint, "the cases changed: run npm run conformance:record");
      cases.forEach((input, seed) => expect(observe(input)).to.equal(recorded.outcomes[seed], `seed ${seed}`));
    }).timeout(60_000);
  }
});

import { expect } from "chai";

import { ASSUMPTIONS, DEFAULT_ASSUMPTIONS, InvalidAssumptionError } from "../../plugin/protocol/assumptions";
import { formatReading, otherReadings, parseReadings, parseSelection } from "../../plugin/testing/readings";

describe("the text of --assumptions", () => {
  it("reads back every reading as it is printed", () => {
    const readings = otherReadings(parseSelection("all").swept, DEFAULT_ASSUMPTIONS);
    expect(readings).to.have.length(Object.values(ASSUMPTIONS).flatMap(({ readings }) => readings.slice(1)).length);
    for (const reading of readings) {
      expect(parseSelection(formatReading(reading))).to.deep.equal({
        fixed: { [reading.name]: reading.value },
        swept: [],
      });
    }
  });

  it("ignores spaces and letter case", () => {
    expect(parseSelection(" Output = WRAPPED, latencyblocks=7,expiry=All")).to.deep.equal({
      fixed: { output: "wrapped", latencyBlocks: 7 },
      swept: ["expiry"],
    });
  });

  it("names what it cannot read", () => {
    for (const [text, message] of [
      ["", "Write all, or name=value"],
      ["output", 'Cannot read "output"'],
      ["output=bare=1", "Cannot read"],
      ["outptu=all", 'no assumption "outptu"'],
      ["__proto__=1", 'no assumption "__proto__"'],
      ["output=loud", '"bare", "wrapped"'],
      ["latencyBlocks=0", "whole number from 1"],
      ["output=bare,OUTPUT=wrapped", "twice"],
    ]) {
      expect(() => parseSelection(text), text).to.throw(InvalidAssumptionError, message);
    }
  });
});

describe("the text of --assume", () => {
  it("is read as that of --assumptions is, but cannot sweep", () => {
    expect(parseReadings("--assume", "Output = WRAPPED,latencyblocks=7")).to.deep.equal({
      output: "wrapped",
      latencyBlocks: 7,
    });
    expect(() => parseReadings("--assume", "output=bare,output=wrapped")).to.throw('--assume names "output" twice');
    expect(() => parseReadings("--assume", "output=all")).to.throw("output cannot be all");
  });
});

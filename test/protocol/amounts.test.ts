import { expect } from "chai";

import { formatThe, formatWei, InvalidAmountError, parseAmount, weiToPlanck } from "../../plugin/protocol/amounts";
import { seededRandom } from "../support/random";

describe("amounts", () => {
  const accepted = [
    ["1.5 THE", 1_500_000_000_000_000_000n],
    [" 1.5the ", 1_500_000_000_000_000_000n],
    [".5\u00a0THE", 500_000_000_000_000_000n],
    ["1_000 THE", 10n ** 21n],
    ["100 planck", 100_000_000n],
    ["0.5 Planck", 500_000n],
    ["1 wei", 1n],
    ["1.0 wei", 1n],
    ["9007199254740993.000000000000000001 THE", 9_007_199_254_740_993_000_000_000_000_000_001n],
    ["0", 0n],
  ] as const;
  for (const [text, wei] of accepted) it(`reads "${text}"`, () => expect(parseAmount(text)).to.equal(wei));

  const refused = [
    ["1", "has no unit"],
    ["1 ETH", "unknown unit"],
    ["0 constructor", "unknown unit"],
    ["1,500 THE", "comma"],
    ["-1 THE", "zero or more"],
    ["1e3 THE", "plain decimal"],
    ["1 000 THE", "plain decimal"],
    ["THE", "plain decimal"],
    ["", "plain decimal"],
    ["0.5 wei", "finer than one wei"],
    ["0.0000000000000000001 THE", "at most 18 decimal places"],
    [`${2n ** 256n} wei`, "256 bits"],
    ["9".repeat(1000), "longer than 200"],
    [1.5, "is not text"],
  ] as const;
  for (const [text, cause] of refused) {
    it(`refuses "${String(text).slice(0, 30)}"`, () => {
      expect(() => parseAmount(text as string)).to.throw(InvalidAmountError, cause);
    });
  }

  it("converts to planck only when nothing is lost", () => {
    expect(weiToPlanck(parseAmount("1 THE"))).to.equal(10n ** 12n);
    expect(() => weiToPlanck(1_000_001n)).to.throw(InvalidAmountError, "not a whole number of planck");
  });

  it("shows every digit and no more", () => {
    expect([0n, 1n, 10n ** 13n, -1_500_000_000_000n].map(formatThe)).to.deep.equal([
      "0 THE",
      "0.000000000001 THE",
      "10 THE",
      "-1.5 THE",
    ]);
    expect(formatWei(1n)).to.equal("0.000000000000000001 THE");
  });

  it("reads back what it shows", () => {
    const { below, bytes } = seededRandom(3);
    for (let round = 0; round < 500; round++) {
      const wei = BigInt(`0x${bytes(1 + below(20)).toString("hex")}`) * 10n ** BigInt(below(20));
      expect(parseAmount(formatWei(wei))).to.equal(wei);
    }
  });
});

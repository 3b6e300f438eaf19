import { expect } from "chai";

import { encodeHex, toBytes } from "../../plugin/protocol/hex";
import {
  decodeAgentInput,
  decodeAgentOutput,
  encodeAgentInput,
  encodeWrappedOutput,
  InvalidAgentInputError,
} from "../../plugin/protocol/structured-value";
import { mutations } from "../support/mutations";

const HEADER = "0x06041870726f6d7074";
const LENGTHS = [0, 1, 62, 63, 64, 65, 16_381, 16_382, 16_383, 16_384, 16_385, 70_000];

describe("an agent's input", () => {
  it("is encoded as live callers encode it", () => {
    expect(encodeAgentInput({ prompt: "hi" })).to.equal("0x06041870726f6d707404086869");
  });

  it("round-trips at every width of length, and keeps any character", () => {
    for (const prompt of [...LENGTHS.map((length) => "x".repeat(length)), "\uFEFFé雨🌧\0"]) {
      expect(decodeAgentInput(encodeAgentInput({ prompt }))).to.deep.equal({ prompt });
    }
  });

  it("is read from the middle of a larger buffer", () => {
    const padded = Buffer.from(`ffff${HEADER.slice(2)}04086869ff`, "hex");
    expect(decodeAgentInput(padded.subarray(2, -1))).to.deep.equal({ prompt: "hi" });
  });

  const refused = [
    ["no bytes", "0x", "it is empty"],
    ["bare text", "0x6869", "it starts with 0x6869"],
    ["a bare string", "0x04086869", "no object around it"],
    ["ABI encoding", `0x${"20".padStart(64, "0")}${"00".repeat(32)}`, "abi.encode"],
    ["another key", "0x06040471040461", 'not "prompt"'],
    ["trailing bytes", `${HEADER}0408686900`, "exactly covers"],
    ["missing bytes", `${HEADER}040868`, "exactly covers"],
    ["a length that is not in its shortest form", `${HEADER}0409006869`, "exactly covers"],
    ["a length of 4 GiB", `${HEADER}0403ffffffff`, "exactly covers"],
    ["deep nesting", `0x${HEADER.slice(2).repeat(20_000)}0400`, "its prompt is not 0x04"],
    ["bad UTF-8", `${HEADER}0408c328`, "not valid UTF-8"],
  ] as const;
  for (const [what, input, cause] of refused) {
    it(`is refused for ${what}`, () => {
      expect(() => decodeAgentInput(input))
        .to.throw(InvalidAgentInputError, cause)
        .with.property("message")
        .that.includes("AgentInput.prompt");
    });
  }

  it("must have a string for its prompt", () => {
    for (const input of ["hi", { prompt: 5 }, undefined]) {
      expect(() => encodeAgentInput(input as never)).to.throw(InvalidAgentInputError, "not a string");
    }
  });

  it("is accepted only as the exact encoding of its prompt", () => {
    const original = toBytes(encodeAgentInput({ prompt: "Did it rain in Zürich? ".repeat(3) }), "input");
    let accepted = 0;
    for (const mutant of mutations(original, 2, 2000)) {
      let input;
      try {
        input = decodeAgentInput(mutant);
      } catch (error) {
        expect(error).to.be.instanceOf(InvalidAgentInputError);
        continue;
      }
      expect(encodeAgentInput(input)).to.equal(encodeHex(mutant));
      accepted++;
    }
    expect(accepted).to.be.within(1, 1999);
  });
});

describe("an agent's output", () => {
  it("is read bare or wrapped", () => {
    expect(encodeHex(encodeWrappedOutput(Buffer.from("YES")))).to.equal("0x040c594553");
    for (const text of LENGTHS.map((length) => "y".repeat(length))) {
      expect(decodeAgentOutput(Buffer.from(text))).to.equal(text);
      expect(decodeAgentOutput(encodeWrappedOutput(Buffer.from(text)))).to.equal(text);
    }
  });

  it("is not unwrapped unless the length covers exactly the rest", () => {
    expect(decodeAgentOutput("0x0408594553")).to.equal("\x04\x08YES");
    expect(decodeAgentOutput("0x04")).to.equal("\x04");
  });

  it("is still text when it is not UTF-8", () => {
    expect(decodeAgentOutput("0x59ff")).to.equal("Y\uFFFD");
  });
});

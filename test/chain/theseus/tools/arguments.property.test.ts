import { expect } from "chai";
import hre from "hardhat";

import { isolateTests } from "../../../support/callbacks";
import { seededRandom } from "../../../support/random";
import { act, createAsset, registerActor, STRANGER } from "./support";

const CALLS_FOR_EACH_TOOL = 60;
const VALUES = [
  ...["", "self", "0", "7", "1000000000", "-1", "9".repeat(77), "0x", "0x00", "0xZ", `0x${"ff".repeat(32)}`, STRANGER],
  ...["f()", "f(uint8) returns (string[])", "f((bool,bytes)[2])", "(uint8)", "(", "string,bytes", "__proto__"],
  ...[
    0,
    1,
    -1,
    1.5,
    2 ** 53,
    true,
    null,
    [],
    ["7"],
    [[null]],
    {},
    { prompt: "Hi." },
    [{ target: STRANGER, calldata: "0x" }],
  ],
];

describe("every native tool, given arguments drawn at random", () => {
  isolateTests();

  it("gives JSON data or a ToolError, and makes no THE", async () => {
    const { below, pick } = seededRandom(7);
    const agent = await registerActor();
    await createAsset(agent);
    await hre.theseus.wireBridge();
    const token = await hre.theseus.getTheToken();
    const supply = await token.read.totalSupply();
    const argsFor = ({ properties, required = [] }) => {
      const fits = ({ type, pattern = "" }, value) =>
        type !== "string" || (typeof value === "string" && RegExp(pattern).test(value));
      const given = Object.keys(properties).filter((key) => required.includes(key) || below(3) === 0);
      return Object.fromEntries(
        given.map((key) => [key, pick(VALUES.filter((value) => below(20) === 0 || fits(properties[key], value)))]),
      );
    };

    for (const { name, parameters } of await act(agent, (tools) => tools.list())) {
      const calls = Array.from({ length: CALLS_FOR_EACH_TOOL }, () => argsFor(parameters));
      const outcomes = await act(agent, (tools) => Promise.allSettled(calls.map((args) => tools.call(name, args))));
      outcomes.forEach(({ status, value, reason }, place) => {
        const label = `${name} ${JSON.stringify(calls[place])}`;
        if (status === "rejected") expect(reason.name, `${label} ${reason.stack}`).to.equal("ToolError");
        else expect(value, label).to.deep.equal(JSON.parse(JSON.stringify(value)));
      });
    }
    expect((await token.read.totalSupply()) <= supply).to.equal(true);
  });
});

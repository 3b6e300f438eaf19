import { expect } from "chai";
import { encodeAbiParameters, encodeFunctionData, parseAbi, parseAbiParameters } from "viem";

import { isolateTests } from "../../../support/callbacks";
import { refusal, registerActor, STRANGER, use } from "./support";

describe("the abi.* tools", () => {
  let agent;
  isolateTests();
  beforeEach(async () => (agent = await registerActor()));

  it("abi.encode reads each kind of value from JSON", async () => {
    const signature = "f(address,int8,uint256[],(bool on,string why),(bytes,address)[1])";
    const args = ["self", -3, [String(2n ** 255n), "0x10"], { why: "é", on: true }, [["0x01", agent.ss58]]];
    const calldata = encodeFunctionData({
      abi: parseAbi([`function ${signature}`]),
      args: [agent.address, -3, [2n ** 255n, 16n], { on: true, why: "é" }, [["0x01", agent.address]]],
    });
    expect(await use(agent, "abi.encode", { function: signature, args })).to.deep.equal({ calldata });
    expect(await use(agent, "abi.encode", { function: "totalSupply()" })).to.deep.equal({ calldata: "0x18160ddd" });
  });

  it("abi.encode refuses what it would have to guess at", async () => {
    for (const [signature, args, why] of [
      ["transfer", [], "is not a Solidity signature"],
      ["f(uint8)", [], "takes 1 arguments, not 0"],
      ["f(uint8)", ["256"], "do not fit the signature"],
      ["f(uint256)", ["-1"], "do not fit the signature"],
      ["f(uint256)", [2 ** 60], "must be a whole number"],
      ["f(uint256)", [""], "must be a whole number"],
      ["f(bool)", ["false"], "must be true or false"],
      ["f(bytes)", ["0x1"], "even number of hex digits"],
      ["f(bytes32)", ["0x01"], "do not fit the signature"],
      ["f(address)", ["bob"], "an SS58 address"],
      ["f(string)", [1], "must be text"],
      ["f(uint8[])", ["1"], "must be a list"],
      ["f((uint8,bool))", [["1"]], "a list of 2 values"],
    ]) {
      expect(await refusal(agent, "abi.encode", { function: signature, args }), signature as string).to.contain(why);
    }
  });

  it("abi.decode gives every integer as a string, with or without brackets around the types", async () => {
    const data = encodeAbiParameters(parseAbiParameters("uint8,int256,address,string"), [7, -1n, STRANGER, "hi"]);
    for (const types of ["uint8,int256,address,string", "(uint8, int256, address, string)"]) {
      expect(await use(agent, "abi.decode", { types, data })).to.deep.equal({ values: ["7", "-1", STRANGER, "hi"] });
    }
  });

  it("abi.decode refuses data that is too short, and types that could not finish", async () => {
    const data = `0x${"00".repeat(32)}`;
    expect(await refusal(agent, "abi.decode", { types: "uint8,uint8", data })).to.contain("does not fit the types");
    expect(await refusal(agent, "abi.decode", { types: "uint8[4000000000]", data })).to.contain("does not fit");
    expect(await refusal(agent, "abi.decode", { types: "uint8[0][4000000000]", data })).to.contain("length 0");
    expect(await refusal(agent, "abi.decode", { types: "number", data })).to.contain("not a Solidity signature");
  });
});

import { expect } from "chai";

import { accountIdToSs58 } from "../../plugin/protocol/account-id";
import { deriveAgentId, hashPayload, modelIdFromTag } from "../../plugin/protocol/agent-id";
import { InvalidHexError } from "../../plugin/protocol/hex";

/** An agent that was registered on the alpha testnet. */
const LIVE = {
  deployer: "0xd43593c715fdd31c61141abd04a99fd6822c8558854ccde39a5684e7a56da27d",
  compiledHash: "0x4fd97d943496f3e557970aeccadcf44105649f057e592c38d7d30b4508f78346",
  salt: "0x24aa4337da9a0356ea5711d8278c0e662d6aa3d3c7dae40bdbb4fdb4bdfc38f9",
} as const;

describe("agent ids", () => {
  it("derives a live agent's id", () => {
    const id = deriveAgentId(LIVE);
    expect(id).to.equal("0x02d5c625bdf7a562d8cc5c98ef4b20b1d757abf309030a706d7307c7d4ab7036");
    expect(accountIdToSs58(id)).to.equal("5C8RTTrk13NkNS7B7UqiCciL5oTMTePyiHCvpmEUbApPJ1L6");
  });

  it("tells an empty salt from a zero byte", () => {
    expect(deriveAgentId({ ...LIVE, salt: "0x" })).not.to.equal(deriveAgentId({ ...LIVE, salt: "0x00" }));
  });

  it("names the argument that is malformed", () => {
    expect(() => deriveAgentId({ ...LIVE, salt: "v1" as never })).to.throw(InvalidHexError, /salt must be 0x.*"v1"/);
    expect(() => deriveAgentId({ ...LIVE, salt: "0x1" })).to.throw(InvalidHexError, "even number");
    expect(() => deriveAgentId({ ...LIVE, deployer: "0x00" })).to.throw(InvalidHexError, "deployer must be 32 bytes");
  });

  it("hashes a payload with BLAKE2b-256, from hex or bytes", () => {
    const hashOfNothing = "0x0e5751c026e543b2e8ab2eb06099daa1d1e5df47778f7787faab45cdf12fe3a8";
    expect([hashPayload("0x"), hashPayload(new Uint8Array())]).to.deep.equal([hashOfNothing, hashOfNothing]);
  });

  it("gives the live id of a model tag", () => {
    expect(modelIdFromTag("claude-sonnet-4-6")).to.equal(
      "0x253b65e22db79df8252f4e79248b10869748ae505f4d3b1ca122bc2e1bae0b4d",
    );
  });
});

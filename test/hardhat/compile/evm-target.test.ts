import { expect } from "chai";

import { AmbiguousTargetError, assertEvmIsMeant } from "../../../plugin/hardhat/compile/evm-target";

describe("a network that gets EVM artifacts", () => {
  const check = (config, rest?) => () => assertEvmIsMeant({ network: { name: "mine", config, ...rest } } as never);

  for (const config of [{ chainID: 40999 }, { eid: "40999" }, { polkadott: true }, { polkadot: { target: "pvm" } }]) {
    it(`may not have ${JSON.stringify(config)}`, () => {
      expect(check(config)).to.throw(AmbiguousTargetError, `its "${Object.keys(config)}" key suggests PolkaVM`);
    });
  }

  it("may say that it means the EVM, or belong to Parity's plugin", () => {
    expect(check({ chainId: 1, eid: 30101, polkadot: false })).not.to.throw();
    expect(check({ polkadot: { target: "evm" } })).not.to.throw();
    expect(check({ polkadot: true }, { polkadot: true })).not.to.throw();
  });
});

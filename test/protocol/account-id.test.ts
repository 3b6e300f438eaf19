import { expect } from "chai";

import {
  accountIdToAddress,
  accountIdToSs58,
  addressToAccountId,
  InvalidAccountIdError,
  isEthDerived,
  parseAccountId,
  ss58ToAccountId,
} from "../../plugin/protocol/account-id";
import { encodeHex, InvalidHexError } from "../../plugin/protocol/hex";
import { seededRandom } from "../support/random";

const ALICE = "0xd43593c715fdd31c61141abd04a99fd6822c8558854ccde39a5684e7a56da27d";
const ALICE_SS58 = "5GrwvaEF5zXb26Fz9rcQpDWS57CtERHpNehXCPcNoHGKutQY";
const ADDRESS = "0xf24FF3a9CF04c71Dbc94D0b566f7A27B94566cac";

describe("account ids", () => {
  it("hashes a native account into its address", () => {
    expect(isEthDerived(ALICE)).to.equal(false);
    expect(accountIdToAddress(ALICE)).to.equal("0x9621dde636de098b43efb0fa9b61facfe328f99d");
  });

  it("pads an address into its fallback account, and back", () => {
    const account = addressToAccountId(ADDRESS);
    expect(account).to.equal(ADDRESS.toLowerCase() + "ee".repeat(12));
    expect(isEthDerived(account)).to.equal(true);
    expect(accountIdToAddress(account)).to.equal(ADDRESS.toLowerCase());
    expect(isEthDerived(`${ADDRESS}00${"ee".repeat(11)}`)).to.equal(false);
  });

  it("refuses an address for an account, and an account for an address", () => {
    expect(() => accountIdToAddress(ADDRESS)).to.throw(InvalidHexError, "must be 32 bytes long, but has 20");
    expect(() => addressToAccountId(ALICE)).to.throw(InvalidHexError, "must be 20 bytes long, but has 32");
  });

  it("writes SS58 with prefix 42 and reads any network's", () => {
    expect(accountIdToSs58(ALICE)).to.equal(ALICE_SS58);
    expect(ss58ToAccountId("15oF4uVJwmo4TdGW7VfQxNLavjCXviqxT9S1MgbjMNHr6Sp5")).to.equal(ALICE);
  });

  it("round-trips random accounts through SS58", () => {
    const { bytes } = seededRandom(1);
    for (let round = 0; round < 200; round++) {
      const id = encodeHex(bytes(32));
      expect(ss58ToAccountId(accountIdToSs58(id))).to.equal(id);
    }
  });

  it("parses either form as people paste it", () => {
    for (const text of [ALICE, ALICE.toUpperCase(), ` ${ALICE_SS58}\r\n`]) expect(parseAccountId(text)).to.equal(ALICE);
  });

  it("says why text is no account", () => {
    const cases = [
      [ADDRESS, "20-byte Ethereum address"],
      [`${ALICE_SS58.slice(0, -1)}Z`, "fails its checksum"],
      [ALICE_SS58.slice(0, -2), "is not an account"],
      [ALICE.slice(0, -1), "0x and 64 hex digits"],
      ["judge", '"judge" is not an account'],
      ["", "is not an account"],
    ];
    for (const [text, message] of cases) expect(() => parseAccountId(text)).to.throw(InvalidAccountIdError, message);
  });

  it("does not repeat what could be a secret", () => {
    for (const secret of ["bottom drive obey lake", "//Secret", ALICE.slice(2)]) {
      expect(() => parseAccountId(secret)).to.throw(/^The text given \(\d+ characters\) is not an account/);
    }
  });
});

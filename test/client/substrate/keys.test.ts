import { Keyring } from "@polkadot/api";
import { cryptoWaitReady } from "@polkadot/util-crypto";
import { expect } from "chai";

import { createSigner } from "../../../plugin/client/substrate/keys";

const PHRASE = "test test test test test test test test test test test junk";
const SEED = `0x${"ab".repeat(32)}`;

describe("a secret URI", () => {
  const accountOf = (uri) => createSigner(uri, "The key").ss58;

  it("gives the account that @polkadot/api gives", async () => {
    await cryptoWaitReady();
    const keyring = new Keyring({ type: "sr25519" });
    for (const uri of [
      "//Alice",
      "//Alice/soft",
      PHRASE,
      `${PHRASE}//my-app//7/x///pass word`,
      SEED,
      `${SEED}//0`,
      `${SEED}/007//4294967295/é//${"x".repeat(31)}`,
    ]) {
      expect(accountOf(uri), uri).to.equal(keyring.addFromUri(uri).address);
    }
  });

  it("is read as people paste it", () => {
    for (const uri of [`\ufeff${PHRASE}\r\n`, PHRASE.toUpperCase(), PHRASE.replaceAll(" ", " \n ")]) {
      expect(accountOf(uri)).to.equal(accountOf(PHRASE));
    }
    expect(accountOf(SEED.toUpperCase())).to.equal(accountOf(SEED));
  });

  it("is refused without being repeated", () => {
    const misspelt = PHRASE.replace("junk", "jnuk");
    for (const uri of [
      "",
      misspelt,
      SEED.slice(0, -2),
      SEED.slice(2),
      `${SEED}///abab`,
      `${PHRASE}//1e3`,
      `${PHRASE}//`,
    ]) {
      expect(() => accountOf(uri), uri)
        .to.throw(/^The key /)
        .that.satisfies(({ name, message }) => name === "InvalidKeyError" && !/test|abab/.test(message));
    }
  });
});

import { expect } from "chai";
import { vars } from "hardhat/config";

import { ETH_KEY_VARIABLE, SUBSTRATE_KEY_VARIABLE, substrateKeysOf, withEthereumKey } from "../../plugin/hardhat/keys";
import { NO_URL } from "../../plugin/hardhat/networks";
import { rejection } from "../support/callbacks";

const VARIABLES = [ETH_KEY_VARIABLE, SUBSTRATE_KEY_VARIABLE];
const DEV_ACCOUNT = "0xf39fd6e51aad88f6f4ce6ab8827279cfffb92266";
const node = { request: async () => [DEV_ACCOUNT] };

/** No URL here is dialled. */
function networkAt(url, substrateUrl, accounts?) {
  const config = { theseus: { networks: { net: { substrateUrl, accounts } } } };
  return { network: { name: "net", config: { url } }, config, userConfig: {} };
}

describe("a network's keys", () => {
  const outer = process.env;
  const local = networkAt("http://localhost:1", "ws://127.0.0.1:2");
  const urisOf = (hre) => substrateKeysOf(hre).map((getKey) => getKey().secretUri);

  beforeEach(function () {
    process.env = Object.fromEntries(Object.entries(outer).filter(([name]) => !VARIABLES.includes(name)));
    if (VARIABLES.some((name) => vars.has(name))) this.skip();
  });
  afterEach(() => (process.env = outer));

  it("are the development ones only when every URL is on loopback", async () => {
    expect(urisOf(local)[0]).to.equal("//Alice");
    expect(await withEthereumKey(local, node).request({ method: "eth_accounts" })).to.deep.equal([DEV_ACCOUNT]);

    for (const remote of [
      networkAt(NO_URL, "wss://chain.invalid"),
      networkAt("http://127.0.0.1:1", "wss://chain.invalid"),
      networkAt("https://localhost.chain.invalid", "ws://127.0.0.1:2"),
    ]) {
      expect(urisOf(remote)).to.deep.equal([]);
      const provider = withEthereumKey(remote, node);
      expect(await provider.request({ method: "eth_accounts" })).to.deep.equal([]);
      const { message } = await rejection(provider.request({ method: "eth_sendTransaction" }), "MissingKeyError");
      expect(message).to.match(/hardhat vars set THESEUS_\w+_KEY/);
    }
  });

  it("come from the config first, then from a variable that is not blank", () => {
    process.env[SUBSTRATE_KEY_VARIABLE] = " ";
    expect(urisOf(local)[0]).to.equal("//Alice");
    process.env[SUBSTRATE_KEY_VARIABLE] = "//Mine\r\n";
    expect(urisOf(local)).to.deep.equal(["//Mine"]);
    expect(urisOf(networkAt(NO_URL, "wss://chain.invalid", ["//A", "//B"]))).to.deep.equal(["//A", "//B"]);
  });

  it("are refused without being repeated", () => {
    for (const key of ["abab".repeat(15), "abab abab abab", `0x${"ff".repeat(32)}`, `0x${"00".repeat(32)}`]) {
      process.env[ETH_KEY_VARIABLE] = key;
      expect(() => withEthereumKey(local, node), key).to.throw(
        /^THESEUS_ETH_KEY is not a secp256k1 private key\. Give 0x and 64 hex digits\.$/,
      );
    }
  });
});

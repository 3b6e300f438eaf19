import { expect } from "chai";
import { zeroHash } from "viem";

import { DEV_ADDRESSES } from "../../../plugin/chain/dev-accounts";
import { METHODS as ETHEREUM_METHODS } from "../../../plugin/chain/rpc/provider";
import { createTheseusClient, TheseusError } from "../../../plugin/client";
import { METHODS as SUBSTRATE_SERVED_METHODS } from "../../../plugin/client/provider/provider";
import { callNode, startTestNode, type TestNode } from "../../support/node";
import { seededRandom } from "../../support/random";

const CASES_PER_METHOD = 60;
const INTERNAL_ERROR = -32603;
const [SENDER] = DEV_ADDRESSES;
const FIELDS = "from to value data input gas nonce chainId address topics fromBlock toBlock blockHash tracer".split(
  " ",
);
const WELL_FORMED = [SENDER, zeroHash, "latest", "pending", "0x", "0x0", "0x1", 0, 1, true];
const MALFORMED = [
  ...[null, -1, 0.5, 2 ** 53, "", " ", "0x0 ", "0X1", "0xg", "12", "Latest", "\ud800", "__proto__"],
  ...[SENDER.slice(0, -1), SENDER.slice(2), `${zeroHash}0`, `0x${"f".repeat(64)}`, `0x${"z".repeat(64)}`],
];

/** Lists of parameters, of which enough are well formed to reach the later ones. */
function* parameterLists(seed: number) {
  const { below, pick } = seededRandom(seed);
  const several = (make) => Array.from({ length: below(4) }, make);
  const value = (depth) => {
    const kind = below(depth < 2 ? 8 : 5);
    if (kind < 5) return pick(kind < 3 ? WELL_FORMED : MALFORMED);
    if (kind === 5) return several(() => value(depth + 1));
    return Object.fromEntries(several(() => [pick(FIELDS), value(depth + 1)]));
  };
  for (let made = 0; made < CASES_PER_METHOD; made++) yield several(() => value(0));
}

describe("malformed RPC parameters", function () {
  this.timeout(120_000);
  let node: TestNode;
  beforeEach(async () => (node = await startTestNode()));
  afterEach(() => node.close());

  async function expectNoFault(url, methods: string[]) {
    const faults = [];
    let refusals = 0;
    for (const [seed, method] of methods.entries()) {
      const batch = [...parameterLists(seed)].map((params, id) => ({ id, method, params }));
      const response = await fetch(url.replace(/^ws/, "http"), { method: "POST", body: JSON.stringify(batch) });
      for (const { id, error } of await response.json()) {
        if (error !== undefined) refusals++;
        if (error?.code === INTERNAL_ERROR) faults.push(`${JSON.stringify(batch[id])}: ${error.message}`);
      }
      await callNode(url, "evm_setIntervalMining", 0);
      await callNode(url, "evm_setAutomine", true);
      await callNode(url, "hardhat_reset");
    }
    expect(faults).to.deep.equal([]);
    expect(refusals).to.be.above(methods.length);
    await callNode(node.ethUrl, "eth_sendTransaction", { from: SENDER, to: SENDER });
    expect(await callNode(node.ethUrl, "eth_blockNumber")).to.equal("0x1");
  }

  it("get an answer or a refusal from each Ethereum method, and the node keeps serving", () =>
    expectNoFault(node.ethUrl, Object.keys(ETHEREUM_METHODS)));

  it("get the same from each Substrate method", async () =>
    expectNoFault(node.substrateUrl, (await callNode(node.substrateUrl, "rpc_methods")).methods));

  it("get an answer or a named error from the client's Ethereum RPC over Substrate RPC", async () => {
    const { provider, close } = createTheseusClient({ substrateUrl: node.substrateUrl });
    const faults = [];
    for (const [seed, method] of Object.keys(SUBSTRATE_SERVED_METHODS).entries()) {
      for (const params of parameterLists(seed)) {
        await provider.request({ method, params }).catch((error) => {
          if (!(error instanceof TheseusError)) faults.push(`${method} ${JSON.stringify(params)}: ${error}`);
        });
      }
    }
    close();
    expect(faults).to.deep.equal([]);
  });
});

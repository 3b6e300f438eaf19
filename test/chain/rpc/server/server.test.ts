import { once } from "node:events";
import { request } from "node:http";

import { expect } from "chai";
import { WebSocket } from "ws";

import { DEV_ADDRESSES } from "../../../../plugin/chain/dev-accounts";
import { MAX_BATCH_LENGTH, MAX_REQUEST_BYTES } from "../../../../plugin/chain/rpc/server/json-rpc";
import { callNode, startTestNode } from "../../../support/node";

const INFO = { jsonrpc: "2.0", id: 1, method: "theseus_nodeInfo" };

function post(url, body, headers = {}, method = "POST") {
  return new Promise<{ status; headers; json }>((resolve, reject) => {
    const sent = request(url.replace(/^ws/, "http"), { method, headers, agent: false }, async (response) => {
      const text = Buffer.concat(await response.toArray()).toString();
      resolve({ status: response.statusCode, headers: response.headers, json: text && JSON.parse(text) });
    });
    sent.on("error", reject).end(typeof body === "string" ? body : JSON.stringify(body));
  });
}

async function dial(url, options = {}) {
  const socket = new WebSocket(url.replace(/^http/, "ws"), options);
  await once(socket, "open");
  const next = async () => JSON.parse(String((await once(socket, "message"))[0]));
  const ask = (body) => (socket.send(typeof body === "string" ? body : JSON.stringify(body)), next());
  return { socket, next, ask };
}

describe("A node's servers", function () {
  this.timeout(30_000);
  let node;
  before(async () => (node = await startTestNode({ allowedOrigins: ["HTTP://localhost:3000/"] })));
  after(() => node.close());

  for (const port of ["ethUrl", "substrateUrl"]) {
    describe(`on ${port}`, () => {
      afterEach(async () => expect((await post(node[port], INFO)).json.result.simulated).to.equal(true));

      const MALFORMED: [string, unknown, number][] = [
        ["nothing", "", -32700],
        ["cut JSON", '{"id":1,', -32700],
        ["a number", "5", -32600],
        ["null", "null", -32600],
        ["no method", { id: 1 }, -32600],
        ["an id that is an object", { ...INFO, id: {} }, -32600],
        ["params that are text", { ...INFO, params: "x" }, -32602],
        ["an unknown method", { ...INFO, method: "constructor" }, -32601],
        ["an unknown control", { ...INFO, method: "theseus_constructor" }, -32601],
        ["a control's field", { ...INFO, method: "theseus_runtime" }, -32601],
        ["an empty batch", [], -32600],
        ["a long batch", Array(MAX_BATCH_LENGTH + 1).fill(INFO), -32600],
        ["endless nesting", "[".repeat(2_000_000), -32600],
        ["deep params", `{"id":1,"method":"theseus_getAgent","params":${"[".repeat(9999)}${"]".repeat(9999)}}`, -32099],
      ];
      it("answers malformed input with an error, over HTTP and WebSocket", async () => {
        const { socket, ask } = await dial(node[port]);
        for (const [name, body, code] of MALFORMED) {
          expect((await post(node[port], body)).json.error?.code, name).to.equal(code);
          expect((await ask(body)).error?.code, name).to.equal(code);
        }
        socket.close();
      });

      it("refuses an oversized request", async () => {
        const body = " ".repeat(MAX_REQUEST_BYTES + 1);
        const { status, json } = await post(node[port], body, { Connection: "keep-alive" });
        expect([status, json.error.message]).to.deep.equal([
          413,
          `The request is larger than ${MAX_REQUEST_BYTES} bytes.`,
        ]);
        const { socket } = await dial(node[port]);
        socket.on("error", () => {}).send(body);
        expect((await once(socket, "close"))[0]).to.equal(1009);
      });

      it("answers a batch in order, and no notification", async () => {
        const { json } = await post(node[port], [INFO, { method: "theseus_nodeInfo" }, 5, { id: "b", method: "x" }]);
        expect(json.map(({ id, error }) => [id, error?.code])).to.deep.equal([
          [1, undefined],
          [null, -32600],
          ["b", -32601],
        ]);
        expect((await post(node[port], { method: "theseus_nodeInfo" })).status).to.equal(204);
      });

      it("lets in a web page only from an allowed origin", async () => {
        const { head } = node.chain.runtime.blocks;
        const mine = { id: 1, method: "evm_mine" };
        for (const Origin of ["https://example.invalid", "http://localhost:3001", "null"]) {
          const { status, headers, json } = await post(node[port], mine, { Origin });
          expect([status, headers["access-control-allow-origin"]]).to.deep.equal([403, undefined]);
          expect(json.error.message).to.include("--allow-origin");
          expect(await dial(node[port], { origin: Origin }).catch(({ message }) => message)).to.include("403");
        }
        expect(node.chain.runtime.blocks.head).to.equal(head);

        const Origin = "http://localhost:3000";
        expect((await post(node[port], "", { Origin }, "OPTIONS")).headers["access-control-allow-origin"]).to.equal(
          Origin,
        );
        expect((await post(node[port], INFO, { Origin })).status).to.equal(200);
        (await dial(node[port], { origin: Origin })).socket.close();
      });

      it("answers only to loopback's names", async () => {
        expect((await post(node[port], INFO, { Host: "localhost.example.invalid:8545" })).status).to.equal(403);
        expect((await post(node[port], INFO, { Host: "LocalHost:8545" })).status).to.equal(200);
      });
    });
  }

  it("gives every Substrate method an answer or its own error for parameters of any type", async () => {
    const { methods } = await callNode(node.substrateUrl, "rpc_methods");
    const { socket } = await dial(node.substrateUrl);
    const genesis = await callNode(node.substrateUrl, "chain_getBlockHash", 0);
    const values = [null, -1, 2 ** 53, "", "0x", "0xff", genesis, [], [null], ["0x00"], {}, true];
    const batches = methods.map((method) => values.map((value) => ({ id: 1, method, params: Array(4).fill(value) })));
    const answered = new Promise((resolve) => {
      const answers = [];
      socket.on("message", (data) => {
        const message = JSON.parse(String(data));
        if (Array.isArray(message) && answers.push(message) === batches.length) resolve(answers.flat());
      });
    });
    for (const batch of batches) socket.send(JSON.stringify(batch));
    expect((await answered).filter(({ error }) => error?.code === -32603)).to.deep.equal([]);
    socket.close();
  });

  it("sends Ethereum subscriptions, and forgets them with their connection", async () => {
    const { socket, ask, next } = await dial(node.ethUrl);
    const listeners = () => node.chain.listenerCount("blocks");
    const { result: subscription } = await ask({ id: 1, method: "eth_subscribe", params: ["newHeads"] });
    const [subscribed, announced] = [listeners(), next()];
    await callNode(node.ethUrl, "evm_mine");
    expect(await announced).to.nested.include({ method: "eth_subscription", "params.subscription": subscription });
    socket.close();
    while (listeners() >= subscribed) await new Promise((resolve) => setTimeout(resolve, 5));
  });

  it("has no development methods when strict", async () => {
    const strict = await startTestNode({ strict: true });
    try {
      for (const url of [strict.ethUrl, strict.substrateUrl]) {
        for (const method of ["theseus_nodeInfo", "theseus_getAssumptions", "evm_snapshot", "hardhat_mine"]) {
          expect((await post(url, { id: 1, method })).json.error.code).to.equal(-32601);
        }
      }
      expect(await callNode(strict.ethUrl, "eth_chainId")).to.equal("0xa027");
    } finally {
      await strict.close();
    }
  });

  it("keeps a block time, also after a reset", async () => {
    const timed = await startTestNode({ blockTime: 0.02 });
    try {
      await callNode(timed.ethUrl, "hardhat_reset");
      expect(await callNode(timed.ethUrl, "hardhat_getAutomine")).to.equal(false);
      const hash = await callNode(timed.ethUrl, "eth_sendTransaction", {
        from: DEV_ADDRESSES[0],
        to: DEV_ADDRESSES[1],
      });
      await once(timed.chain, "blocks");
      expect((await callNode(timed.ethUrl, "eth_getTransactionReceipt", hash)).status).to.equal("0x1");
    } finally {
      await timed.close();
    }
  });
});

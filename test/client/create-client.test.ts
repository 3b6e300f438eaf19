import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { inspect } from "node:util";

import { expect } from "chai";
import { createTheseusClient } from "hardhat-theseus/client";
import { zeroHash } from "viem";

import { rejection } from "../support/callbacks";
import { startTestNode } from "../support/node";

describe("createTheseusClient", () => {
  it("refuses an ethereumUrl that is not an HTTP one, without repeating it", () => {
    for (const ethereumUrl of ["localhost:8545/api-key", "ws://127.0.0.1:8545/api-key", ""]) {
      expect(() => createTheseusClient({ substrateUrl: "ws://127.0.0.1:9944", ethereumUrl })).to.throw(
        /^ethereumUrl must be an http:\/\/ or https:\/\/ URL\.$/,
      );
    }
  });

  it("reports an Ethereum node's refusal safely, and without the path of its URL", async () => {
    const refusal = { jsonrpc: "2.0", id: 0, error: { code: -32005, message: "over quota\u001b[2J" } };
    const server = createServer((_, response) =>
      response.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify(refusal)),
    );
    await once(server.listen(0, "127.0.0.1"), "listening");
    const node = await startTestNode();
    try {
      const ethereumUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v2/api-key`;
      const client = createTheseusClient({ substrateUrl: node.substrateUrl, ethereumUrl });
      const error = await rejection(client.waitForCallback(zeroHash));

      expect(inspect(error, { depth: null })).not.to.contain("api-key");
      expect(error).to.include({ name: "RpcError", code: -32005 });
      expect(error.message).to.equal("The node refused eth_getTransactionReceipt: over quota\\u001b[2J");
    } finally {
      server.close();
      await node.close();
    }
  });
});

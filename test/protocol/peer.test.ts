import { expect } from "chai";

import { Peer } from "../../plugin/protocol/peer";

/** Two peers joined by JSON text. The far one serves `handle` under any name. */
function connect(handle) {
  const sendTo = (index) => (message) => {
    const { id, method, params } = JSON.parse(JSON.stringify(message));
    const reply = (outcome) => peers[1 - index].settle(JSON.parse(JSON.stringify({ id, ...outcome })));
    peers[index].serve(peers[index].builtIn(method) ?? handle, params).then(
      (result) => reply({ result }),
      (error) => reply({ error }),
    );
  };
  const peers = [new Peer({ send: sendTo(1) }), new Peer({ send: sendTo(0) })];
  return (...args) => peers[0].call("method", args);
}

describe("Peer", () => {
  it("copies the values that JSON lacks, and objects that look like its own tags", async () => {
    const value = [
      undefined,
      null,
      -(2n ** 255n),
      Infinity,
      Buffer.of(0, 255),
      { $: "bigint", value: "1" },
      { a: [{}] },
    ];
    expect(await connect((given) => given)(value)).to.deep.equal(value);
  });

  it("lends functions both ways, as a responder that calls a tool needs", async () => {
    const call = connect((respond) =>
      respond({ tools: { call: async (name, { amount }) => `${name} ${amount + 1n}` } }),
    );
    expect(await call(({ tools }) => tools.call("add", { amount: 1n }))).to.equal("add 2");
  });

  it("refuses a value that contains itself", async () => {
    const loop: unknown[] = [];
    loop.push(loop);
    expect(await connect(() => {})(loop).catch(({ message }) => message)).to.match(/contains itself/);
  });
});

import { APICallError } from "ai";
import { expect } from "chai";
import hre from "hardhat";
import fs from "node:fs";
import { inspect } from "node:util";

import { explainFailure } from "../../../plugin/testing/models/failures";
import { rejection } from "../../support/callbacks";
import { startModelServer } from "./model-server";
import { KEY, setMode, useBench } from "./support";

const AT_ONCE = { "retry-after": "0" };

for (const provider of ["anthropic", "openai"] as const) {
  describe(`a model behind the ${provider} API`, () => {
    const bench = useBench(provider);
    const { register, ask } = bench;

    it("is given the agent's prompt, model and allowed tools, and its answer reaches the callback", async () => {
      bench.server.script("It did.\n**YES**");
      const result = await ask(await register({ nativeTools: ["chain.balance"] }));

      expect(result).to.include({ success: true, text: "It did.\n**YES**" });
      const [request] = bench.server.requests;
      expect(request).to.include({
        key: KEY,
        model: "claude-sonnet-4-6",
        system: "You judge.",
        prompt: "Did it rain?",
      });
      expect(request.tools).to.have.members([
        "chain_balance",
        "capabilities_list",
        "capabilities_describe",
        "capabilities_search",
      ]);
    });

    it("can be offered every native tool, or none", async () => {
      await ask(await register({ nativeTools: "all" }));
      await ask(await register({ nativeTools: "all" }, { offerTools: false }));
      expect(bench.server.requests[0].tools).to.include("chain_transfer");
      expect(bench.server.requests[1].body).not.to.have.property("tools");
    });

    it("replays a run with the server stopped, and makes its transfer again", async () => {
      const to = `0x${"ab".repeat(20)}` as const;
      const balance = async () => (await hre.viem.getPublicClient()).getBalance({ address: to });
      bench.server.script({ text: "Paying.", calls: [["chain_transfer", { to, amount: "2000000000000" }]] }, "PAID");
      const payer = await register({ nativeTools: ["chain.transfer"] });
      const snapshot = await hre.network.provider.send("evm_snapshot");
      await ask(payer);
      const paid = await balance();
      await hre.network.provider.send("evm_revert", [snapshot]);

      await bench.server.close();
      setMode("");
      delete process.env.TEST_MODEL_KEY;
      expect(await balance()).to.equal(0n);
      expect((await ask(payer)).text).to.equal("PAID");
      expect(await balance()).to.equal(paid);
      expect(paid > 0n).to.equal(true);
      expect(fs.readFileSync(bench.files()[0], "utf8")).not.to.contain(KEY);
    });

    it("is shown results and refusals in the order of its calls, and goes on", async () => {
      const calls = [
        ["chain_evm_address", {}],
        ["chain_transfer", {}],
        ["made_up", {}],
      ];
      bench.server.script({ calls } as never, "DONE");
      const agent = await register({ nativeTools: ["chain.evm_address"] });

      expect((await ask(agent)).text).to.equal("DONE");
      const { results } = bench.server.requests[1];
      expect(results[0].toLowerCase()).to.contain(agent.address.toLowerCase());
      expect(results[1]).to.contain("chain_transfer");
      expect(results[2]).to.contain('no tool or skill "made_up"');
    });

    it("continues a recorded run from where a tool's result changed", async () => {
      bench.server.play = ({ results }) => results[0] ?? { calls: [["chain_balance", {}]] };
      const agent = await register({ nativeTools: ["chain.balance"] });
      const first = await ask(agent);
      const second = await ask(agent);

      expect(second.text).not.to.equal(first.text);
      expect(bench.server.requests.map(({ results }) => results.length)).to.deep.equal([0, 1, 1]);
    });

    it("is asked again after a rate limit or an overload", async () => {
      bench.server.script({ status: 429, headers: AT_ONCE }, { status: 529, headers: AT_ONCE }, "YES");
      expect((await ask(await register())).text).to.equal("YES");
    });

    const FAILURES = [
      [{ status: 400, message: "prompt is too long" }, 1, /HTTP 400, prompt is too long\. Check/],
      [{ status: 401, message: `Incorrect API key: ${KEY.slice(0, 20)}***` }, 1, /refused the key in TEST_MODEL_KEY/],
      [{ status: 403, message: `${KEY} is \u001b[31mblocked` }, 1, /\[TEST_MODEL_KEY\] is \\u001b\[31mblocked/],
      [{ status: 404, message: "model: claude-sonnet-4-6" }, 1, /HTTP 404.*Check the model's name/],
      [{ status: 429, message: "Slow down", headers: AT_ONCE }, 3, /after 3 tries: HTTP 429, Slow down\. Wait/],
      [{ status: 500, raw: "<h1>Oops</h1>", headers: AT_ONCE }, 3, /after 3 tries: HTTP 500.*Try again later/],
      [{ status: 200, raw: `<html>${KEY}</html>` }, 1, /its reply is not one of the .* API/],
      [{ status: 200, raw: '{"choices":[]}' }, 1, /its reply is not one of the .* API/],
      [{ text: "The verdict is", stop: "length" }, 1, /cut off, at 4096 tokens.*Raise maxOutputTokens/],
      [{ text: "" }, 1, /reply was empty/],
      [{ text: `Your key is ${KEY}` }, 1, /reply contains the value of TEST_MODEL_KEY/],
    ] as const;
    for (const [move, tries, message] of FAILURES) {
      it(`shows no key and records nothing when it fails with ${message.source}`, async () => {
        bench.server.script(move);
        const error = await rejection(ask(await register()), "ModelRequestError");

        expect(error.message).to.match(message);
        expect(inspect([error, bench.notices], { depth: null, showHidden: true })).not.to.contain(KEY.slice(0, 20));
        expect(bench.server.requests).to.have.length(tries);
        expect(bench.files()).to.deep.equal([]);
      });
    }

    it("takes no key to where a redirect points", async () => {
      const other = await startModelServer();
      try {
        const route = provider === "anthropic" ? "messages" : "chat/completions";
        bench.server.script({ status: 307, headers: { location: `${other.baseUrl}/${route}` } });
        expect((await rejection(ask(await register()), "ModelRequestError")).message).to.contain("it redirects");
        expect(other.requests).to.deep.equal([]);
      } finally {
        await other.close();
      }
    });

    it("gets no provider's key when it is named by baseUrl alone", async () => {
      Object.assign(process.env, { ANTHROPIC_API_KEY: KEY, OPENAI_API_KEY: KEY, ANTHROPIC_AUTH_TOKEN: KEY });
      await ask(await register({}, { keyVariable: undefined }));
      expect(JSON.stringify(bench.server.requests)).not.to.contain(KEY);
    });
  });
}

describe("a model that misbehaves", () => {
  const bench = useBench();

  it("is told when its arguments are not JSON", async () => {
    bench.server.script({ calls: [["chain_balance", '{"account": ']] }, "SORRY");
    const result = await bench.ask(await bench.register({ nativeTools: ["chain.balance"] }));
    expect(result.text).to.equal("SORRY");
    expect(result.request.transcript[0].status).to.equal("error");
  });

  it("is stopped at the chain's step limit, and so is its replay", async () => {
    await hre.theseus.assume({ maxRunSteps: 6 });
    bench.server.script({ calls: [["capabilities_list", {}]] });
    const agent = await bench.register();
    const recorded = await bench.ask(agent);
    expect(recorded.success).to.equal(false);
    expect(recorded.reason).to.contain("limit of 6 steps");

    setMode("replay");
    expect(await bench.ask(agent)).to.include({ success: false, reason: recorded.reason });
    expect(bench.server.requests).to.have.length(3);
    await hre.theseus.assume({ maxRunSteps: 64 });
    expect((await rejection(bench.ask(agent), "RecordingStaleError")).message).to.contain("this run goes on");
  });

  // Not through a server, since the library would wait for minutes.
  it("is not there, or never replies", () => {
    const endpoint = { provider: "openai", baseUrl: new URL(bench.server.baseUrl) } as const;
    const refused = new APICallError({ message: "Cannot connect to API", url: "", requestBodyValues: {} });
    expect(explainFailure(refused, "small", endpoint).message).to.contain("that the server is running");
    const late = new DOMException("The operation timed out", "TimeoutError");
    expect(explainFailure(late, "small", endpoint).message).to.contain("no reply in 300 s");
  });
});

import { expect } from "chai";

import { readRunEvent, runtimeLogsOf } from "../../../plugin/client/live/events";

const AGENT = `0x${"11".repeat(32)}`;
const OTHER = `0x${"22".repeat(32)}`;
const YES = new TextEncoder().encode("YES");

describe("a real chain's events", () => {
  const read = (name, fields) => readRunEvent({ pallet: "Agents", name, fields });

  it("give a run's agent, seq and output under any layout that live scripts allow", () => {
    for (const fields of [
      { run_id: { agent: AGENT, seq: 7n }, output: YES },
      { caller: OTHER, run: { seq: 7, agent_id: AGENT }, result: { bytes: YES } },
      [{ epoch: 1, seq: 7n }, AGENT, YES],
    ]) {
      expect(read("RunCompleted", fields)).to.deep.equal({
        kind: "completed",
        agent: AGENT,
        seq: 7n,
        output: "0x594553",
      });
    }
    expect(read("RunFailed", { run_id: { agent: AGENT, seq: 0n }, error: { type: "Timeout" } })!.output).to.equal("0x");
  });

  it("are refused, with their fields, when they have no seq", () => {
    expect(() => read("RunCompleted", { run_id: 7n, agent: AGENT, output: YES })).to.throw("{ run_id, agent, output }");
  });

  it("count as the runtime's outside any extrinsic or in one that ends a run, and never in a user's", () => {
    const emitted = (contract, extrinsicIndex?) => ({
      pallet: "Revive",
      name: "ContractEmitted",
      fields: { contract, topics: [], data: YES },
      extrinsicIndex,
    });
    const end = { pallet: "Agents", name: "RunCompleted", fields: {}, extrinsicIndex: 2 };
    const events = [emitted("hook"), emitted("user", 1), end, emitted("prover", 2)];
    expect(runtimeLogsOf({ number: 1, hash: "0x", events }).map(({ address }) => address)).to.deep.equal([
      "hook",
      "prover",
    ]);
  });
});

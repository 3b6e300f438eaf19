import { expect } from "chai";

import { fillRunArguments } from "../../../plugin/client/operations/agent-calls";

const run = { agent: `0x${"11".repeat(32)}` as const, seq: 7n };
const fill = (types: Record<string, string>, input?: `0x${string}`) =>
  fillRunArguments(
    "c",
    Object.entries(types).map(([name, type]) => ({ name, type })),
    run,
    input,
  );

describe("the unpublished arguments of the calls about a run", () => {
  it("are filled by their types, whatever their names and order", () => {
    expect(fill({ id: "{ n: u32, who: [u8; 32] }" })).to.deep.equal({ id: { n: 7n, who: run.agent } });
    expect(fill({ id: "([u8; 32], u64)", why: "Option<Vec<u8>>" })).to.deep.equal({
      id: [run.agent, 7n],
      why: undefined,
    });
    expect(fill({ data: "Vec<u8>", a: "[u8; 32]", n: "Compact<u64>" }, "0x01")).to.deep.equal({
      data: "0x01",
      a: run.agent,
      n: 7n,
    });
  });

  it("are refused where they could name another run, or where a value would have to be guessed", () => {
    expect(() => fill({ run_id: "u64" })).to.throw("Agents.c(run_id: u64)");
    expect(() => fill({ a: "[u8; 32]", n: "u64", value: "u128" })).to.throw("Nothing was sent");
  });
});

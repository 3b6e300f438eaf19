import { expect } from "chai";

import { State } from "../../../plugin/chain/ledger/state";

describe("State", () => {
  function history() {
    const state = new State();
    const table = state.table<string, number>();
    const list = state.list<string>();
    const view = () => [Object.fromEntries(table.entries()), list.slice(0)];
    const steps = [
      () => table.set("a", 1),
      () => list.push("x"),
      () => table.set("a", 2),
      () => table.set("b", 3),
      () => table.delete("a"),
      () => list.push("y"),
      () => table.set("a", 4),
    ];
    const past = steps.map((step) => {
      const before = { checkpoint: state.checkpoint(), seen: view() };
      step();
      return before;
    });
    return { state, table, view, past };
  }

  it("reverts to each earlier checkpoint", () => {
    const { state, view, past } = history();
    for (const { checkpoint, seen } of past.reverse()) {
      state.revert(checkpoint);
      expect(view()).to.deep.equal(seen);
    }
  });

  it("runs on each earlier state and comes back, whatever is written there", () => {
    const { state, table, view, past } = history();
    const present = view();
    for (const { checkpoint, seen } of past) {
      const found = state.dryRun(() => [view(), table.set("a", 99)][0], checkpoint);
      expect([found, view()]).to.deep.equal([seen, present]);
    }
  });

  it("undoes atomic work that throws", () => {
    const { state, table } = history();
    const failing = () => {
      table.set("a", 5);
      throw new Error("halfway");
    };
    expect(() => state.atomically(failing)).to.throw("halfway");
    expect(table.get("a")).to.equal(4);
  });
});

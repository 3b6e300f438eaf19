import { expect } from "chai";

import { CostReport } from "../../plugin/testing/cost-report";

describe("CostReport", () => {
  const cost = (refTime, proofSize, storageDeposit?) => ({ refTime, proofSize, storageDeposit });
  const cellsOf = (report) =>
    String(report)
      .split("\n")
      .filter((line) => line.startsWith("│"))
      .map((line) => line.split(/\s*│\s*/).slice(1, -1));

  it("keeps the callback nearest its limit for each resource, and rounds its share up", () => {
    const report = new CostReport();
    report.add("Oracle", { failed: false, required: cost(9000n, 10n, 10n ** 12n), limits: cost(90_000n, 20n) });
    report.add("Oracle", { failed: true, required: cost(1001n, 30n, 10n ** 11n), limits: cost(1000n, 100n) });
    report.add("Escrow", { failed: false, required: cost(1n, 1n, 0n), limits: cost(4n, 1n, 0n) });
    expect(cellsOf(report)).to.deep.equal([
      ["Consumer", "Callbacks", "ref_time", "proof_size", "Deposit"],
      ["Escrow", "1", "1", "1", "0 THE"],
      ["", "", "25% of 4", "100% of 1", "limit of 0"],
      ["Oracle", "2", "1,001", "10", "1 THE"],
      ["", "1 failed", "101% of 1,000", "50% of 20", "no limit"],
    ]);
  });

  it("says when no callback ran", () => {
    expect(String(new CostReport())).to.contain("No callback ran");
  });
});

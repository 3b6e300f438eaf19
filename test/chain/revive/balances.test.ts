import { expect } from "chai";

import { ALLOW_DEATH, KEEP_ALIVE } from "../../../plugin/chain/ledger/balances";
import { EXISTENTIAL_DEPOSIT as ED } from "../../../plugin/chain/revive/config";
import type { AccountId } from "../../../plugin/protocol/types";
import { type Chain, createChain, palletErrorOf } from "./chain";

const [A, B]: AccountId[] = [`0x${"aa".repeat(32)}`, `0x${"bb".repeat(32)}`];

describe("Balances", () => {
  let balances: Chain["balances"];
  beforeEach(() => {
    ({ balances } = createChain());
    balances.setFree(A, 3n * ED);
  });

  const refusalOf = (amount: bigint, preservation = KEEP_ALIVE) =>
    palletErrorOf(() => balances.transfer(A, B, amount, preservation)).error;

  it("refuses a transfer by the name that pallet-balances gives", () => {
    expect([4n * ED, 3n * ED, ED - 1n].map((amount) => refusalOf(amount))).to.deep.equal([
      "FundsUnavailable",
      "NotExpendable",
      "BelowMinimum",
    ]);
    expect([balances.free(A), balances.account(B)]).to.deep.equal([3n * ED, undefined]);
  });

  it("removes an account below the existential deposit, with its nonce, and burns the rest", () => {
    const issued = balances.totalIssuance();
    balances.incrementNonce(A);
    balances.transfer(A, B, 3n * ED - 5n, ALLOW_DEATH);
    expect([balances.account(A), balances.nonce(A)]).to.deep.equal([undefined, 0]);
    expect(balances.totalIssuance()).to.equal(issued - 5n);
  });

  it("keeps an account alive while it has a hold", () => {
    balances.hold("Test", A, ED);
    expect(refusalOf(2n * ED, ALLOW_DEATH)).to.equal("Frozen");
    balances.release("Test", A, ED);
    expect(balances.account(A)).to.include({ free: 3n * ED, reserved: 0n });
  });
});

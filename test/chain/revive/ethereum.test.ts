import { expect } from "chai";
import { Bytes, compact } from "scale-ts";
import { getContractAddress } from "viem";

import { fromHex, keccak256, toHex } from "../../../plugin/chain/bytes";
import type { EthCall } from "../../../plugin/chain/revive";
import { REVIVE_PALLET_INDEX } from "../../../plugin/chain/revive/config";
import { RUNTIME_PALLETS_ADDRESS } from "../../../plugin/protocol/addresses";
import { type Chain, createChain, ethCall, haltOf, palletErrorOf, SENDER, STRANGER, THE } from "./chain";
import { program, revert, storeSlot, syscall } from "./programs";

describe("An Ethereum transaction", () => {
  let chain: Chain;
  beforeEach(() => (chain = createChain()));

  it("deploys at Ethereum's address, whatever the nonce", () => {
    for (const nonce of [0, 1, 127, 128, 256, 70_000]) {
      chain.revive.setNonce(SENDER, nonce);
      const expected = getContractAddress({ from: SENDER, nonce: BigInt(nonce) });
      expect(chain.deploy(program([]))).to.equal(expected.toLowerCase());
    }
  });

  for (const gas of [undefined, 100_000n]) {
    it(`costs its value and the gas it used, ${gas ? "with" : "without"} a gas limit`, () => {
      const [issued, value] = [chain.balances.totalIssuance(), THE + 10n ** 6n];
      const { gasUsed, effectiveGasPrice, storageDeposit } = chain.send({ to: STRANGER, value, gas });
      const cost = gasUsed * effectiveGasPrice;
      expect(chain.revive.balanceOf(STRANGER)).to.equal(value);
      expect(chain.revive.balanceOf(SENDER)).to.equal(1000n * THE - value - cost);
      expect(issued - chain.balances.totalIssuance()).to.equal(cost / 10n ** 6n - storageDeposit);
    });
  }

  it("keeps only its nonce and its fee when it reverts", () => {
    const to = chain.deploy(program([...storeSlot(), ...revert()]));
    const before = chain.revive.balanceOf(SENDER);
    const { outcome, gasUsed } = chain.send({ to, value: THE });
    expect(outcome.status).to.equal("revert");
    expect(chain.revive.storageAt(to, new Uint8Array(32))).to.equal(undefined);
    expect(chain.revive.nonceOf(SENDER)).to.equal(2);
    const paid = before - chain.revive.balanceOf(SENDER);
    expect(paid > (gasUsed - 1n) * chain.revive.gasPrice() && paid <= gasUsed * chain.revive.gasPrice()).to.equal(true);
    expect(chain.events.at(-1)?.name).to.equal("EthExtrinsicRevert");
  });

  it("fails, but is included, when its code is for the EVM", () => {
    expect(haltOf(chain.send({ data: fromHex("0x6080604052") })).detail).to.contain("EVM bytecode");
    expect(chain.revive.nonceOf(SENDER)).to.equal(1);
  });

  const refusals: [string, Partial<EthCall>, RegExp][] = [
    ["GasTooLow", { to: STRANGER, gas: 21n }, /needs [\d,]+ gas.*limit is 21/],
    ["GasPriceTooLow", { to: STRANGER, gasPrice: 7n }, /7 wei.*800,000,000,000/],
    ["InsufficientFunds", { from: STRANGER, to: SENDER }, /has 0 wei and needs [\d,]+/],
    ["InsufficientFunds", { to: STRANGER, gas: 10n ** 12n }, /needs 800,000,000,000,000,000,000,000\./],
    ["Oversized", { to: STRANGER, encodedLength: 1_179_649 }, /1,179,649 bytes.*limit is 1,179,648/],
    ["InvalidCall", { to: RUNTIME_PALLETS_ADDRESS, data: Uint8Array.of(REVIVE_PALLET_INDEX, 4, 255) }, /upload_code/],
    ["InvalidCall", { data: fromHex("0x50564d0000ffff000000000000") }, /cut short/],
  ];
  for (const [name, transaction, detail] of refusals) {
    it(`is refused with ${name} (${detail.source}) and changes nothing`, () => {
      const checkpoint = chain.state.checkpoint();
      const error = palletErrorOf(() => chain.send(transaction));
      expect(error.error).to.equal(name);
      expect(error.detail).to.match(detail);
      expect(chain.state.checkpoint()).to.equal(checkpoint);
    });
  }

  it("uploads code through the runtime's pallets address", () => {
    const blob = program([]);
    const data = Buffer.concat([Uint8Array.of(REVIVE_PALLET_INDEX, 4), Bytes().enc(blob), compact.enc(10n ** 13n)]);
    const { outcome, gasUsed } = chain.send({ to: RUNTIME_PALLETS_ADDRESS, data });
    expect([outcome.status, gasUsed]).to.deep.equal(["success", 0n]);
    expect(chain.revive.hasCode(toHex(keccak256(blob)))).to.equal(true);
  });

  it("leaves no trace when it is tried out or estimated", () => {
    const transaction = ethCall({ from: STRANGER, to: chain.deploy(program(storeSlot())) });
    const checkpoint = chain.state.checkpoint();
    expect(chain.revive.dryRunEthTransaction(transaction).storageDeposit).to.equal(20_640_000_000n);
    expect(chain.revive.estimateGas(transaction).outcome.status).to.equal("success");
    expect(chain.state.checkpoint()).to.equal(checkpoint);
  });

  describe("with its estimated gas", () => {
    function expectTightEstimate(transaction: Partial<EthCall>) {
      const { gas } = chain.revive.estimateGas(ethCall(transaction));
      const statusWith = (limit: bigint) =>
        chain.state.dryRun(() => chain.send({ ...transaction, gas: limit }).outcome.status);
      expect(statusWith(gas)).to.equal("success");
      expect(statusWith((gas * 95n) / 100n)).to.not.equal("success");
    }

    it("deploys", () => expectTightEstimate({ data: program([]) }));

    it("creates an account", () => expectTightEstimate({ to: STRANGER, value: 1n }));

    it("pays a deposit", () => expectTightEstimate({ to: chain.deploy(program(storeSlot())) }));

    it("satisfies a contract that demands gas it does not use", () => {
      const demand = program([
        ...syscall("ref_time_left"),
        ["branch_greater_unsigned_imm", "a0", 500_000, "enough"],
        ...revert(),
        "enough:",
      ]);
      expectTightEstimate({ to: chain.deploy(demand) });
    });
  });
});

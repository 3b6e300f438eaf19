import { expect } from "chai";

import type { Line } from "../pvm/assembler";
import { type Chain, createChain, haltOf, SENDER_ACCOUNT } from "./chain";
import { caller, endlessLoop, NONE, ONES, pack, program, READ_ONLY, revert } from "./programs";
import { SCRATCH, storeSlot, syscall, ZEROS } from "./programs";

describe("A contract's halt", () => {
  let chain: Chain;
  beforeEach(() => (chain = createChain()));

  const run = (code: Line[], terms = {}) => haltOf(chain.call(chain.deploy(program(code)), "0x", terms));

  const distinctTransientWrites = (count: number) =>
    Array.from({ length: count }, (_, index) => syscall("set_storage_or_clear", 1, ZEROS + index, ONES)).flat();

  // prettier-ignore
  const cases: [string, () => Line[], string, RegExp][] = [
    ["a large storage value", () => syscall("set_storage", 0, ZEROS, NONE, ZEROS, 417), "ValueTooLarge", /417 bytes.*limit is 416/],
    ["a long storage key", () => syscall("get_storage", 0, ZEROS, 129, SCRATCH, ONES), "DecodingFailed", /129 bytes.*limit is 128/],
    ["a fifth topic", () => syscall("deposit_event", ZEROS, 5, ZEROS, 0), "TooManyTopics", /5 topics.*limit is 4/],
    ["a large event", () => syscall("deposit_event", ZEROS, 0, ZEROS, 65_537), "ValueTooLarge", /65,537 bytes.*limit is 65,536/],
    ["large return data", () => syscall("seal_return", 0, ZEROS, 131_073), "ReturnDataTooLarge", /131,073 bytes.*limit is 131,072/],
    ["large immutables", () => syscall("set_immutable_data", ZEROS, 4097), "OutOfBounds", /4,097 bytes.*limit is 4,096/],
    ["a 21st transient slot", () => distinctTransientWrites(21), "OutOfTransientStorage", /needed 4,116 bytes.*allowed 4,096/],
    ["a trap", () => [["trap"]], "ContractTrapped", /resolc\.settings\.memoryConfig\.heapSize/],
    ["a stack overflow", () => [["store_indirect_u64", "a0", "sp", -4104]], "ContractTrapped", /4,096 bytes.*memoryConfig\.stackSize/],
    ["a bad pointer", () => syscall("caller", 16), "OutOfBounds", /write 20 bytes at 0x10/],
    ["a child that was never uploaded", () => syscall("instantiate", 1, 1, pack(ONES, ZEROS), pack(32, ONES), pack(SCRATCH, NONE), pack(NONE, NONE)), "CodeNotFound", /0xf{64}.*upload/],
  ];
  for (const [cause, code, error, detail] of cases) {
    it(`explains ${cause}`, () => {
      const halt = run(code());
      expect(halt.error).to.equal(error);
      expect(halt.detail).to.match(detail);
    });
  }

  it("does not come before the 21st transient slot", () => {
    expect(chain.call(chain.deploy(program(distinctTransientWrites(20)))).outcome.status).to.equal("success");
  });

  it("says that ref_time ran out", () => {
    const { error, shortfall, detail } = run(endlessLoop(), {
      weightLimit: { refTime: 10n ** 9n, proofSize: 10n ** 6n },
    });
    expect(error).to.equal("OutOfGas");
    expect(shortfall?.resource).to.equal("refTime");
    expect(detail).to.contain("ref_time");
  });

  it("says that proof_size ran out", () => {
    const { shortfall, detail } = run(storeSlot(), { weightLimit: { refTime: 10n ** 11n, proofSize: 5000n } });
    expect(shortfall).to.include({ resource: "proofSize", needed: 10_673n });
    expect(detail).to.match(/proof_size.*10,673/);
  });

  it("says when no gas would be enough", () => {
    const { detail } = haltOf(chain.send({ to: chain.deploy(program(endlessLoop())) }));
    expect(detail).to.contain("whatever its gas");
  });

  it("gives the deposit that was needed and the one that was allowed", () => {
    const { error, shortfall } = run(storeSlot(), { depositLimit: 5n });
    expect(error).to.equal("StorageDepositLimitExhausted");
    expect(shortfall).to.deep.equal({ resource: "deposit", needed: 20_640_000_000n, allowed: 5n });
  });

  it("names the account that cannot pay a deposit, and keeps none of the call's writes", () => {
    const contract = chain.deploy(program(storeSlot()));
    chain.balances.setFree(SENDER_ACCOUNT, 2_000_000_000n);
    const { error, detail } = haltOf(chain.call(contract));
    expect(error).to.equal("StorageDepositNotEnoughFunds");
    expect(detail).to.contain(SENDER_ACCOUNT);
    expect(chain.revive.storageAt(contract, new Uint8Array(32))).to.equal(undefined);
  });

  it("tells Root's callee how to avoid msg.sender", () => {
    const { error, detail } = run(syscall("caller", SCRATCH), { origin: "root" });
    expect(error).to.equal("RootNotAllowed");
    expect(detail).to.match(/msg\.sender.*callerIsRoot/);
  });

  it("can be found under a caller's bare revert", () => {
    const inner = chain.deploy(program(storeSlot()));
    const outer = chain.deploy(caller(inner, revert(), READ_ONLY));
    const { failedFrames } = chain.call(outer, "0x01");
    expect(failedFrames.map(({ address, outcome }) => [address, outcome.status])).to.deep.equal([
      [outer, "revert"],
      [inner, "halt"],
    ]);
    expect([...failedFrames[0].input]).to.deep.equal([1]);
    expect(failedFrames[1].outcome).to.include({ error: "StateChangeDenied" });
  });

  it("is not reported once a caller has got over it", () => {
    const result = chain.call(chain.deploy(caller(chain.deploy(program([["trap"]])))));
    expect(result.outcome.status).to.equal("success");
    expect(result.failedFrames).to.deep.equal([]);
  });
});

import { expect } from "chai";

import { fromHex, keccak256, toHex } from "../../../plugin/chain/bytes";
import { addressToAccountId } from "../../../plugin/protocol/account-id";
import { type Chain, createChain, haltOf, outputOf, palletErrorOf } from "./chain";
import { SENDER, SENDER_ACCOUNT, STRANGER, THE } from "./chain";
import { caller, ONES, program, revert, SCRATCH, storeSlot, syscall, ZEROS } from "./programs";

const ALICE = "0xd43593c715fdd31c61141abd04a99fd6822c8558854ccde39a5684e7a56da27d";
const ALICE_ADDRESS = "0x9621dde636de098b43efb0fa9b61facfe328f99d";
const CONSOLE = "0x000000000000000000636f6e736f6c652e6c6f67";
const SLOT = new Uint8Array(32);

describe("Revive", () => {
  let chain: Chain;
  beforeEach(() => (chain = createChain()));

  it("takes calls from a native account only while it is mapped", () => {
    const { revive, balances } = chain;
    const contract = chain.deploy(program([...syscall("caller", SCRATCH), ...syscall("seal_return", 0, SCRATCH, 20)]));
    balances.setFree(ALICE, 10n ** 12n);
    expect(haltOf(chain.call(contract, "0x", { origin: ALICE })).error).to.equal("AccountUnmapped");

    revive.mapAccount(ALICE);
    expect(outputOf(chain.call(contract, "0x", { origin: ALICE }))).to.equal(ALICE_ADDRESS);
    expect(revive.toAccountId(ALICE_ADDRESS)).to.equal(ALICE);
    expect(balances.account(ALICE)?.reserved).to.equal(200_520_000_000n);

    revive.unmapAccount(ALICE);
    expect([revive.isMapped(ALICE), balances.free(ALICE)]).to.deep.equal([false, 10n ** 12n]);
  });

  it("maps an account with no funds for free", () => {
    expect(palletErrorOf(() => chain.revive.mapAccount(ALICE)).error).to.equal("FundsUnavailable");
    chain.revive.mapAccount(ALICE, { free: true });
    expect(chain.revive.isMapped(ALICE)).to.equal(true);
  });

  it("charges for code once, and instantiates it by its hash", () => {
    const blob = program([]);
    const { codeHash, deposit } = chain.revive.uploadCode(SENDER_ACCOUNT, blob, 10n ** 13n);
    expect([codeHash, deposit > 0n]).to.deep.equal([toHex(keccak256(blob)), true]);
    expect(chain.revive.uploadCode(SENDER_ACCOUNT, blob, 0n).deposit).to.equal(0n);

    const limits = { weightLimit: { refTime: 10n ** 11n, proofSize: 10n ** 6n }, depositLimit: 10n ** 13n };
    const request = {
      origin: SENDER_ACCOUNT,
      code: codeHash,
      data: new Uint8Array(),
      salt: SLOT,
      value: 0n,
      ...limits,
    };
    const contract = chain.revive.instantiate(request).createdAddress ?? expect.fail("No contract was made.");
    expect(toHex(chain.revive.codeAt(contract))).to.equal(toHex(blob));
    expect(chain.events.at(-1)).to.deep.include({ name: "Instantiated", fields: { deployer: SENDER, contract } });
    expect(haltOf(chain.revive.instantiate(request)).error).to.equal("DuplicateContract");
  });

  it("keeps nothing of an upload over its deposit limit", () => {
    const checkpoint = chain.state.checkpoint();
    const { error } = palletErrorOf(() => chain.revive.uploadCode(SENDER_ACCOUNT, program([]), 1n));
    expect([error, chain.state.checkpoint()]).to.deep.equal(["StorageDepositLimitExhausted", checkpoint]);
  });

  it("takes deposits from the deposit payer, if there is one", () => {
    const contract = chain.deploy(program(storeSlot()));
    chain.balances.setFree(ALICE, 10n ** 12n);
    const { storageDeposit } = chain.call(contract, "0x", { origin: "root", depositPayer: ALICE });
    expect([storageDeposit, chain.balances.free(ALICE)]).to.deep.equal([20_640_000_000n, 979_360_000_000n]);
  });

  it("moves value to the wei, and creates the receiver", () => {
    for (const value of [999_999n, 2n]) chain.revive.transferValue(SENDER_ACCOUNT, addressToAccountId(STRANGER), value);
    expect(chain.revive.balanceOf(STRANGER)).to.equal(1_000_001n);
    expect(chain.revive.balanceOf(SENDER)).to.equal(1000n * THE - 1_000_001n - THE / 1000n);
  });

  it("returns only the logs of frames that succeeded", () => {
    const emit = syscall("deposit_event", ONES, 1, ZEROS, 2);
    const outer = chain.deploy(caller(chain.deploy(program([...emit, ...revert()])), emit));
    expect(chain.call(outer).logs).to.deep.equal([
      { address: outer, topics: [`0x${"ff".repeat(32)}`], data: "0x0000" },
    ]);
  });

  it("replaces code and keeps storage", () => {
    const read = program([
      ...syscall("get_storage_or_zero", 0, ZEROS, SCRATCH),
      ...syscall("seal_return", 0, SCRATCH, 1),
    ]);
    expect(palletErrorOf(() => chain.revive.setStorageAt(STRANGER, SLOT, SLOT)).error).to.equal("ContractNotFound");
    chain.revive.setCode(STRANGER, program([]));
    chain.revive.setStorageAt(STRANGER, SLOT, fromHex(`0x${"07".repeat(32)}`));
    chain.revive.setCode(STRANGER, read);
    expect(outputOf(chain.call(STRANGER))).to.equal("0x07");
    chain.revive.setCode(STRANGER, new Uint8Array());
    expect(outputOf(chain.call(STRANGER))).to.equal("0x");
  });

  it("shows a tracer each frame and log in order", () => {
    const inner = chain.deploy(program([...syscall("deposit_event", ZEROS, 0, ZEROS, 0), ...revert()]));
    const outer = chain.deploy(caller(inner));
    const untraced = chain.call(outer);
    const seen: string[] = [];
    chain.revive.tracer = {
      enter: ({ kind, from, to }) => seen.push(`${kind} ${from} ${to}`),
      exit: ({ status }) => seen.push(status),
      log: ({ address }) => seen.push(`log ${address}`),
    };
    expect(chain.call(outer)).to.deep.equal(untraced);
    expect(seen).to.deep.equal([
      `call ${SENDER} ${outer}`,
      `call ${outer} ${inner}`,
      `log ${inner}`,
      "revert",
      "success",
    ]);
  });

  it("reports console.log, which costs what a call to an empty account does", () => {
    const [logger, other] = [chain.deploy(caller(CONSOLE)), chain.deploy(caller(STRANGER))];
    let calls = 0;
    chain.revive.onConsoleLog = () => calls++;
    expect(chain.call(logger)).to.deep.equal(chain.call(other));
    expect(calls).to.equal(1);
  });
});

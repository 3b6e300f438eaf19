import { encodeFunctionData, getContractAddress, keccak256, parseAbi } from "viem";

import { SYSTEM_ADDRESS } from "../../../plugin/protocol/addresses";
import type { Address } from "../../../plugin/protocol/types";
import { out, probeCode, type Syscall, ZEROS } from "../probe";
import { ALICE, BOB, POOR, type Scenario, STRANGER, THE } from "../session";
import {
  ALLOW_REENTRY,
  call,
  delegate,
  emit,
  FAIL,
  instantiate,
  load,
  READ_ONLY,
  REVERT,
  SENTINEL,
  store,
  u256,
  UNLIMITED,
  word,
} from "../syscalls";

function childOf(factory: Address, nonce: bigint): Address {
  return getContractAddress({ from: factory, nonce }).toLowerCase() as Address;
}

/** System's `terminate`, which removes a contract of any age. */
function terminateData(beneficiary: Address) {
  return encodeFunctionData({ abi: parseAbi(["function terminate(address)"]), args: [beneficiary] });
}

export const lifecycle: Record<string, Scenario> = {
  async "uploading code"(chain) {
    const code = probeCode();
    const codeHash = keccak256(code);
    await chain.instantiate("by hash, before the upload", codeHash, [], { ends: "CodeNotFound" });
    await chain.upload("over the limit", code, { depositLimit: 1n, ends: "StorageDepositLimitExhausted" });
    await chain.upload("unaffordable", code, { origin: POOR.id, ends: "StorageDepositNotEnoughFunds" });
    await chain.upload("EVM code", "0x60006000fd", { ends: "CodeRejected" });
    await chain.upload("no code", "0x", { ends: "CodeRejected" });
    await chain.upload("upload", code);
    await chain.upload("again, free", code, { origin: BOB.id, depositLimit: 0n });
    await chain.instantiate("by hash", codeHash, [], { origin: BOB.id });
  },

  async "instantiation by an account"(chain) {
    const code = probeCode();
    const context: Syscall[] = [["address", out(20)], ["caller", out(20)], ["balance", out(32)], emit(1), store(1, 1)];
    await chain.instantiate("a constructor that reverts", code, [store(1, 1), REVERT], { ends: "revert" });
    await chain.instantiate("one that fails", code, [FAIL], { ends: "OutOfBounds" });
    await chain.instantiate("EVM code", "0x60006000fd", [], { ends: "CodeRejected" });
    await chain.instantiate("CREATE1, with value", code, context, { value: THE + 1n });
    await chain.instantiate("CREATE1 again", code);
    await chain.instantiate("CREATE2", code, context, { salt: word(1) });
    await chain.instantiate("the same again", code, context, { salt: word(1), ends: "DuplicateContract" });
    await chain.instantiate("the same salt, other input", code, [], { salt: word(1) });
    await chain.instantiate("over the limit", code, [], { depositLimit: 1n, ends: "StorageDepositLimitExhausted" });
    await chain.instantiate("too much value", code, [], {
      origin: BOB.id,
      value: 1_000n * THE,
      ends: "TransferFailed",
    });

    const next = childOf(ALICE.address, 4n);
    await chain.call("fund the next address", next, [], { value: THE });
    await chain.instantiate("at a funded address", code, [
      ["balance", out(32)],
      ["code_size", next],
      call(next, [FAIL], { flags: ALLOW_REENTRY }),
    ]);
  },

  async factories(chain) {
    const factory = await chain.deployProbe(THE);
    const child = keccak256(probeCode(1));
    await chain.call("a child that was never uploaded", factory, [instantiate(child)], { ends: "CodeNotFound" });
    await chain.upload("upload it", probeCode(1));
    await chain.call("CREATE1, twice", factory, [instantiate(child, [["caller", out(20)]]), instantiate(child)]);
    await chain.call("with value and storage", factory, [instantiate(child, [store(1, 1)], { value: 1_000_001n })]);
    await chain.call("CREATE2", factory, [instantiate(child, [], { salt: word(1) })]);
    await chain.call("the same again", factory, [instantiate(child, [], { salt: word(1) })]);
    await chain.call("a constructor that reverts", factory, [instantiate(child, [REVERT]), ["return_data_size"]]);
    await chain.call("one that fails", factory, [instantiate(child, [FAIL])]);
    await chain.call("too little weight", factory, [instantiate(child, [load(1)], { refTime: 1_000_000n })]);
    await chain.call("too little deposit", factory, [instantiate(child, [], { deposit: 1n })]);
    await chain.call("too much value", factory, [instantiate(child, [], { value: THE })]);
    await chain.call("a grandchild", factory, [instantiate(child, [instantiate(child)])]);
    await chain.call("a child that calls back", factory, [instantiate(child, [call(factory, [store(1, 1)])])]);
    await chain.call("undone by a revert", factory, [instantiate(child), REVERT], { ends: "revert" });
    await chain.send("in an Ethereum transaction", { to: factory, data: [instantiate(child, [store(1, 1)])] });
    await chain.call("under Root", factory, [instantiate(child)], { origin: "root" });
    const raw = (length: number): Syscall[] => [
      [
        "instantiate",
        UNLIMITED,
        UNLIMITED,
        [u256(2n ** 100n), ZEROS],
        [length, child],
        [0, SENTINEL],
        [SENTINEL, SENTINEL],
      ],
    ];
    await chain.call("address and output skipped", factory, raw(32));
    await chain.call("input shorter than a hash", factory, raw(31), { ends: "OutOfBounds" });
  },

  async selfdestruct(chain) {
    const factory = await chain.deployProbe(10n * THE);
    const old = await chain.instantiate("an older contract", probeCode(), [store(1, 1)], { value: THE + 5n });
    await chain.call("only moves its balance", old, [["terminate", BOB.address], FAIL]);
    await chain.call("and leaves it working", old, [load(1)], { value: THE });
    await chain.call("to itself", old, [["terminate", old]]);
    await chain.call("to a new account", old, [["terminate", STRANGER.address]]);
    await chain.instantiate("in a top-level constructor", probeCode(), [["terminate", BOB.address]], { value: THE });

    const child = keccak256(probeCode(1));
    const destroy: Syscall[] = [["terminate", BOB.address]];
    const create = instantiate(child, [store(1, 1), ["set_immutable_data", "0x01", 1]], { value: THE + 7n });
    await chain.upload("upload a child", probeCode(1), { origin: BOB.id });
    await chain.call("in a child's constructor, its code's only user", factory, [
      instantiate(child, destroy, { value: THE }),
    ]);
    await chain.upload("upload it again", probeCode(1), { origin: BOB.id });
    await chain.call("undone by a revert", factory, [create, call(old, [call(childOf(factory, 2n), destroy), REVERT])]);
    await chain.call("later in the same transaction, then paid again", factory, [
      create,
      call(childOf(factory, 3n), destroy),
      call(childOf(factory, 3n), [load(1), store(2, 2)], { value: 1_000_009n }),
    ]);
    await chain.send("in an Ethereum transaction", {
      to: factory,
      data: [create, call(childOf(factory, 4n), destroy)],
    });
    await chain.call("by delegated code", factory, [instantiate(child, [delegate(old, destroy)], { value: THE })]);
    await chain.call("with itself as beneficiary", factory, [
      instantiate(child, [["terminate", childOf(factory, 6n)]], { value: THE }),
    ]);
  },

  async "System's terminate"(chain) {
    const other = await chain.deployProbe();
    const deploy = (label: string) =>
      chain.instantiate(label, probeCode(), [store(1, 1)], { value: THE + 5n, salt: word(1) });
    const terminate = call(SYSTEM_ADDRESS, terminateData(STRANGER.address), { room: 160 });
    const probe = await deploy("deploy");
    await chain.call("by an account", SYSTEM_ADDRESS, terminateData(BOB.address), { ends: "ContractNotFound" });
    await chain.instantiate("by a constructor", probeCode(), [terminate]);
    await chain.call("by a delegate call", probe, [
      delegate(SYSTEM_ADDRESS, terminateData(BOB.address), { room: 160 }),
    ]);
    await chain.call("by delegated code", probe, [delegate(other, [terminate])]);
    await chain.call("in a static call", other, [call(probe, [terminate], { flags: READ_ONLY })]);
    await chain.call("removes the contract and refunds the origin", probe, [store(2, 2), terminate, load(1)], {
      origin: BOB.id,
    });
    await chain.call("nothing is left to call", probe, [FAIL]);
    await deploy("deploy at the same address");
    await chain.send("in an Ethereum transaction", { to: probe, data: [load(2), terminate] });
    await deploy("and once more");
    await chain.call("under Root", probe, [terminate], { origin: "root" });
  },
};

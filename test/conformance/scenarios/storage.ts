import { keccak256 } from "viem";

import { capacity, out, probeCode, type Syscall } from "../probe";
import { BOB, POOR, type Scenario } from "../session";
import {
  ALLOW_REENTRY,
  BAD_POINTER,
  call,
  delegate,
  FAIL,
  filled,
  getStorage,
  instantiate,
  load,
  REVERT,
  SENTINEL,
  setStorage,
  store,
  TRANSIENT,
  word,
} from "../syscalls";

/** An item, and 64 bytes of key and value. */
const SLOT_DEPOSIT = 20_640_000_000n;
const READ_IMMUTABLES: Syscall = ["get_immutable_data", out(8), capacity(8)];

export const storage: Record<string, Scenario> = {
  async words(chain) {
    const probe = await chain.deployProbe();
    await chain.call("read an empty slot", probe, [load(1), getStorage(1)]);
    await chain.call("create", probe, [store(1, 7), load(1), getStorage(1)]);
    await chain.call("overwrite", probe, [store(1, 8)]);
    await chain.call("zero deletes", probe, [store(1, 0), getStorage(1)]);
    await chain.call("delete an empty slot", probe, [store(1, 0)]);
    await chain.call("set_storage keeps a zero", probe, [setStorage(1, word(0)), getStorage(1)]);
    await chain.call("create and delete at once", probe, [store(2, 1), store(2, 0)]);
    await chain.call("a revert keeps nothing", probe, [store(3, 1), REVERT], { ends: "revert" });
    await chain.call("nor does a failure", probe, [store(3, 1), FAIL], { ends: "OutOfBounds" });
    await chain.call("unknown flags on a write", probe, [store(1, 1, 2)], { ends: "InvalidStorageFlags" });
    await chain.call("unknown flags on a read", probe, [load(1, 2)], { ends: "InvalidStorageFlags" });
    await chain.call("a value on an unmapped page", probe, [["set_storage", 0, word(1), SENTINEL, BAD_POINTER, 4]], {
      ends: "OutOfBounds",
    });
  },

  async "values and keys of any length"(chain) {
    const probe = await chain.deployProbe();
    await chain.call("a short value read as a word", probe, [setStorage(1, "0x0102"), load(1), getStorage(1)]);
    await chain.call("grow it", probe, [setStorage(1, filled(100)), load(1), getStorage(1, 10)]);
    await chain.call("shrink it", probe, [setStorage(1, filled(33))]);
    await chain.call("an empty value is still an item", probe, [setStorage(1, "0x"), getStorage(1)]);
    await chain.call("variable keys", probe, [
      setStorage("0x", "0x01"),
      setStorage("0x07", "0x02"),
      getStorage("0x07"),
    ]);
    await chain.call("they are apart from fixed keys", probe, [setStorage(word(1), "0x03"), getStorage(1)]);
    await chain.call("a refund is pro rata", probe, [store(1, 0)]);
  },

  async deposits(chain) {
    const [probe, other] = [await chain.deployProbe(), await chain.deployProbe()];
    await chain.call("just within the limit", probe, [store(1, 1)], { depositLimit: SLOT_DEPOSIT });
    await chain.call("a planck over", probe, [store(2, 1)], {
      depositLimit: SLOT_DEPOSIT - 1n,
      ends: "StorageDepositLimitExhausted",
    });
    await chain.call("a refund pays for a charge", probe, [store(2, 1), store(1, 0)], { depositLimit: 0n });
    await chain.call("an origin that cannot pay", probe, [store(3, 1)], {
      origin: POOR.id,
      ends: "StorageDepositNotEnoughFunds",
    });
    await chain.call("the refund goes to whoever frees the slot", probe, [store(2, 0)], { origin: BOB.id });

    await chain.call("in two contracts", probe, [store(1, 1), call(other, [store(1, 1), store(2, 1)])]);
    await chain.call("a callee's limit", probe, [call(other, [store(3, 1)], { deposit: SLOT_DEPOSIT - 1n })]);
    await chain.call("a callee that reverts", probe, [call(other, [store(3, 1), store(4, 1), REVERT]), store(5, 1)]);
    await chain.call("a refund that is reverted", probe, [call(other, [store(1, 0), REVERT])]);
    await chain.call("a refund here, a charge there", probe, [store(5, 0), call(other, [store(5, 1)])]);
    await chain.call("over the limit before a call", probe, [store(6, 1), call(other)], {
      depositLimit: 0n,
      ends: "StorageDepositLimitExhausted",
    });
    await chain.call("a callee's refund frees the limit", probe, [call(other, [store(5, 0)]), store(6, 1)], {
      depositLimit: SLOT_DEPOSIT / 2n,
    });
    await chain.call("success under a frame that reverts", probe, [
      call(other, [call(probe, [store(7, 1)]), REVERT], { flags: ALLOW_REENTRY }),
    ]);
  },

  async "deposits when a contract is on the stack twice"(chain) {
    const [probe, library] = [await chain.deployProbe(), await chain.deployProbe()];
    const reenter = (script: Syscall[]) => call(probe, script, { flags: ALLOW_REENTRY });
    await chain.call("the inner frame frees the outer one's slot", probe, [store(1, 1), reenter([store(1, 0)])]);
    await chain.call("the outer frame frees the inner one's", probe, [reenter([store(2, 1)]), store(2, 0)]);
    await chain.call("both write", probe, [store(3, 1), reenter([store(4, 1)]), store(5, 1)]);
    await chain.call("delegated code writes", probe, [store(6, 1), delegate(library, [store(7, 1), store(3, 0)])]);
    await chain.call("a write, then a call that touches nothing", probe, [store(8, 1), call(library)]);
    for (const slot of [4, 5, 6, 7, 8]) await chain.call(`free slot ${slot}`, probe, [store(slot, 0)]);
  },

  async "transient storage"(chain) {
    const [probe, other] = [await chain.deployProbe(), await chain.deployProbe()];
    const read = load(1, TRANSIENT);
    const reenter = (script: Syscall[]) => call(probe, script, { flags: ALLOW_REENTRY });
    await chain.call("apart from storage", probe, [store(1, 7, TRANSIENT), read, load(1)]);
    await chain.call("gone by the next call", probe, [read, getStorage(1, 32, TRANSIENT)]);
    await chain.call("cleared by zero", probe, [store(1, 7, TRANSIENT), store(1, 0, TRANSIENT), read]);
    await chain.call("of any length", probe, [
      setStorage("0x01", filled(99), TRANSIENT),
      getStorage("0x01", 99, TRANSIENT),
    ]);
    await chain.call("one for each contract", probe, [
      store(1, 7, TRANSIENT),
      call(other, [read]),
      delegate(other, [read]),
    ]);
    await chain.call("kept by a frame that succeeds", probe, [reenter([store(1, 8, TRANSIENT)]), read]);
    await chain.call("undone by one that reverts", probe, [
      store(1, 7, TRANSIENT),
      reenter([store(1, 8, TRANSIENT), reenter([store(2, 9, TRANSIENT)]), REVERT]),
      read,
      load(2, TRANSIENT),
    ]);
  },

  async immutables(chain) {
    const set = (data: `0x${string}`): Syscall => ["set_immutable_data", data, data.length / 2 - 1];
    const ends = "InvalidImmutableAccess";
    const probe = await chain.instantiate("set by a constructor", probeCode(), [set("0x010203")]);
    const twice = await chain.instantiate("set twice", probeCode(), [set("0x04"), set("0x0506070809")]);
    const bare = await chain.deployProbe();
    await chain.call("read", probe, [READ_IMMUTABLES, ["get_immutable_data", out(8), capacity(2)]]);
    await chain.call("delegated code reads its own", probe, [delegate(twice, [READ_IMMUTABLES])]);
    await chain.call("also for a caller that has none", bare, [delegate(twice, [READ_IMMUTABLES])]);
    await chain.call("a child's", bare, [instantiate(keccak256(probeCode()), [set("0x0a")])]);
    await chain.call("read when none were set", bare, [READ_IMMUTABLES], { ends });
    await chain.call("set in a call", probe, [set("0x01")], { ends });
    await chain.instantiate("read in a constructor", probeCode(), [set("0x01"), READ_IMMUTABLES], { ends });
    await chain.instantiate("set to nothing", probeCode(), [set("0x")], { ends });
    await chain.instantiate("set by delegated code", probeCode(), [delegate(bare, [set("0x01")])]);
  },
};

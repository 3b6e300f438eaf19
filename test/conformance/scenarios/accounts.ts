import assert from "node:assert/strict";

import { keccak256, slice, toFunctionSelector } from "viem";

import { SYSTEM_ADDRESS } from "../../../plugin/protocol/addresses";
import type { Address } from "../../../plugin/protocol/types";
import { out, probeCode, type Syscall } from "../probe";
import { ALICE, BOB, fallbackAccount, NATIVE, POOR, type Scenario, STRANGER, THE } from "../session";
import { call, callEvm, delegate, emit, filled, store } from "../syscalls";

const PLANCK = 1_000_000n;
const NATIVE_ADDRESS = slice(keccak256(NATIVE), 12);
const SENDER: Syscall[] = [["caller", out(20)]];
const ORIGIN: Syscall[] = [["origin", out(20)]];

export const accounts: Record<string, Scenario> = {
  async dust(chain) {
    const probe = await chain.deployProbe();
    await chain.call("a wei borrows a planck", BOB.address, [], { value: 1n });
    await chain.call("dust carries into a planck", BOB.address, [], { value: PLANCK - 1n });
    await chain.call("whole planck", BOB.address, [], { value: 5n * PLANCK });
    await chain.call("both", probe, [], { value: 2n * PLANCK + 400_000n });
    await chain.call("a contract spends its dust", probe, [call(BOB.address, [], { value: 400_000n })]);
    await chain.call("and borrows", probe, [call(BOB.address, [], { value: 700_000n })]);
    await chain.call("a wei more than it has", probe, [call(BOB.address, [], { value: 1_300_001n })]);
    await chain.call("all that it has", probe, [call(BOB.address, [], { value: 1_300_000n }), ["balance", out(32)]]);
    await chain.call("to oneself", ALICE.address, [], { value: 7n });
    await chain.call("more than a balance can hold", BOB.address, [], {
      value: 2n ** 200n,
      ends: "BalanceConversionFailed",
    });
  },

  async "the existential deposit"(chain) {
    const probe = await chain.deployProbe(THE);
    const fresh = (byte: string): Address => filled(20, byte);
    const spendable = THE / 50n - THE / 1000n;
    await chain.call("no value creates no account", fresh("01"), []);
    await chain.call("a wei does, at the origin's cost", fresh("01"), [], { value: 1n });
    await chain.call("also when a contract sends it", probe, [call(fresh("02"), [], { value: THE / 2n })], {
      origin: BOB.id,
    });
    await chain.call("it counts as a deposit", fresh("03"), [], {
      value: 1n,
      depositLimit: 1n,
      ends: "StorageDepositLimitExhausted",
    });
    await chain.call("also one call down", probe, [call(fresh("03"), [], { value: 1n })], {
      depositLimit: 1n,
      ends: "StorageDepositLimitExhausted",
    });
    await chain.call("a failed transfer to a new account", probe, [call(fresh("03"), [], { value: THE })]);
    await chain.call("a sender must keep its own", BOB.address, [], {
      origin: POOR.id,
      value: spendable + 1n,
      ends: "TransferFailed",
    });
    await chain.call("and can send the rest", BOB.address, [], { origin: POOR.id, value: spendable });
    await chain.call("an origin that cannot pay it", probe, [call(fresh("03"), [], { value: 1n })], {
      origin: POOR.id,
      ends: "StorageDepositNotEnoughFunds",
    });
    await chain.call("an origin with no account", probe, SENDER, { origin: STRANGER.id });
    await chain.call("value sent to a precompile", "0x0000000000000000000000000000000000000004", "0x01", { value: 3n });
  },

  async mapping(chain) {
    const probe = await chain.deployProbe();
    const origin = NATIVE;
    await chain.call("an unmapped account cannot call", probe, [], { origin, ends: "AccountUnmapped" });
    await chain.call("nor send value", BOB.address, [], { origin, value: 1n, ends: "AccountUnmapped" });
    await chain.instantiate("nor deploy", probeCode(), [], { origin, ends: "AccountUnmapped" });
    await chain.upload("but can upload", probeCode(1), { origin });
    await chain.call("value sent to it lands in its fallback account", NATIVE_ADDRESS, [], { value: THE + 1n });
    await chain.run("map", { kind: "map", origin });
    await chain.run("map again", { kind: "map", origin }, "AccountAlreadyMapped");
    await chain.run("map an Ethereum account", { kind: "map", origin: BOB.id }, "AccountAlreadyMapped");
    await chain.run("map with no funds", { kind: "map", origin: filled(32, "01") }, "FundsUnavailable");
    await chain.call("a mapped account calls", probe, [...SENDER, store(1, 1)], { origin, value: 5n });
    await chain.call("and is paid", probe, [
      call(NATIVE_ADDRESS, [], { value: 2n }),
      ["balance_of", NATIVE_ADDRESS, out(32)],
    ]);
    await chain.instantiate("and deploys", probeCode(), SENDER, { origin });
    await chain.run("unmap", { kind: "unmap", origin });
    await chain.call("it cannot call any more", probe, [], { origin, ends: "AccountUnmapped" });
  },

  async "calls made by the runtime"(chain) {
    const [probe, other] = [await chain.deployProbe(THE), await chain.deployProbe()];
    const root = { origin: "root" } as const;
    await chain.call("Root calls code that reads no sender", probe, [emit(1)], root);
    await chain.call("reading the sender", probe, SENDER, { ...root, ends: "RootNotAllowed" });
    await chain.call("reading the origin", probe, ORIGIN, { ...root, ends: "RootNotAllowed" });
    await chain.call("both, one call down", probe, [call(other, SENDER), call(other, ORIGIN)], root);
    await chain.call("the sender, in delegated code", probe, [delegate(other, SENDER)], root);
    await chain.call("with value", probe, [], { ...root, value: 1n, ends: "RootNotAllowed" });
    await chain.call("to an account", BOB.address, [], root);
    await chain.call("a transfer by the contract", probe, [call(BOB.address, [], { value: 1n })], root);
    await chain.call("one that would create an account", probe, [call(STRANGER.address, [], { value: 1n })], {
      ...root,
      ends: "RootNotAllowed",
    });
    await chain.call("Root pays no deposit", probe, [store(1, 1)], root);
    await chain.call("but is held to the limit", probe, [store(2, 1)], {
      ...root,
      depositLimit: 0n,
      ends: "StorageDepositLimitExhausted",
    });
    await chain.call("an account frees the slot that Root filled", probe, [store(1, 0)]);
    const twentySlots = (value: number) => Array.from({ length: 20 }, (_, slot) => store(10 + slot, value));
    await chain.call("Root fills twenty", probe, twentySlots(1), root);
    await chain.call("their refund is more than the contract holds", probe, twentySlots(0), {
      ends: "StorageRefundNotEnoughFunds",
    });
    await chain.call("an account fills one", probe, [store(3, 1)]);
    await chain.call("and Root frees it", probe, [store(3, 0)], root);
    await chain.call("a contract's own account as the origin", probe, [...SENDER, store(4, 1)], {
      origin: fallbackAccount(probe),
    });
  },

  async "callerIsRoot and callerIsOrigin"(chain) {
    const [probe, other] = [await chain.deployProbe(), await chain.deployProbe()];
    for (const question of ["callerIsRoot", "callerIsOrigin"]) {
      const ask = [callEvm(SYSTEM_ADDRESS, toFunctionSelector(`${question}()`), { room: 32 })];
      const twiceDelegated = [delegate(other, [delegate(other, ask)])];
      const routes: [string, Syscall[], boolean][] = [
        ["directly", ask, true],
        ["behind a proxy", [delegate(other, ask)], false],
        ["behind two proxies", twiceDelegated, true],
        ["one call down", [call(other, ask)], false],
        // The pallet takes the caller of the frame below for that of the frame that asks.
        ["one call down from behind a proxy", [delegate(other, [call(other, ask)])], true],
        ["the same, asking through two delegate calls", [delegate(other, [call(other, twiceDelegated)])], false],
        ["one call down, behind a proxy", [call(other, [delegate(probe, ask)])], false],
      ];
      for (const origin of ["root", ALICE.id] as const) {
        for (const [route, script, holds] of routes) {
          const label = `${question} under ${origin === "root" ? "Root" : "a signed origin"}, ${route}`;
          const { result } = await chain.call(label, probe, script, { origin });
          const expected = holds && (origin === "root" || question === "callerIsOrigin");
          assert.equal(result.data!.endsWith("01"), expected, label);
        }
      }
    }
  },
};

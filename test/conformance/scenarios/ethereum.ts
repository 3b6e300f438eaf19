import { compact } from "scale-ts";
import { concat, keccak256, size, toHex } from "viem";

import { REVIVE_PALLET_INDEX } from "../../../plugin/chain/revive/config";
import { RUNTIME_PALLETS_ADDRESS } from "../../../plugin/protocol/addresses";
import type { Hex } from "../../../plugin/protocol/types";
import { encodeScript, out, probeCode, type Syscall } from "../probe";
import { loopCode } from "../programs";
import { ALICE, BOB, GAS_PRICE, POOR, type Scenario, type SendOptions, type Session, STRANGER, THE } from "../session";
import { call, callEvm, FAIL, filled, instantiate, load, REVERT, store } from "../syscalls";

function uploadCall(code: Hex, depositLimit = 10n ** 15n): Hex {
  const [length, limit] = [size(code), depositLimit].map((value) => toHex(compact.enc(value)));
  return concat([toHex(REVIVE_PALLET_INDEX), "0x04", length, code, limit]);
}

function reads(count: number): Syscall[] {
  return Array(count).fill(load(1));
}

/** The estimate must suffice. With a tenth less, the pallet decides how the transaction ends. */
async function sendAsEstimated(chain: Session, label: string, transaction: SendOptions): Promise<void> {
  const gas = await chain.estimate(`${label}: estimate`, transaction);
  await chain.dryRun(`${label}: dry run`, transaction);
  await chain.send(`${label}: a tenth less`, { ...transaction, gas: (gas * 9n) / 10n, ends: "somehow" });
  await chain.send(label, { ...transaction, gas });
}

export const ethereum: Record<string, Scenario> = {
  async transfers(chain) {
    const transfer = { to: BOB.address, value: THE };
    for (const type of ["legacy", "eip2930", "eip1559"] as const) await chain.send(type, { ...transfer, type });
    await chain.send("a high maximum fee", { ...transfer, gasPrice: 3n * GAS_PRICE });
    await chain.send("a high legacy price", { ...transfer, gasPrice: 3n * GAS_PRICE, type: "legacy" });
    await chain.send("a low price", { ...transfer, gasPrice: GAS_PRICE - 1n, ends: "Payment" });
    await chain.send("too little gas for the fixed fee", { ...transfer, gas: 10n, ends: "Payment" });
    await chain.send("too little for the extrinsic's weight", { ...transfer, gas: 850n, ends: "Payment" });
    await chain.send("21,000 gas", { ...transfer, gas: 21_000n });
    await chain.send("dust", { ...transfer, value: 1n });
    await chain.send("to oneself", { to: ALICE.address, value: 1n });
    await chain.send("with data", { ...transfer, data: filled(5_000) });
    await chain.send("more than the sender has", {
      from: BOB,
      to: ALICE.address,
      value: 5_000n * THE,
      ends: "TransferFailed",
    });
    await chain.send("more gas than the sender can pay for", { ...transfer, from: POOR, ends: "Payment" });
    await chain.send("from no account", { ...transfer, from: STRANGER, ends: "Payment" });
    await chain.send("fund it for one transfer", { to: STRANGER.address, value: 2_000n * GAS_PRICE + 7n });
    await chain.send("nothing left for rounding the fee", { to: BOB.address, from: STRANGER, value: 7n, gas: 2_000n });
  },

  async deployments(chain) {
    const data = concat([probeCode(), encodeScript([store(1, 1), ["address", out(20)]])]);
    await chain.deploy("a constructor that reverts", {
      data: concat([probeCode(), encodeScript([REVERT])]),
      ends: "revert",
    });
    await chain.deploy("too little gas for the code", { data, gas: 100_000n, ends: "StorageDepositNotEnoughFunds" });
    await chain.deploy("enough for the code but not the instance", { data, gas: 700_000n, ends: "OutOfGas" });
    await chain.deploy("with arguments and value", { data, value: THE + 1n });
    await chain.deploy("the same code again", { data: probeCode() });
    await chain.deploy("EVM code", { data: "0x60006000fd", ends: "CodeRejected" });
    await chain.deploy("no code", { ends: "CodeRejected" });
    await chain.deploy("a blob cut short", { data: probeCode().slice(0, -2) as Hex, ends: "Call" });
  },

  async gas(chain) {
    const to = await chain.deploy("deploy a probe", { data: probeCode(), value: THE });
    const loop = await chain.deploy("deploy an endless loop", { data: loopCode() });
    await chain.send("pays for a deposit", {
      to,
      data: [["ref_time_left"], store(1, 1), store(2, 1), ["ref_time_left"]],
    });
    await chain.send("a refund greater than the fee", { to, data: [store(1, 0)], from: BOB });
    await chain.send("a refund and a charge", { to, data: [store(2, 0), store(3, 1)] });
    await chain.send("a revert is charged for its weight", { to, data: [store(4, 1), REVERT], ends: "revert" });
    await chain.send("so is a failure", { to, data: [store(4, 1), FAIL], ends: "OutOfBounds" });
    await chain.send("too little for a deposit", { to, data: [store(4, 1)], gas: 20_000n, ends: "OutOfGas" });
    await chain.send("consuming it all", { to, data: [["consume_all_gas"]], gas: 30_000n, ends: "revert" });
    await chain.send("consuming up to the weight cap", { to, data: [["consume_all_gas"]], ends: "revert" });
    await chain.send("running out in a loop", { to: loop, gas: 5_000n, ends: "OutOfGas" });
    await chain.send("a callee runs out", { to, data: [callEvm(loop, [], { gas: 500n }), ["ref_time_left"]] });
    await chain.send("more gas does not lift the weight cap", { to, data: reads(500), ends: "OutOfGas" });
    await chain.estimate("nor is there an estimate", { to, data: reads(500), ends: "OutOfGas" });
  },

  async estimates(chain) {
    const [to, other] = [await chain.deployProbe(THE), await chain.deployProbe()];
    await sendAsEstimated(chain, "a transfer", { to: BOB.address, value: THE });
    await sendAsEstimated(chain, "a transfer to a new account", { to: STRANGER.address, value: 1n });
    await sendAsEstimated(chain, "a deployment", { data: probeCode(1) });
    await sendAsEstimated(chain, "a new slot", { to, data: [store(1, 1)] });
    await sendAsEstimated(chain, "a refund", { to, data: [store(1, 0)] });
    await sendAsEstimated(chain, "a deposit that is taken back", { to, data: [store(1, 1), store(1, 0)] });
    await sendAsEstimated(chain, "a callee that reverts", { to, data: [call(other, [store(1, 1), REVERT])] });
    await sendAsEstimated(chain, "a stipend", { to, data: [callEvm(other, [], { value: 1n, gas: 0n })] });
    await sendAsEstimated(chain, "a factory", { to, data: [instantiate(keccak256(probeCode()))] });
    await chain.estimate("under a gas limit", { to, data: [store(2, 1)], gas: 100_000n, gasPrice: GAS_PRICE });
    await chain.estimate("under one that is too low", { to, data: [store(2, 1)], gas: 5_000n });
    const threeSlots = [store(2, 1), store(3, 1), store(4, 1)];
    await chain.estimate("under one far too low", { to, data: threeSlots, gas: 5_000n, ends: "OutOfGas" });
    await chain.estimate("under what the sender has", { to, from: POOR, gas: 10n ** 9n, gasPrice: GAS_PRICE });
    await sendAsEstimated(chain, "a caller that outlives a starved callee", { to, data: [callEvm(other, threeSlots)] });
    await chain.estimate("for a sender with no account", { to, data: [store(2, 1)], from: STRANGER });
    await chain.estimate("of a revert", { to, data: [REVERT], ends: "revert" });
    await chain.estimate("of a failure", { to, data: [FAIL], ends: "OutOfBounds" });
  },

  async "dry runs"(chain) {
    const to = await chain.deployProbe();
    await chain.dryRun("from no account", { to, data: [["caller", out(20)], store(1, 1)], from: STRANGER });
    await chain.dryRun("a deployment's address", { data: concat([probeCode(), encodeScript([["address", out(20)]])]) });
    await chain.dryRun("with a gas limit", { to, data: [["ref_time_left"]], gas: 100_000n });
    await chain.dryRun("a revert", { to, data: [REVERT], ends: "revert" });
    await chain.dryRun("too little gas to start", { to, gas: 10n, ends: "Payment" });
    await chain.dryRun("too little to finish", { to, data: [store(1, 1)], gas: 20_000n, ends: "OutOfGas" });
    await chain.dryRun("too much value", { to, from: POOR, value: THE, ends: "Payment" });
    await chain.dryRun("too much gas", { to, from: POOR, gas: 1_000_000n, ends: "Payment" });
    await chain.dryRun("a peak past the weight cap", { to, data: reads(350), ends: "OutOfGas" });
    await chain.dryRun("a low price", { to, gasPrice: 1n, ends: "Payment" });
  },

  async "the pallets address"(chain) {
    const to = RUNTIME_PALLETS_ADDRESS;
    const factory = await chain.deployProbe();
    const data = uploadCall(probeCode(1));
    await chain.send("over the deposit limit", {
      to,
      data: uploadCall(probeCode(1), 1n),
      ends: "StorageDepositLimitExhausted",
    });
    await chain.send("EVM code", { to, data: uploadCall("0x60006000fd"), ends: "CodeRejected" });
    await chain.send("with value", { to, data, value: 1n, ends: "Call" });
    await chain.send("with trailing bytes", { to, data: concat([data, "0x00"]), ends: "Call" });
    await chain.send("another pallet's index", { to, data: "0x0804", ends: "Call" });
    await sendAsEstimated(chain, "an upload", { to, data });
    await chain.send("the factory can now use it", { to: factory, data: [instantiate(keccak256(probeCode(1)))] });
    await chain.call("a contract finds nothing at the address", factory, [call(to, data)]);
  },
};

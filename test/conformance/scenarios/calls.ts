import { keccak256 } from "viem";

import { capacity, out, probeCode, type Syscall } from "../probe";
import { echoCode, trapCode } from "../programs";
import { BOB, type Scenario, type Session, STRANGER, THE } from "../session";
import {
  ALLOW_REENTRY,
  BAD_POINTER,
  call,
  callEvm,
  CLONE_INPUT,
  delegate,
  delegateEvm,
  emit,
  FAIL,
  FORWARD_INPUT,
  instantiate,
  load,
  READ_ONLY,
  REVERT,
  SENTINEL,
  setStorage,
  store,
  TAIL_CALL,
  TRANSIENT,
  u256,
  UNLIMITED,
} from "../syscalls";

const WHO: Syscall[] = [
  ["caller", out(20)],
  ["address", out(20)],
  ["value_transferred", out(32)],
];

async function twoProbes(chain: Session) {
  return [await chain.deployProbe(THE), await chain.deployProbe()];
}

export const calls: Record<string, Scenario> = {
  async "failures that come back as codes"(chain) {
    const [probe, callee] = await twoProbes(chain);
    const trap = await chain.instantiate("deploy a contract that traps", trapCode());
    for (const make of [call, callEvm, delegate, delegateEvm]) {
      await chain.call(`${make.name}: success`, probe, [make(callee, WHO)], { value: 3n });
      await chain.call(`${make.name}: revert`, probe, [make(callee, [REVERT])]);
      await chain.call(`${make.name}: trap`, probe, [make(trap, "0x"), ["return_data_size"]]);
      await chain.call(`${make.name}: a syscall fails`, probe, [make(callee, [FAIL])]);
      await chain.call(`${make.name}: no code`, probe, [make(STRANGER.address, "0x01")]);
    }
    await chain.call("a trap in the first frame", trap, [], { ends: "ContractTrapped" });
    await chain.call("too little ref_time", probe, [call(callee, WHO, { refTime: 1_000_000n })]);
    await chain.call("no ref_time", probe, [call(callee, WHO, { refTime: 0n })]);
    await chain.call("too little proof_size", probe, [call(callee, [load(1)], { proofSize: 100n })]);
    await chain.call("a callee that consumes all it was given", probe, [
      call(callee, [["consume_all_gas"]], { refTime: 1_000_000_000n, proofSize: 1_000n }),
    ]);
    await chain.call("one that was given everything", probe, [call(callee, [["consume_all_gas"]])], {
      ends: "OutOfGas",
    });
    await chain.call("more value than a contract has", probe, [call(callee, [], { value: 2n * THE })]);
    await chain.call("the same to an account", probe, [call(BOB.address, [], { value: 2n * THE })]);
    await chain.call(
      "a value too large for a balance, to a contract",
      probe,
      [call(callee, [], { value: 2n ** 200n })],
      {
        ends: "BalanceConversionFailed",
      },
    );
  },

  async "flags and buffers"(chain) {
    const [probe, callee] = await twoProbes(chain);
    const echo = await chain.instantiate("deploy an echo", echoCode());
    const forward = call(echo, "0x", { flags: FORWARD_INPUT });
    await chain.call("cloned input", probe, [call(echo, "0x", { flags: CLONE_INPUT }), ["call_data_size"]]);
    await chain.call("forwarded input", probe, [forward, ["call_data_size"]]);
    const uses: Syscall[] = [forward, ["call_data_load", out(32), 0], ["call_data_copy", out(1), 1, 0]];
    for (const use of uses) await chain.call(`${use[0]} after that`, probe, [forward, use], { ends: "InputForwarded" });
    await chain.call("a tail call", probe, [call(echo, "0x0102", { flags: TAIL_CALL }), FAIL]);
    await chain.call("one that reverts", probe, [call(callee, [REVERT], { flags: TAIL_CALL })], { ends: "revert" });
    await chain.call("one that fails returns a code", probe, [call(callee, [FAIL], { flags: TAIL_CALL })]);
    await chain.call("unknown flags", probe, [call(callee, [], { flags: 32 })], { ends: "InvalidCallFlags" });
    for (const flags of [ALLOW_REENTRY, READ_ONLY]) {
      await chain.call(`flag ${flags} on a delegate call`, probe, [delegateEvm(callee, [], { flags })], {
        ends: "InvalidCallFlags",
      });
    }
    const withOutput = (to: typeof echo, output: Syscall[1]): Syscall[] => [
      ["call_evm", 0, to, u256(0), UNLIMITED, [2, "0x0102"], output],
    ];
    await chain.call("output skipped", probe, withOutput(echo, [capacity(9), SENTINEL]));
    await chain.call("output to an unmapped page", probe, withOutput(echo, [capacity(9), BAD_POINTER]), {
      ends: "OutOfBounds",
    });
    await chain.call(
      "a failure writes the length even of skipped output",
      probe,
      [["call_evm", 0, callee, u256(0), 0, [0, 0], [BAD_POINTER, SENTINEL]]],
      { ends: "OutOfBounds" },
    );
  },

  async "static calls"(chain) {
    const [probe, callee] = await twoProbes(chain);
    await chain.call("fund the callee", callee, [store(1, 1)], { value: THE });
    const attempts: Record<string, Syscall> = {
      reads: load(1),
      set_storage: setStorage(1, "0x01"),
      set_storage_or_clear: store(1, 2),
      "a transient write": store(1, 2, TRANSIENT),
      "an event": emit(0),
      instantiate: instantiate(keccak256(probeCode())),
      terminate: ["terminate", BOB.address],
      "a transfer": call(BOB.address, [], { value: 1n }),
      "a call without value": call(BOB.address),
      "a write one call down": call(probe, [store(1, 1)]),
      "a write by delegated code": delegate(probe, [store(1, 2)]),
    };
    for (const [label, attempt] of Object.entries(attempts)) {
      await chain.call(label, probe, [call(callee, [attempt], { flags: READ_ONLY | ALLOW_REENTRY })]);
    }
    await chain.call("value with the flag", probe, [call(callee, [], { flags: READ_ONLY, value: 1n })], {
      ends: "StateChangeDenied",
    });
    await chain.call("the caller can write afterwards", probe, [call(callee, [], { flags: READ_ONLY }), store(1, 1)]);
  },

  async "delegate calls"(chain) {
    const [probe, library] = await twoProbes(chain);
    await chain.call("write the caller's storage", probe, [delegate(library, [store(1, 5), emit(1)]), load(1)]);
    await chain.call("keep the caller, twice over", probe, [delegate(library, [delegateEvm(library, WHO)])], {
      value: 4n,
    });
    await chain.call("call as the caller", probe, [delegate(library, [call(library, WHO, { value: 5n })])]);
    await chain.call("have a deposit limit", probe, [delegate(library, [store(2, 1)], { deposit: 1n })]);
    await chain.call("have a gas limit", probe, [delegateEvm(library, [store(2, 1)], { gas: 100n })]);
    await chain.call("to itself", probe, [delegate(probe, WHO)]);
    await chain.instantiate("from a constructor", probeCode(), [store(1, 1), delegate(library, [store(2, 2), ...WHO])]);
  },

  async "re-entry"(chain) {
    const [probe, callee] = await twoProbes(chain);
    const back = call(probe, WHO, { flags: ALLOW_REENTRY });
    await chain.call("a call to itself", probe, [call(probe)], { ends: "ReentranceDenied" });
    await chain.call("the same, allowed", probe, [back]);
    await chain.call("a call back", probe, [call(callee, [back])]);
    await chain.call("the same, allowed", probe, [call(callee, [back], { flags: ALLOW_REENTRY })]);
    await chain.call("the ban ends with the call", probe, [
      call(callee),
      call(callee, [back], { flags: ALLOW_REENTRY }),
    ]);
    await chain.call("a delegate call to a banned contract", probe, [call(callee, [delegate(probe, WHO)])]);
    await chain.call("a ban made by delegated code", probe, [delegate(callee, [call(callee, [back])])]);
  },

  async "gas limits and the stipend"(chain) {
    const [probe, callee] = await twoProbes(chain);
    await chain.call("fill a slot", callee, [store(1, 1)]);
    const receivers: Record<string, Syscall[]> = {
      "reads its gas": [["ref_time_left"]],
      "emits an event": [emit(3)],
      "overwrites a slot": [store(1, 2)],
      "creates a slot": [store(2, 1), store(2, 0)],
      "calls back": [callEvm(probe)],
    };
    const limits = { "value, gas 0": { value: 1n, gas: 0n }, "gas 2300": { gas: 2300n }, "gas 2301": { gas: 2301n } };
    for (const [receiver, script] of Object.entries(receivers)) {
      for (const [limit, options] of Object.entries(limits)) {
        const data = [callEvm(callee, script, options)];
        await chain.call(`${limit}: ${receiver}`, probe, data);
        await chain.send(`${limit}: ${receiver}, in an Ethereum transaction`, { to: probe, data });
      }
    }
    const greedy = [callEvm(callee, [["consume_all_gas"]], { gas: 5_000n }), ["ref_time_left"] as Syscall];
    await chain.call("a callee that consumes its gas", probe, greedy);
    await chain.send("the same in an Ethereum transaction", { to: probe, data: greedy });
    const limited = [
      call(callee, [["ref_time_left"], store(3, 1)], { refTime: 10n ** 9n, proofSize: 50_000n, deposit: 1n }),
    ];
    await chain.send("weight and deposit limits in an Ethereum transaction", { to: probe, data: limited });
    await chain.call("more gas than there is", probe, [callEvm(callee, [["ref_time_left"]], { gas: 2n ** 63n })]);
  },

  async "weight limits"(chain) {
    const [probe, callee] = await twoProbes(chain);
    const script = [load(1), call(callee, [store(1, 1, TRANSIENT), load(2)])];
    const { result } = await chain.call("measure", probe, script);
    const [refTime, proofSize] = result.required!.map(BigInt);
    await chain.call("the required weight suffices", probe, script, { refTime, proofSize });
    await chain.call("a picosecond less", probe, script, { refTime: refTime - 1n, proofSize, ends: "somehow" });
    await chain.call("a byte less", probe, script, { refTime, proofSize: proofSize - 1n, ends: "somehow" });
    await chain.call("too little to load the code", probe, script, { refTime: 1n, ends: "OutOfGas" });
    for (let tenths = 1n; tenths < 10n; tenths += 2n) {
      await chain.call(`${tenths} tenths`, probe, script, { refTime: (refTime * tenths) / 10n, ends: "somehow" });
    }
  },
};

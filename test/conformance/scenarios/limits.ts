import { concat, keccak256, size } from "viem";

import type { Hex } from "../../../plugin/protocol/types";
import { type Line, RETURN, type Source } from "../../chain/pvm/assembler";
import { capacity, type Argument, probeCode, type Syscall, ZEROS } from "../probe";
import { blob, echoCode } from "../programs";
import type { Scenario, Session } from "../session";
import {
  ALLOW_REENTRY,
  call,
  delegate,
  emit,
  filled,
  getStorage,
  REVERT,
  SENTINEL,
  setStorage,
  store,
  TRANSIENT,
  word,
  u256,
  UNLIMITED,
} from "../syscalls";

// The figures are written out, not imported, so that a wrong constant in the embedded chain cannot move a boundary.

const KIB = 1024;

/** Runs `step` at the limit, where it must succeed, and one past it, where it must end in `error`. */
async function boundary(
  what: string,
  limit: number,
  error: string,
  step: (label: string, amount: number, expectation: { ends?: string }) => Promise<unknown>,
): Promise<void> {
  await step(`${what}: ${limit}`, limit, {});
  await step(`${what}: ${limit + 1}`, limit + 1, { ends: error });
}

function uploadBoundary(chain: Session, what: string, limit: number, error: string, make: (amount: number) => Hex) {
  return boundary(what, limit, error, (label, amount, ends) => chain.upload(label, make(amount), ends));
}

function minimal(source: Partial<Source> = {}): Hex {
  return blob({ code: [RETURN], ...source });
}

function blobOfLength(length: number): Hex {
  const withData = (bytes: number) => minimal({ roData: new Uint8Array(bytes) });
  const guess = length - 100;
  return withData(guess + length - size(withData(guess)));
}

/** Ten-byte instructions in blocks of their own, then one-byte ones to make up the length. */
function codeOfLength(length: number): Hex {
  const pair: Line[] = [["load_imm64", "a0", 0], ["fallthrough"]];
  const pairs = Math.floor((length - 1) / 11);
  const code = [...Array(pairs).fill(pair).flat(), ...Array(length - 11 * pairs).fill(["trap"])];
  return blob({ code });
}

export const limits: Record<string, Scenario> = {
  async "at upload"(chain) {
    await uploadBoundary(chain, "bytes in a blob", KIB * KIB, "BlobTooLarge", blobOfLength);
    await uploadBoundary(chain, "instructions in a basic block", 1000, "BasicBlockTooLarge", (count) =>
      blob({ code: [...Array(count - 1).fill(["move_reg", "a0", "a1"]), RETURN] }),
    );
    const pages = (1536 * KIB) / 4096 - 2;
    await uploadBoundary(chain, "baseline memory, in pages of stack", pages, "StaticMemoryTooLarge", (count) =>
      minimal({ stackSize: count * 4096 }),
    );
    await uploadBoundary(
      chain,
      "baseline memory, in bytes of data",
      pages * 4096,
      "StaticMemoryTooLarge",
      (rwDataSize) => minimal({ rwDataSize }),
    );
    await uploadBoundary(
      chain,
      "purgeable memory, in bytes of code",
      512 * KIB - 1,
      "StaticMemoryTooLarge",
      codeOfLength,
    );
    await uploadBoundary(chain, "imports", 41, "CodeRejected", (count) =>
      minimal({ imports: Array(count).fill("now") }),
    );
  },

  async "code that is refused"(chain) {
    const ends = "CodeRejected";
    for (const name of ["weight_to_fee", "set_code_hash", ""]) {
      await chain.upload(`an import of "${name}"`, minimal({ imports: [name] }), { ends });
    }
    await chain.upload("an import of the benchmarks' noop", minimal({ imports: ["noop"] }));
    for (const version of [1, 2, 3, 4]) await chain.upload(`version ${version}`, minimal({ version }), { ends });
    await chain.upload("a trailing byte", concat([minimal(), "0x00"]), { ends });
    const invalid = { ends: "InvalidInstruction" };
    await chain.upload("an undefined opcode", minimal({ code: [Uint8Array.of(255), RETURN] }), invalid);
    await chain.upload("sbrk", minimal({ code: [Uint8Array.of(101, 0x77), RETURN] }), invalid);
    await chain.upload("the reserved syscall number", minimal({ code: [["ecalli", SENTINEL], RETURN] }), invalid);
  },

  async "code that fails only when it runs"(chain) {
    const only = (name: string) => blob({ code: [`${name}:`, RETURN], exports: [name] });
    await chain.instantiate("no deploy export", only("call"), [], { ends: "CodeRejected" });
    await chain.call("no call export", await chain.instantiate("deploy", only("deploy")), [], { ends: "CodeRejected" });
    await chain.instantiate("a syscall that was not imported", minimal({ code: [["ecalli", 3], RETURN] }), [], {
      ends: "InvalidSyscall",
    });
    await chain.instantiate("a load from an unmapped page", minimal({ code: [["load_u8", "a0", 16], RETURN] }), [], {
      ends: "ContractTrapped",
    });
    const overwrite: Line[] = [["load_imm", "a0", 0x10000], ["ecalli", "now"], RETURN];
    await chain.instantiate("a syscall that writes to constants", minimal({ code: overwrite, roDataSize: 32 }), [], {
      ends: "OutOfBounds",
    });
  },

  async "call depth"(chain) {
    const probe = await chain.deployProbe();
    const nest = (depth: number, make: (inner: Syscall[]) => Syscall): Syscall[] =>
      depth === 0 ? [emit(0)] : [make(nest(depth - 1, make))];
    for (const depth of [25, 26]) {
      const calls = nest(depth, (inner) => call(probe, inner, { flags: ALLOW_REENTRY }));
      await chain.call(`${depth} nested calls`, probe, calls);
      await chain.call(
        `${depth} nested delegate calls`,
        probe,
        nest(depth, (inner) => delegate(probe, inner)),
      );
    }
  },

  async "storage and events"(chain) {
    const probe = await chain.deployProbe();
    const scripted = (what: string, limit: number, error: string, script: (amount: number) => Syscall[]) =>
      boundary(what, limit, error, (label, amount, ends) => chain.call(label, probe, script(amount), ends));
    await scripted("bytes in a value", 416, "ValueTooLarge", (bytes) => [setStorage(1, filled(bytes))]);
    await scripted("bytes in a transient value", 416, "ValueTooLarge", (bytes) => [
      setStorage(1, filled(bytes), TRANSIENT),
    ]);
    await scripted("bytes in a key written", 128, "DecodingFailed", (bytes) => [setStorage(filled(bytes), "0x01")]);
    await scripted("bytes in a key read", 128, "DecodingFailed", (bytes) => [getStorage(filled(bytes))]);
    await scripted("topics", 4, "TooManyTopics", (topics) => [emit(topics)]);
    await scripted("bytes in an event", 64 * KIB, "ValueTooLarge", (bytes) => [["deposit_event", 0, 0, ZEROS, bytes]]);
    await scripted("bytes returned", 128 * KIB, "ReturnDataTooLarge", (bytes) => [["seal_return", 0, ZEROS, bytes]]);
    await boundary("bytes of immutables", 4 * KIB, "OutOfBounds", (label, bytes, ends) =>
      chain.instantiate(label, probeCode(), [["set_immutable_data", ZEROS, bytes]], ends),
    );
  },

  // The pallet counts the size of its own vectors, so the 64-bit oracle has room for 17 words where a chain's 32-bit
  // WebAssembly runtime has room for 20. The embedded chain is told which of the two to be.
  async "transient storage"(chain) {
    const probe = await chain.deployProbe();
    const ends = "OutOfTransientStorage";
    const write = (count: number, value: Hex, first = 0) =>
      Array.from({ length: count }, (_, at) => setStorage(first + at, value, TRANSIENT));
    const reenter = (script: Syscall[]) => call(probe, script, { flags: ALLOW_REENTRY });
    const large = filled(416);
    await boundary("words", 17, ends, (label, count, ends) => chain.call(label, probe, write(count, word(1)), ends));
    await chain.call("one word, 100 times over", probe, Array(100).fill(store(1, 1, TRANSIENT)));
    const changes = Array.from({ length: 8 }, (_, at) => setStorage(1, filled(416, `0${at}`), TRANSIENT));
    await chain.call("7 changes to one large value", probe, changes.slice(1));
    await chain.call("8 changes", probe, changes, { ends });
    await chain.call("a first frame's room", probe, write(7, filled(385)));
    await chain.call("a callee has a sixteenth less", probe, [reenter(write(7, filled(385)))]);
    await chain.call("a revert gives room back", probe, [reenter([...write(6, large), REVERT]), ...write(6, large, 9)]);
    await chain.call("a success does not", probe, [reenter(write(6, large)), ...write(2, large, 9)], { ends });
  },

  async "call data"(chain) {
    const probe = await chain.deployProbe();
    const echo = await chain.instantiate("deploy an echo", echoCode());
    const noOutput: Argument = [capacity(0), SENTINEL];
    const limit = [128 * KIB, "CallDataTooLarge"] as const;
    await boundary("from outside", ...limit, (label, bytes, ends) => chain.call(label, echo, filled(bytes), ends));
    await boundary("in a transaction", ...limit, (label, bytes, ends) =>
      chain.send(label, { to: echo, data: filled(bytes), ...ends }),
    );
    await boundary("from a contract", ...limit, (label, bytes, ends) =>
      chain.call(label, probe, [["call_evm", 0, echo, ZEROS, UNLIMITED, [bytes, ZEROS], noOutput]], ends),
    );
    await boundary("to a constructor", ...limit, (label, bytes, ends) =>
      chain.instantiate(label, echoCode(), filled(bytes), ends),
    );
    await boundary("to a child's constructor", ...limit, (label, bytes, ends) => {
      const [funds, input]: Argument[] = [
        [u256(2n ** 100n), ZEROS],
        [32 + bytes, keccak256(echoCode())],
      ];
      return chain.call(
        label,
        probe,
        [["instantiate", UNLIMITED, UNLIMITED, funds, input, noOutput, [SENTINEL, SENTINEL]]],
        ends,
      );
    });
    await chain.send("far more, to an account", { to: filled(20), data: filled(1_179_500) });
  },
};

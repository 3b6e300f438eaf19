import { keccak256 } from "viem";

import { seededRandom } from "../../support/random";
import { type Argument, capacity, out, probeCode, type Syscall, SYSCALLS, ZEROS } from "../probe";
import { BOB, type Scenario, THE } from "../session";
import { BAD_POINTER, call, filled, SENTINEL, u256, UNLIMITED } from "../syscalls";

/** Syscalls with arguments drawn at random, which shows the order of each one's checks and charges. */
export function strayArguments(seed: number, count: number): Scenario {
  return async (chain) => {
    const { below, pick } = seededRandom(seed);
    const [probe, other] = [await chain.deployProbe(THE), await chain.deployProbe()];
    const numbers = [0, 0, 0, 1, 1, 2, 4, 8, 16, 32, 32, 33, 129, 417, 2300, 70_000, 140_000, 2 ** 31, SENTINEL];
    const pointers = [other, BOB.address, keccak256(probeCode()), u256(1), filled(64), ZEROS, ZEROS, BAD_POINTER];
    const half = (): Argument =>
      pick([() => pick(numbers), () => pick(pointers), () => pick([out(64), capacity(8)])])();
    const argument = (): Argument => pick<() => Argument>([half, half, () => [half(), half()], () => UNLIMITED])();
    for (let index = 0; index < count; index++) {
      const syscall: Syscall = [SYSCALLS[index % SYSCALLS.length], ...Array.from({ length: 6 }, argument)];
      // A call beforehand leaves return data to copy.
      const script = below(2) === 0 ? [syscall] : [call(other, [["now", out(32)]]), syscall];
      await chain.call(syscall[0], probe, script, { ends: "somehow" });
    }
  };
}

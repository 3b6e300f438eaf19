import { toHex } from "viem";

import { assemble, RETURN, RO_ADDRESS, rwAddress } from "../../chain/pvm/assembler";
import { seededRandom } from "../../support/random";
import type { Scenario } from "../session";

type Random = ReturnType<typeof seededRandom>;

const LENGTH_OFFSET = 5;
const HEADER_BYTES = 13;

/** Small, so that a mutation often lands in its structure, and with every section that a blob can have. */
function original(): Uint8Array {
  return assemble({
    roData: Uint8Array.of(1, 2, 3, 4),
    rwData: Uint8Array.of(5, 6),
    code: [
      "call:",
      RETURN,
      "deploy:",
      ["load_imm", "s0", 3],
      "loop:",
      ["load_u32", "t0", RO_ADDRESS],
      ["mul_64", "t1", "t0", "s0"],
      ["store_indirect_u64", "t1", "sp", -8],
      ["add_imm_32", "s0", "s0", -1],
      ["branch_not_eq_imm", "s0", 0, "loop"],
      ["load_imm", "t2", "answer"],
      ["jump_indirect", "t2", 0],
      "answer:",
      ["store_u64", "t1", rwAddress(4) + 2],
      ["ecalli", "gas_limit"],
      ["load_imm", "a0", 0],
      ["load_imm", "a1", rwAddress(4)],
      ["load_imm", "a2", 12],
      ["ecalli", "seal_return"],
    ],
  });
}

const MUTATIONS: Record<string, (bytes: number[], at: number, random: Random) => unknown> = {
  flip: (bytes, at, random) => (bytes[at] ^= 1 << random.below(8)),
  step: (bytes, at, random) => (bytes[at] = (bytes[at] + random.pick([1, 255])) % 256),
  set: (bytes, at, random) => (bytes[at] = random.pick([0, 1, 0x7f, 0x80, 0xf0, 0xff, random.below(256)])),
  swap: (bytes, at) => bytes.splice(at, 2, ...bytes.slice(at, at + 2).reverse()),
  insert: (bytes, at, random) => bytes.splice(at, 0, random.below(256)),
  delete: (bytes, at) => bytes.splice(at, 1),
  cut: (bytes, at) => bytes.splice(at),
};

/** The header's length is put right after the edits, or every change of length would fail at that first check. */
function mutant(random: Random) {
  const bytes = [...original()];
  const edits = Array.from({ length: random.pick([1, 1, 1, 2, 3]) }, () => {
    const name = random.pick(random.below(4) === 0 ? Object.keys(MUTATIONS) : ["flip", "step", "set"]);
    const at = HEADER_BYTES + random.below(bytes.length - HEADER_BYTES);
    MUTATIONS[name](bytes, at, random);
    return `${name} at ${at}`;
  });
  const code = Buffer.from(bytes);
  code.writeUInt32LE(code.length, LENGTH_OFFSET);
  return { label: edits.join(", "), code: toHex(code) };
}

/** A mutant that is accepted also runs its constructor, under a weight limit that soon ends a loop. */
export function mutatedBlobs(seed: number, count: number): Scenario {
  return async (chain) => {
    const random = seededRandom(seed);
    for (let made = 0; made < count; made++) {
      const { label, code } = mutant(random);
      await chain.instantiate(label, code, [], { refTime: 200_000_000n, ends: "somehow" });
    }
  };
}

export const mutations: Record<string, Scenario> = {
  async "the header"(chain) {
    await chain.instantiate("unchanged", toHex(original()));
    for (let at = 0; at < HEADER_BYTES; at++) {
      const code = original().map((byte, offset) => (offset === at ? byte ^ 1 : byte));
      await chain.upload(`flip at ${at}`, toHex(code), { ends: "CodeRejected" });
    }
    await chain.upload("cut", toHex(original().subarray(0, 9)), { ends: "CodeRejected" });
  },
  "seed 1": mutatedBlobs(1, 200),
  "seed 2": mutatedBlobs(2, 200),
};

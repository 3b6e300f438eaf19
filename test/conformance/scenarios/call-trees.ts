import { keccak256 } from "viem";

import type { Address } from "../../../plugin/protocol/types";
import { seededRandom } from "../../support/random";
import { out, probeCode, type Syscall } from "../probe";
import { ALICE, BOB, type Scenario, THE } from "../session";
import {
  ALLOW_REENTRY,
  call,
  callEvm,
  delegate,
  delegateEvm,
  emit,
  FAIL,
  filled,
  instantiate,
  load,
  READ_ONLY,
  REVERT,
  setStorage,
  store,
  TRANSIENT,
  word,
} from "../syscalls";

// Random scripts, for the combinations of rules that nobody thought to write down.

type Random = ReturnType<typeof seededRandom>;

const MAX_DEPTH = 3;

function randomScript(random: Random, contracts: Address[], codeHash: `0x${string}`, depth = 0): Syscall[] {
  const { below, pick } = random;
  const sometimes = <T>(values: T[]) => (below(4) === 0 ? pick(values) : undefined);
  const slot = () => below(4);
  const account = () => pick([...contracts, BOB.address, filled(20, `1${below(10)}`)]);
  const limits = () => ({
    gas: sometimes([0n, 2300n, 10_000n, 60_000n, 1_000_000n]),
    refTime: sometimes([10n ** 8n, 10n ** 9n, 10n ** 10n]),
    proofSize: sometimes([5_000n, 50_000n]),
    deposit: sometimes([0n, 10n ** 9n, 3n * 10n ** 10n, 10n ** 12n]),
    value: sometimes([1n, 999_999n, THE / 100n, 100n * THE]),
  });
  const inner = () => randomScript(random, contracts, codeHash, depth + 1);
  const flags = () => sometimes([0, READ_ONLY | ALLOW_REENTRY]) ?? ALLOW_REENTRY;

  const leaves: (() => Syscall)[] = [
    () => store(slot(), below(2)),
    () => store(slot(), below(2)),
    () => setStorage(slot(), filled(below(100))),
    () => store(slot(), below(2), TRANSIENT),
    () => load(slot(), below(2)),
    () => emit(below(3)),
    () => ["ref_time_left"],
    () => ["balance_of", account(), out(32)],
    () => callEvm(account(), [], limits()),
  ];
  const branches: (() => Syscall)[] = [
    () => pick([call, callEvm])(pick(contracts), inner(), { ...limits(), flags: flags() }),
    () => pick([call, callEvm])(pick(contracts), inner(), { flags: flags() }),
    () => pick([delegate, delegateEvm])(pick(contracts), inner(), limits()),
    () => instantiate(codeHash, inner(), { ...limits(), salt: sometimes([word(1)]) }),
  ];
  const script = Array.from({ length: 1 + below(4) }, () =>
    pick(below(MAX_DEPTH + 2) > depth + 1 ? branches : leaves)(),
  );
  const ending = depth > 0 && sometimes<Syscall>([REVERT, FAIL, ["terminate", account()]]);
  return ending ? [...script, ending] : script;
}

export function callTrees(seed: number, count: number): Scenario {
  return async (chain) => {
    const random = seededRandom(seed);
    const contracts = [await chain.deployProbe(THE), await chain.deployProbe(THE), await chain.deployProbe()];
    const codeHash = keccak256(probeCode());
    for (let index = 0; index < count; index++) {
      const [to, data] = [random.pick(contracts), randomScript(random, contracts, codeHash)];
      if (random.below(2) === 0) {
        const gas = random.pick([30_000n, 100_000n, 1_000_000n, 50_000_000n]);
        await chain.estimate(`estimate ${index}`, { to, data, ends: "somehow" });
        await chain.dryRun(`dry run ${index}`, { to, data, gas, ends: "somehow" });
        await chain.send(`transaction ${index}`, { to, data, gas, ends: "somehow" });
      } else {
        const origin = random.pick([ALICE.id, ALICE.id, BOB.id, "root"] as const);
        const depositLimit = random.pick([5n * 10n ** 10n, 10n ** 15n, 10n ** 15n]);
        await chain.call(`call ${index}`, to, data, { origin, depositLimit, ends: "somehow" });
      }
    }
  };
}

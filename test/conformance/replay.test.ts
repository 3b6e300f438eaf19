import { expect } from "chai";

import * as config from "../../plugin/chain/revive/config";
import { SYSCALLS } from "../../plugin/chain/revive/syscalls";
import { CHAIN_ID, WEI_PER_PLANCK } from "../../plugin/protocol/chain";
import { Embedded } from "./embedded";
import { readRecording, StaleRecordingError } from "./recording";
import { SUITES } from "./scenarios";
import { Session } from "./session";

/** The errors that a contract or its caller can bring about with EVM bytecode off. */
// prettier-ignore
const ERRORS = [
  "AccountAlreadyMapped", "AccountUnmapped", "BalanceConversionFailed", "BasicBlockTooLarge", "BlobTooLarge",
  "CallDataTooLarge", "CodeNotFound", "CodeRejected", "ContractNotFound", "ContractTrapped", "DecodingFailed",
  "DuplicateContract", "InputForwarded", "InvalidCallFlags", "InvalidImmutableAccess", "InvalidInstruction",
  "InvalidStorageFlags", "InvalidSyscall", "MaxCallDepthReached", "OutOfBounds", "OutOfGas", "OutOfTransientStorage",
  "ReentranceDenied", "ReturnDataTooLarge", "RootNotAllowed", "StateChangeDenied", "StaticMemoryTooLarge",
  "StorageDepositLimitExhausted", "StorageDepositNotEnoughFunds", "StorageRefundNotEnoughFunds", "TooManyTopics",
  "TransferFailed", "UnsupportedPrecompileAddress", "ValueTooLarge",
];

describe("conformance with pallet-revive 0.18.0", () => {
  it("was recorded under the embedded chain's configuration", () => {
    const figures = JSON.stringify({ CHAIN_ID, WEI_PER_PLANCK, ...config }, (_, value) =>
      typeof value === "bigint" ? Number(value) : value,
    );
    const advice = "Change test/conformance/oracle/src/runtime.rs to match, then `npm run conformance:record`";
    expect(readRecording("configuration"), advice).to.deep.equal([JSON.parse(figures)]);
  });

  it("covers every syscall, and the errors that contracts meet", () => {
    const steps = Object.keys(SUITES).flatMap((suite) => readRecording(suite));
    const reached = new Set(steps.flatMap(({ reached = [], effect }) => [...reached, effect.error]));
    const syscalls = [...SYSCALLS.keys()].filter((name) => name !== "noop");
    expect(syscalls).to.have.length(40);
    expect([...syscalls, ...ERRORS].filter((name) => !reached.has(name))).to.deep.equal([]);
  });

  for (const [suite, scenarios] of Object.entries(SUITES)) {
    describe(suite, () => {
      for (const [name, scenario] of Object.entries(scenarios)) {
        it(name, async () => {
          const recorded = readRecording(suite).filter((step) => step.scenario === name);
          await Session.play(scenario, new Embedded(), ({ step, input, effect }) => {
            const expected = recorded.shift();
            if (expected?.input !== input) {
              throw new StaleRecordingError(`The step "${step}" or its compiled code is not the one recorded.`);
            }
            expect(effect, step).to.deep.equal(expected.effect);
          });
          if (recorded.length > 0) throw new StaleRecordingError(`The recorded step "${recorded[0].step}" is gone.`);
        });
      }
    });
  }
});

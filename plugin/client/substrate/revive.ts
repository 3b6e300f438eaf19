import { encodeHex } from "../../protocol/hex";
import type { CallbackCost } from "../../protocol/requests";
import type { AccountId, Address, Hex, Weight } from "../../protocol/types";
import type { CallOptions, ChainValue, DispatchFailure, Substrate } from "./types";

/** State can change between a dry run and its block. What is not used is not charged. */
const HEADROOM_PERCENT = 120n;

/** A call of a contract, or with `code` in place of `to`, a deployment. The value is in planck. */
export type Execution = { origin: AccountId; value: bigint; data: Hex } & ({ to: Address } | { code: Hex });

export interface DryRun {
  outcome: { status: "success" | "revert"; data: Hex } | { status: "halt"; failure: DispatchFailure };
  /** The least limits under which it runs. */
  required: CallbackCost;
  gas: bigint;
}

/** Executes without limits, and keeps nothing. */
export async function dryRun(substrate: Substrate, execution: Execution, options: CallOptions = {}): Promise<DryRun> {
  const { origin, value, data } = execution;
  const [method, args] =
    "to" in execution
      ? ["call", [origin, execution.to, value, undefined, undefined, data]]
      : [
          "instantiate",
          [origin, value, undefined, undefined, { type: "Upload", value: execution.code }, data, undefined],
        ];
  const found = await substrate.callApi("ReviveApi", method, args, options);
  const { ref_time: refTime, proof_size: proofSize } = found.weight_required;
  const storageDeposit = found.max_storage_deposit.type === "Charge" ? found.max_storage_deposit.value : 0n;
  return {
    outcome: await outcomeOf(substrate, found.result),
    required: { refTime, proofSize, storageDeposit },
    gas: found.gas_consumed,
  };
}

export function withHeadroom(needed: bigint): bigint {
  return (needed * HEADROOM_PERCENT) / 100n;
}

export function toWeightLimit({ refTime, proofSize }: Weight): { ref_time: bigint; proof_size: bigint } {
  return { ref_time: withHeadroom(refTime), proof_size: withHeadroom(proofSize) };
}

/** Wei to one planck, as the chain has it. */
export async function getWeiPerPlanck(substrate: Substrate): Promise<bigint> {
  return BigInt(await substrate.getConstant("Revive", "NativeToEthRatio"));
}

/** The metadata types a U256 as four 64-bit words, the lowest first. */
export function readU256(words: bigint[]): bigint {
  return words.reduceRight((high, word) => (high << 64n) | word, 0n);
}

async function outcomeOf(substrate: Substrate, { success, value }: ChainValue): Promise<DryRun["outcome"]> {
  if (!success) return { status: "halt", failure: await substrate.describeFailure(value) };
  const { flags, data } = value.result ?? value;
  return { status: flags & 1 ? "revert" : "success", data: encodeHex(data) };
}

import type { AccountId } from "../../../protocol/types";
import type { RuntimeEvent } from "../../ledger/events";
import type { PalletError } from "../../ledger/pallet-error";
import type { Checkpoint } from "../../ledger/state";
import { expectPalletError } from "../../revive/errors";
import { extrinsicFee, MAX_EXTRINSIC_WEIGHT } from "../../revive/fees";
import { type Cost, fitsIn, least, toCost, toWeight } from "../../revive/weights";
import type { Runtime } from "../../runtime";
import type { Extrinsic, ExtrinsicFormat } from "./extrinsic-format";
import type { Headers } from "./headers";
import type { Layout } from "./layout";
import { BLOCK_HASH_COUNT, type DispatchInfo, MAX_EXTRINSIC_BYTES } from "./pallets/system";
import { SPEC_VERSION, TRANSACTION_VERSION } from "./version";

/** Substrate's `InvalidTransaction`, in its order, with the text that a node gives for each. */
export const INVALID_TRANSACTION = {
  Call: "Transaction call is not expected",
  Payment: "Inability to pay some fees (e.g. account balance too low)",
  Future: "Transaction will be valid in the future",
  Stale: "Transaction is outdated",
  BadProof: "Transaction has a bad signature",
  AncientBirthBlock: "Transaction has an ancient birth block",
  ExhaustsResources: "Transaction would exhaust the block limits",
} as const;

export type Invalidity = keyof typeof INVALID_TRANSACTION;

/** An extrinsic whose signature has been checked. */
export interface CheckedExtrinsic extends Extrinsic {
  signer: AccountId;
  nonce: number;
  tip: bigint;
  weight: Cost;
  /** The first block that can no longer take it. */
  death: number;
}

export interface AppliedExtrinsic {
  extrinsic: CheckedExtrinsic;
  blockNumber: number;
  /** Where to rewind the state to, to run it again. */
  checkpoint: Checkpoint;
  events: readonly RuntimeEvent[];
  requestIds: readonly bigint[];
  error?: PalletError;
}

/** Checks and applies signed extrinsics, as Substrate's executive and transaction extensions do. */
export class Executive {
  constructor(
    private readonly runtime: Runtime,
    private readonly layout: Layout,
    private readonly format: ExtrinsicFormat,
    private readonly headers: Headers,
  ) {}

  /** Checks what cannot change while the extrinsic waits, for the block after `parent`. */
  check(extrinsic: Extrinsic, parent: number): CheckedExtrinsic | Invalidity {
    const { signed } = extrinsic;
    if (signed === undefined) return "Call";
    const { address, extra } = signed;
    if (address.tag !== "Id" || BigInt(address.value) === 0n) return "BadProof";
    // This runtime was built with no hash of its metadata to compare.
    if (extra.CheckMetadataHash.mode === "Enabled") return "BadProof";

    const { birth, death } = lifetime(extra.CheckMortality, parent + 1);
    if (birth > parent || (birth > 0 && parent - birth >= BLOCK_HASH_COUNT)) return "AncientBirthBlock";
    const context = {
      CheckSpecVersion: SPEC_VERSION,
      CheckTxVersion: TRANSACTION_VERSION,
      CheckGenesis: this.headers.at(0).hash,
      CheckMortality: this.headers.at(birth).hash,
    };
    if (!this.format.isSignedBy(address.value, { ...extrinsic, signed }, context)) return "BadProof";

    const weight = this.weightOf(extrinsic);
    if (extrinsic.bytes.length > MAX_EXTRINSIC_BYTES || !fitsIn(weight, toCost(MAX_EXTRINSIC_WEIGHT))) {
      return "ExhaustsResources";
    }
    const { CheckNonce: nonce, ChargeTransactionPayment: tip } = extra;
    return { ...extrinsic, signer: address.value, nonce, tip, weight, death };
  }

  /** Why the block after `parent` cannot take it, on the present state. */
  obstacle(extrinsic: CheckedExtrinsic, parent: number): Invalidity | undefined {
    const { balances } = this.runtime;
    const { signer, nonce, weight, death } = extrinsic;
    if (parent + 1 >= death) return "AncientBirthBlock";
    if (nonce < balances.nonce(signer)) return "Stale";
    if (balances.spendable(signer) < feeOf(extrinsic, weight)) return "Payment";
    return nonce > balances.nonce(signer) ? "Future" : undefined;
  }

  weightOf({ call }: Extrinsic): Cost {
    return this.layout.definitionOf(call).weight(call.value.value);
  }

  /** The nonce and the fee stay even when the call fails. The extrinsic must have no obstacle. */
  apply(extrinsic: CheckedExtrinsic): AppliedExtrinsic {
    const { runtime } = this;
    const { state, events, balances, requests, blocks } = runtime;
    const { signer, call, tip } = extrinsic;
    const [checkpoint, firstEvent] = [state.checkpoint(), events.length];
    const prepaid = feeOf(extrinsic, extrinsic.weight);
    balances.incrementNonce(signer);
    balances.burn(signer, prepaid);

    let { weight } = extrinsic;
    const used = (actual: Cost): void => void (weight = least(actual, weight));
    const [error, requestIds] = requests.collect(() => {
      try {
        state.atomically(() => this.layout.definitionOf(call).dispatch({ runtime, signer, used }, call.value.value));
        return undefined;
      } catch (thrown) {
        return expectPalletError(thrown);
      }
    });

    const fee = balances.exists(signer) ? feeOf(extrinsic, weight) : prepaid;
    balances.mint(signer, prepaid - fee);
    const info: DispatchInfo = { weight: toWeight(weight), class: "Normal", pays_fee: "Yes" };
    events.push({
      pallet: "TransactionPayment",
      name: "TransactionFeePaid",
      fields: { who: signer, actual_fee: fee, tip },
    });
    const name = error === undefined ? "ExtrinsicSuccess" : "ExtrinsicFailed";
    events.push({ pallet: "System", name, fields: { dispatch_error: error, dispatch_info: info } });
    return { extrinsic, blockNumber: blocks.number(), checkpoint, events: events.slice(firstEvent), requestIds, error };
  }
}

function feeOf({ bytes, tip }: CheckedExtrinsic, weight: Cost): bigint {
  return extrinsicFee(bytes.length, weight) + tip;
}

/** An era names no block, only a phase in a period, so an expired extrinsic shows as a bad signature. */
function lifetime(era: number, current: number): { birth: number; death: number } {
  if (era === 0) return { birth: 0, death: Infinity };
  const period = 2 << (era % 16);
  const phase = (era >> 4) * Math.max(period >> 12, 1);
  const birth = Math.floor((Math.max(current, phase) - phase) / period) * period + phase;
  return { birth, death: birth + period };
}

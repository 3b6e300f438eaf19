import { WEI_PER_PLANCK } from "../../protocol/chain";
import type { PalletError } from "../ledger/pallet-error";
import type { Cell } from "../ledger/state";
import type { Actor } from "./accounts";
import { figure, refusal, reviveError } from "./errors";
import type { Trial } from "./estimate-gas";
import { estimateGas } from "./estimate-gas";
import type { EthRequest, Upload } from "./eth-request";
import { toEthRequest, UPLOAD_CODE_INDEX } from "./eth-request";
import type { Action, Executor } from "./executor";
import { divideUp, GAS_PRICE, max, MAX_ETH_WEIGHT, min, PLANCK_PER_GAS, U64_MAX } from "./fees";
import { planckToUnits, unitsToGas, unitsToPlanck, unitsToWeight, weightToUnits } from "./fees";
import type { Overhead } from "./meter";
import { Meter, unitsFor } from "./meter";
import { EMPTY_SUCCESS, halt } from "./outcomes";
import { GasPayer } from "./payers";
import type { EthCall, EthResult, GasEstimate, Observers, Outcome } from "./types";
import type { Cost } from "./weights";
import { EXTRINSIC_COSTS, fitsIn, greatest, least, minus, NO_COST, plus, toCost, toWeight } from "./weights";

const WEIGHT_CAP = toCost(MAX_ETH_WEIGHT);

interface RunTerms {
  gas: bigint;
  isDry: boolean;
  observers: Observers;
}

interface Run extends Trial {
  /** In planck, as are the next two. It is burned. */
  fee: bigint;
  /** What is burned beside the fee, so that the whole cost is a whole number of gas. */
  rounding: bigint;
  /** What the gas bought and the transaction did not use. */
  change: bigint;
}

/** Ethereum transactions: gas buys a credit, which pays for weight and deposits, and the rest goes back. */
export class Ethereum {
  uploadCodeIndex = UPLOAD_CODE_INDEX;
  private readonly credit: Cell<bigint>;

  constructor(private readonly executor: Executor) {
    this.credit = executor.world.env.state.cell(0n);
  }

  apply(transaction: EthCall, observers: Observers): EthResult {
    const { state, balances } = this.executor.world.env;
    const [sender, request] = this.admit(transaction);
    const { account } = sender;
    const gas = transaction.gas ?? this.affordableGas(sender, transaction, request.overhead);
    // With no gas limit to pay for in advance, the sender pays afterwards, and so keeps its balance meanwhile.
    const prepaid = transaction.gas === undefined ? 0n : gas * PLANCK_PER_GAS;
    this.assertCanPay(sender, prepaid * WEI_PER_PLANCK);

    return state.atomically(() => {
      balances.withdraw(account, prepaid);
      const { result, fee, rounding, change } = this.run(sender, request, { gas, isDry: false, observers });
      // The pallet takes the rounding before it gives the change, and lets off a sender who cannot pay it then.
      const burned = prepaid > 0n && rounding > balances.spendable(account) ? 0n : rounding;
      const due = gas * PLANCK_PER_GAS - prepaid - change + burned;
      this.assertCanPay(sender, due * WEI_PER_PLANCK);
      if (due > 0n) balances.withdraw(account, due);
      else balances.deposit(account, -due);
      balances.adjustIssuance(-fee - burned);
      return result;
    });
  }

  dryRun(transaction: EthCall, observers: Observers): EthResult {
    return this.tryOut(transaction, transaction.gas ?? 0n, observers).result;
  }

  estimate(transaction: EthCall): GasEstimate {
    const { from, value, gas: limit, gasPrice } = transaction;
    const attempt = (gas: bigint): Trial => this.tryOut({ ...transaction, gas }, limit === undefined ? 0n : gas, {});
    if (limit === undefined || !gasPrice) return estimateGas(attempt, limit ?? U64_MAX);
    const affordable = (this.assertCanPay(this.executor.world.accounts.at(from), value) - value) / gasPrice;
    return estimateGas(attempt, min(limit, affordable || limit));
  }

  private admit(transaction: EthCall): [Actor, EthRequest] {
    const { from, gas, gasPrice = GAS_PRICE } = transaction;
    if (gasPrice < GAS_PRICE) {
      const detail = `The gas price of ${figure(gasPrice)} wei is below the chain's ${figure(GAS_PRICE)}. Raise it, or leave it out.`;
      throw refusal("GasPriceTooLow", detail);
    }
    // An impersonated address may have a native account behind it.
    const sender = this.executor.world.accounts.at(from);
    const nonce = this.executor.world.env.balances.nonce(sender.account);
    const request = toEthRequest(transaction, nonce, this.uploadCodeIndex);
    if (gas !== undefined && gas < intrinsicGas(request.overhead)) {
      const detail = `The transaction needs ${figure(intrinsicGas(request.overhead))} gas before it runs, and its limit is ${figure(gas)}. Raise it, or leave it out.`;
      throw refusal("GasTooLow", detail);
    }
    return [sender, request];
  }

  private affordableGas(sender: Actor, { value }: EthCall, overhead: Overhead): bigint {
    const balance = this.assertCanPay(sender, value + intrinsicGas(overhead) * GAS_PRICE);
    return min((balance - value) / GAS_PRICE, U64_MAX);
  }

  /** Returns the sender's balance. */
  private assertCanPay(sender: Actor, wei: bigint): bigint {
    const balance = this.executor.world.accounts.balance(sender);
    if (wei <= balance) return balance;
    throw refusal(
      "InsufficientFunds",
      `insufficient funds for gas * price + value: ${sender.address} has ${figure(balance)} wei and needs ${figure(wei)}. Fund it first.`,
    );
  }

  /** The sender must be able to pay for the value and for `gasToAfford`, though nothing is taken. */
  private tryOut(transaction: EthCall, gasToAfford: bigint, observers: Observers): Trial {
    const [sender, request] = this.admit(transaction);
    this.assertCanPay(sender, transaction.value + gasToAfford * GAS_PRICE);
    const terms = { gas: transaction.gas ?? U64_MAX, isDry: true, observers };
    return this.executor.world.env.state.dryRun(() => this.run(sender, request, terms));
  }

  private run(sender: Actor, { action, overhead }: EthRequest, terms: RunTerms): Run {
    const { balances, events } = this.executor.world.env;
    balances.incrementNonce(sender.account);
    this.credit.set(terms.gas * PLANCK_PER_GAS);
    const run =
      "blob" in action ? this.runUpload(sender, action, overhead) : this.runContract(sender, action, overhead, terms);
    const { outcome } = run.result;
    if (outcome.status !== "success") {
      const { pallet = "Revive", error = "ContractReverted" } = outcome.status === "halt" ? outcome : {};
      events.push({ pallet: "Revive", name: "EthExtrinsicRevert", fields: { dispatch_error: { pallet, error } } });
    }
    return run;
  }

  private runContract(sender: Actor, action: Action, overhead: Overhead, { gas, isDry, observers }: RunTerms): Run {
    const { state, balances } = this.executor.world.env;
    const checkpoint = state.checkpoint();
    const meter = Meter.withGas(gas, isDry ? WEIGHT_CAP : weightLimit(gas, overhead), overhead);
    const payer = new GasPayer(balances, this.credit);
    let execution = this.executor.execute({ origin: sender, payer, meter, bumpsNonce: false }, action, observers);

    const isSuccess = execution.outcome.status === "success";
    const [weight, peakWeight] = [plus(overhead.weight, meter), plus(overhead.weight, meter.peakWeight)];
    const fee = feeFor(overhead, isSuccess ? minus(weight, EXTRINSIC_COSTS.ethRevertEvent) : weight);
    // A dry run must be able to pay for its peak, and meets the weight cap only now.
    const excess = isDry
      ? (overweight(peakWeight) ?? this.overdraft(feeFor(overhead, peakWeight)))
      : this.overdraft(fee);
    if (isSuccess && excess !== undefined) {
      execution = { ...execution, outcome: halt(excess), logs: [], createdAddress: undefined };
      state.revert(checkpoint);
    }

    const cost = max(fee + execution.storageDeposit, 0n);
    const gasUsed = divideUp(cost, PLANCK_PER_GAS);
    const peak = unitsFor(peakWeight, overhead.fixedFee + meter.peakDeposit);
    return {
      result: Object.assign(execution, { gasUsed, gasRequired: unitsToGas(peak), effectiveGasPrice: GAS_PRICE }),
      fee,
      rounding: execution.outcome.status === "success" ? gasUsed * PLANCK_PER_GAS - cost : 0n,
      change: this.credit.get() - fee,
      dependsOnGas: meter.dependsOnLimit,
    };
  }

  private overdraft(fee: bigint): PalletError | undefined {
    const left = this.credit.get();
    if (fee <= left) return undefined;
    return reviveError(
      "TxFeeOverdraw",
      `Deposits left ${figure(left)} planck for a fee of ${figure(fee)}. Raise the gas limit.`,
    );
  }

  /** The deposit comes from the sender's balance and not from its gas, and the receipt shows no gas at all. */
  private runUpload(sender: Actor, { blob, depositLimit }: Upload, overhead: Overhead): Run {
    let outcome: Outcome = EMPTY_SUCCESS;
    let deposit = 0n;
    try {
      ({ deposit } = this.executor.upload(sender, blob, depositLimit));
    } catch (error) {
      outcome = halt(error);
    }
    const fee = feeFor(overhead, overhead.weight);
    const result: EthResult = {
      outcome,
      weightConsumed: toWeight(NO_COST),
      weightRequired: toWeight(NO_COST),
      storageDeposit: deposit,
      maxStorageDeposit: deposit,
      logs: [],
      failedFrames: [],
      gasUsed: 0n,
      gasRequired: intrinsicGas(overhead),
      effectiveGasPrice: 0n,
    };
    return { result, fee, rounding: 0n, change: this.credit.get() - fee, dependsOnGas: false };
  }
}

function overweight(weight: Cost): PalletError | undefined {
  if (fitsIn(weight, WEIGHT_CAP)) return undefined;
  const describe = ({ refTime, proofSize }: Cost): string =>
    `${figure(refTime)} ref_time and ${figure(proofSize)} proof_size`;
  const detail = `The transaction needs ${describe(weight)}. None may use more than ${describe(WEIGHT_CAP)}, whatever its gas: do less in each.`;
  return reviveError("OutOfGas", detail);
}

function feeFor({ fixedFee }: Overhead, weight: Cost): bigint {
  return fixedFee + unitsToPlanck(weightToUnits(weight));
}

function intrinsicGas(overhead: Overhead): bigint {
  return unitsToGas(unitsFor(overhead.weight, overhead.fixedFee));
}

/** The most weight whose fee `gas` pays, within the cap. */
function weightLimit(gas: bigint, { fixedFee, weight }: Overhead): Cost {
  const affordable = unitsToWeight(planckToUnits(gas * PLANCK_PER_GAS - fixedFee + 1n) - 1n);
  return greatest(minus(least(affordable, WEIGHT_CAP), weight), NO_COST);
}

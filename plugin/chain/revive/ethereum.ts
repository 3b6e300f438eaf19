import { WEI_PER_PLANCK } from "../../protocol/chain";
import type { Cell } from "../ledger/state";
import type { Actor } from "./accounts";
import { GAS_SCALE } from "./config";
import { figure, refusal, reviveError } from "./errors";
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
import { EXTRINSIC_COSTS, greatest, least, minus, NO_COST, plus, toCost, toWeight } from "./weights";

const WEIGHT_CAP = toCost(MAX_ETH_WEIGHT);
const FULL_WEIGHT_GAS = weightToUnits(WEIGHT_CAP) / GAS_SCALE;

interface Run {
  result: EthResult;
  /** In planck, as are the next two. It is burned. */
  fee: bigint;
  /** What is burned beside the fee, so that the whole cost is a whole number of gas. */
  rounding: bigint;
  /** What the gas bought and the transaction did not use. */
  change: bigint;
  dependsOnGas: boolean;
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
      const { result, fee, rounding, change } = this.run(sender, request, gas, observers);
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
    const [sender, request] = this.admitTrial(transaction);
    return this.tryOut(sender, request, transaction.gas ?? U64_MAX, observers).result;
  }

  /** The very figure that the pallet's search arrives at, in one to three runs unless a contract demands spare gas. */
  estimate(transaction: EthCall): GasEstimate {
    const { gas: limit, gasPrice, value } = transaction;
    const [sender, request] = this.admit({ ...transaction, gas: undefined });
    const spare = this.assertCanPay(sender, value) - value;
    const attempt = (gas: bigint): Run => this.tryOut(sender, request, gas, {});

    // The pallet starts from the gas for a transaction's full weight, if the call gets by on that. It does so even if
    // a callee ran out of gas and its caller carried on.
    const isAllowed = limit === undefined || FULL_WEIGHT_GAS * GAS_PRICE <= spare;
    let ceiling = FULL_WEIGHT_GAS;
    let run = isAllowed && intrinsicGas(request.overhead) <= ceiling ? attempt(ceiling) : undefined;
    if (run === undefined || !hasSucceeded(run) || run.result.gasRequired >= ceiling) {
      ceiling = limit === undefined ? U64_MAX : min(limit, (gasPrice && spare / gasPrice) || limit);
      if (limit !== undefined) this.admitTrial({ ...transaction, gas: ceiling });
      run = attempt(ceiling);
    }
    const { result, dependsOnGas } = run;
    if (!hasSucceeded(run)) return { ...result, gas: result.gasRequired };

    const suffices = (gas: bigint): boolean => hasSucceeded(attempt(gas));
    const lowest = searchGas(result.gasRequired, ceiling, () => true);
    const gas = !dependsOnGas || suffices(lowest) ? lowest : searchGas(result.gasRequired, ceiling, suffices);
    return { ...result, gas };
  }

  private admitTrial(transaction: EthCall): [Actor, EthRequest] {
    const [sender, request] = this.admit(transaction);
    this.assertCanPay(sender, transaction.value + (transaction.gas ?? 0n) * GAS_PRICE);
    return [sender, request];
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

  private tryOut(sender: Actor, request: EthRequest, gas: bigint, observers: Observers): Run {
    return this.executor.world.env.state.dryRun(() => this.run(sender, request, gas, observers));
  }

  private run(sender: Actor, { action, overhead }: EthRequest, gas: bigint, observers: Observers): Run {
    const { balances, events } = this.executor.world.env;
    balances.incrementNonce(sender.account);
    this.credit.set(gas * PLANCK_PER_GAS);
    const run =
      "blob" in action
        ? this.runUpload(sender, action, overhead)
        : this.runContract(sender, action, overhead, gas, observers);
    const { outcome } = run.result;
    if (outcome.status !== "success") {
      const { pallet = "Revive", error = "ContractReverted" } = outcome.status === "halt" ? outcome : {};
      events.push({ pallet: "Revive", name: "EthExtrinsicRevert", fields: { dispatch_error: { pallet, error } } });
    }
    return run;
  }

  private runContract(sender: Actor, action: Action, overhead: Overhead, gas: bigint, observers: Observers): Run {
    const { state, balances } = this.executor.world.env;
    const checkpoint = state.checkpoint();
    const meter = Meter.withGas(gas, weightLimit(gas, overhead), overhead);
    const payer = new GasPayer(balances, this.credit);
    let execution = this.executor.execute({ origin: sender, payer, meter, bumpsNonce: false }, action, observers);

    const weight = plus(overhead.weight, meter);
    const isSuccess = execution.outcome.status === "success";
    const fee = feeFor(overhead, isSuccess ? minus(weight, EXTRINSIC_COSTS.ethRevertEvent) : weight);
    if (isSuccess && fee > this.credit.get()) {
      const detail = `Deposits left ${figure(this.credit.get())} planck for a fee of ${figure(fee)}. Raise the gas limit.`;
      execution = {
        ...execution,
        outcome: halt(reviveError("TxFeeOverdraw", detail)),
        logs: [],
        createdAddress: undefined,
      };
      state.revert(checkpoint);
    }

    const cost = max(fee + execution.storageDeposit, 0n);
    const gasUsed = divideUp(cost, PLANCK_PER_GAS);
    const peak = unitsFor(plus(overhead.weight, meter.peakWeight), overhead.fixedFee + meter.peakDeposit);
    return {
      result: Object.assign(execution, { gasUsed, gasRequired: unitsToGas(peak), effectiveGasPrice: GAS_PRICE }),
      fee,
      rounding: execution.outcome.status === "success" ? gasUsed * PLANCK_PER_GAS - cost : 0n,
      change: this.credit.get() - fee,
      dependsOnGas: meter.dependsOnLimit,
    };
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

function hasSucceeded({ result }: Run): boolean {
  return result.outcome.status === "success";
}

/** The pallet's binary search, which stops within 1.5% and never tries more than twice its lower bound. */
function searchGas(low: bigint, high: bigint, suffices: (gas: bigint) => boolean): bigint {
  while (low + 1n < high && ((high - low) * 1000n) / high > 15n) {
    const middle = min((low + high) / 2n, low * 2n);
    if (suffices(middle)) high = middle;
    else low = middle;
  }
  return high;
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

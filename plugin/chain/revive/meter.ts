import type { Actor } from "./accounts";
import { GAS_SCALE } from "./config";
import { figure, ShortfallError } from "./errors";
import * as fees from "./fees";
import { max, min, planckToUnits, U64_MAX, unitsToGas, unitsToPlanck, weightToUnits } from "./fees";
import type { Cost } from "./weights";
import { fitsIn, greatest, least, minus, NO_COST, plus, REF_TIME_PER_FUEL, STIPEND } from "./weights";

/** What a caller lets a callee use. With no allowance, a callee may use all that is left. */
export type Allowance = { weight: Cost; deposit: bigint } | { gas: bigint; hasStipend: boolean };

/** What an Ethereum transaction's gas must cover beside its execution. */
export interface Overhead {
  /** In planck. */
  fixedFee: bigint;
  weight: Cost;
}

/** In an Ethereum transaction, weight and deposits draw on one budget. */
interface GasBudget {
  /** In fee units, and counting all that the transaction used before this frame. */
  limit: bigint;
  /** What the transaction used before this frame, overhead included. */
  weightBefore: Cost;
  planckBefore: bigint;
}

export interface DepositCharge {
  contract: Actor;
  /** Negative for a refund. */
  amount: bigint;
}

const DIMENSIONS = {
  refTime: "ref_time (picoseconds of computation)",
  proofSize: "proof_size (bytes of state read)",
} as const;

/** Counts the weight and the storage deposit of one frame or, at the root, of a whole transaction. */
export class Meter {
  refTime = 0;
  proofSize = 0;
  /** The highest that the net deposit has been. */
  peakDeposit = 0n;
  /** Deposits to collect once the transaction has succeeded. */
  readonly charges: DepositCharge[] = [];

  /** The weight limit, less what deposits have taken from a gas budget. */
  private ceiling: Cost;
  private peakRefTime = 0;
  private peakProofSize = 0;
  private settledDeposit = 0n;
  private pendingDeposit = 0n;
  private gasWasRead = false;

  private constructor(
    private readonly weightLimit: Cost,
    private readonly depositLimit: bigint | undefined,
    private readonly budget: GasBudget | undefined,
    private readonly root?: Meter,
  ) {
    this.ceiling = weightLimit;
    this.lowerCeiling();
  }

  static withLimits(weight: Cost, deposit: bigint): Meter {
    return new Meter(weight, deposit, undefined);
  }

  static withGas(gas: bigint, weight: Cost, overhead: Overhead): Meter {
    const budget = { limit: gas * GAS_SCALE, weightBefore: overhead.weight, planckBefore: overhead.fixedFee };
    return new Meter(weight, undefined, budget);
  }

  get weight(): Cost {
    return { refTime: this.refTime, proofSize: this.proofSize };
  }

  /** The least limit under which everything so far would have run. */
  get peakWeight(): Cost {
    return {
      refTime: Math.max(this.peakRefTime, this.refTime),
      proofSize: Math.max(this.peakProofSize, this.proofSize),
    };
  }

  /** Net, so negative after a refund. */
  get deposit(): bigint {
    return this.settledDeposit + this.pendingDeposit;
  }

  /** Whether any frame has asked what it has left, and so might act otherwise under another limit. */
  get dependsOnLimit(): boolean {
    return this.gasWasRead;
  }

  get fuel(): number {
    return Math.max(0, Math.floor((this.ceiling.refTime - this.refTime) / REF_TIME_PER_FUEL));
  }

  /** `fuel` is no more than `this.fuel`, so it needs no check. */
  burnFuel(fuel: number): void {
    this.refTime += fuel * REF_TIME_PER_FUEL;
  }

  outOfFuel(): ShortfallError {
    return this.outOfWeight({ refTime: this.ceiling.refTime + 1, proofSize: this.proofSize });
  }

  charge(cost: Cost): void {
    const refTime = this.refTime + cost.refTime;
    const proofSize = this.proofSize + cost.proofSize;
    if (refTime > this.ceiling.refTime || proofSize > this.ceiling.proofSize) {
      throw this.outOfWeight({ refTime, proofSize });
    }
    this.refTime = refTime;
    this.proofSize = proofSize;
  }

  /** Gives back the part of a worst-case charge that was not needed. The peak remembers it. */
  correct(charged: Cost, actual: Cost): void {
    this.raisePeak(NO_COST);
    this.refTime -= charged.refTime - actual.refTime;
    this.proofSize -= charged.proofSize - actual.proofSize;
  }

  consumeAll(): void {
    this.refTime = this.ceiling.refTime;
    this.proofSize = this.ceiling.proofSize;
  }

  /** A deposit that the caller moves itself. Only the root checks its limit at once: a frame does when it ends. */
  chargeDeposit(amount: bigint): void {
    this.settledDeposit += amount;
    this.depositChanged();
    if (this.root !== undefined || this.depositLeft() >= 0n) return;
    const error = this.outOfDeposit();
    this.settledDeposit = this.peakDeposit = 0n;
    throw error;
  }

  /** A deposit that `contract` will hold. */
  chargeDepositFor(contract: Actor, amount: bigint): void {
    this.charges.push({ contract, amount });
    this.chargeDeposit(amount);
  }

  /** What the frame's own storage writes would cost if it ended now. Refunds count only when it does. */
  setPendingDeposit(amount: bigint): void {
    this.pendingDeposit = amount;
    this.depositChanged();
  }

  /** Ends a successful frame, whose own storage writes come to `amount`. */
  settle(contract: Actor, amount: bigint): void {
    this.pendingDeposit = 0n;
    this.settledDeposit += amount;
    if (amount !== 0n) this.charges.push({ contract, amount });
    if (this.depositLeft() < 0n) throw this.outOfDeposit();
  }

  /** A contract was removed: `refund` went back to the origin, and what it would have held is no longer due. */
  forgetContract(contract: Actor, refund: bigint): void {
    this.settledDeposit -= refund;
    for (const charge of this.charges) {
      if (charge.contract.address !== contract.address) continue;
      this.settledDeposit -= charge.amount;
      charge.amount = 0n;
    }
  }

  /** Weight is spent whether or not the callee succeeded. Deposits count only if it did. */
  absorb(callee: Meter, hasSucceeded: boolean): void {
    this.raisePeak(callee.peakWeight);
    this.refTime += callee.refTime;
    this.proofSize += callee.proofSize;
    this.peakDeposit = max(this.peakDeposit, this.deposit + callee.peakDeposit);
    if (!hasSucceeded) return;
    this.charges.push(...callee.charges);
    if (callee.deposit === 0n) return;
    this.settledDeposit += callee.deposit;
    this.depositChanged();
  }

  /** As a contract is told it. */
  readWeightLeft(): Cost {
    (this.root ?? this).gasWasRead = true;
    return greatest(this.weightLeft(), NO_COST);
  }

  /** As a contract is told it. Outside an Ethereum transaction, it is what the weight and deposit left would cost. */
  readGasLeft(): bigint {
    (this.root ?? this).gasWasRead = true;
    if (this.budget !== undefined) return min(unitsToGas(max(this.unitsLeft(this.budget), 0n)), U64_MAX);
    const deposit = this.depositLeft();
    if (deposit < 0n) return 0n;
    return min(unitsToGas(fees.weightToAverageUnits(this.weightLeft()) + planckToUnits(deposit)), U64_MAX);
  }

  /** The meter of a frame that this one calls. */
  nested(allowance?: Allowance): Meter {
    const left = { weight: this.weightLeft(), deposit: this.depositLeft() };
    if (left.deposit < 0n) throw this.outOfDeposit();
    const stipend = allowance !== undefined && "gas" in allowance && allowance.hasStipend ? STIPEND : NO_COST;
    if (!fitsIn(stipend, left.weight)) throw this.outOfWeight(plus(this.weight, stipend));

    const callee =
      this.budget === undefined
        ? this.nestedByLimits(left, allowance, stipend)
        : this.nestedByGas(this.budget, left, allowance, stipend);
    callee.raisePeak(stipend);
    return callee;
  }

  private nestedByLimits(left: Limits, allowance: Allowance | undefined, stipend: Cost): Meter {
    let wanted = allowance ?? left;
    if ("gas" in wanted) {
      // Gas buys the same share of the weight and of the deposit that are left.
      const gasLeft = this.readGasLeft();
      const share = gasLeft === 0n ? fees.FIXED_ONE : fees.fixedRatio(min(wanted.gas, gasLeft), gasLeft);
      const refTime = Number(fees.fixedTimes(share, BigInt(left.weight.refTime)));
      const proofSize = Number(fees.fixedTimes(share, BigInt(left.weight.proofSize)));
      wanted = { weight: plus({ refTime, proofSize }, stipend), deposit: fees.fixedTimes(share, left.deposit) };
    }
    const deposit = this.capDeposit(min(wanted.deposit, left.deposit));
    return new Meter(least(wanted.weight, left.weight), deposit, undefined, this.root ?? this);
  }

  private nestedByGas(budget: GasBudget, left: Limits, allowance: Allowance | undefined, stipend: Cost): Meter {
    const weightBefore = plus(budget.weightBefore, this.weight);
    const planckBefore = budget.planckBefore + this.deposit;
    let { weight } = left;
    let deposit = this.depositLimit === undefined ? undefined : left.deposit;
    let { limit } = budget;
    if (allowance !== undefined && "gas" in allowance) {
      limit = min(limit, unitsFor(weightBefore, planckBefore) + allowance.gas * GAS_SCALE + weightToUnits(stipend));
    } else if (allowance !== undefined) {
      weight = least(weight, allowance.weight);
      deposit = min(left.deposit, allowance.deposit);
      limit = min(limit, unitsFor(plus(weightBefore, weight), planckBefore + deposit));
    }
    const depositLimit = deposit === undefined ? undefined : this.capDeposit(deposit);
    return new Meter(weight, depositLimit, { limit, weightBefore, planckBefore }, this.root ?? this);
  }

  /** Refunds can leave a frame more than its limit, but it cannot pass that on. */
  private capDeposit(amount: bigint): bigint {
    return min(amount, this.depositLimit ?? amount);
  }

  private weightLeft(): Cost {
    return minus(this.ceiling, this.weight);
  }

  /** Negative when the limit has been passed. */
  private depositLeft(): bigint {
    const underLimit = this.depositLimit === undefined ? undefined : this.depositLimit - this.deposit;
    if (this.budget === undefined) return underLimit ?? 0n;
    const units = this.unitsLeft(this.budget);
    const affordable = units < 0n ? units : unitsToPlanck(units);
    return min(affordable, underLimit ?? affordable);
  }

  private unitsLeft({ limit, weightBefore, planckBefore }: GasBudget): bigint {
    return limit - unitsFor(plus(weightBefore, this.weight), planckBefore + this.deposit);
  }

  private raisePeak(extra: Cost): void {
    this.peakRefTime = Math.max(this.peakRefTime, this.refTime + extra.refTime);
    this.peakProofSize = Math.max(this.peakProofSize, this.proofSize + extra.proofSize);
  }

  private depositChanged(): void {
    this.peakDeposit = max(this.peakDeposit, this.deposit);
    this.lowerCeiling();
  }

  private lowerCeiling(): void {
    if (this.budget === undefined) return;
    const { limit, weightBefore, planckBefore } = this.budget;
    const units = limit - planckToUnits(planckBefore + this.deposit);
    const ceiling = units < 0n ? undefined : least(minus(fees.unitsToWeight(units), weightBefore), this.weightLimit);
    if (ceiling === undefined || !fitsIn(this.weight, ceiling)) throw this.outOfGas("OutOfGas", this.budget);
    this.ceiling = ceiling;
  }

  private outOfWeight(wanted: Cost): ShortfallError {
    const resource = wanted.refTime > this.ceiling.refTime ? "refTime" : "proofSize";
    const [needed, allowed] = [BigInt(wanted[resource]), BigInt(this.ceiling[resource])];
    let advice = "Raise the weight limit, or do less in one call.";
    if (this.budget !== undefined) {
      const cap = fees.MAX_ETH_WEIGHT[resource];
      advice =
        BigInt(this.budget.weightBefore[resource]) + needed > cap
          ? `No transaction may use more than ${figure(cap)}, whatever its gas: do less in each.`
          : "Give the transaction or the call more gas.";
    }
    const detail = `The call ran out of ${DIMENSIONS[resource]}: it needed at least ${figure(needed)} and was allowed ${figure(allowed)}. ${advice}`;
    return new ShortfallError("OutOfGas", detail, { resource, needed, allowed });
  }

  private outOfDeposit(): ShortfallError {
    const name = "StorageDepositLimitExhausted";
    if (this.budget !== undefined && this.unitsLeft(this.budget) < 0n) return this.outOfGas(name, this.budget);
    const [needed, allowed] = [this.deposit, this.depositLimit ?? 0n];
    const detail = `The call needed a storage deposit of ${figure(needed)} planck and was allowed ${figure(allowed)}. Raise the deposit limit, or store less.`;
    return new ShortfallError(name, detail, { resource: "deposit", needed, allowed });
  }

  private outOfGas(name: string, budget: GasBudget): ShortfallError {
    const [needed, allowed] = [unitsToGas(budget.limit - this.unitsLeft(budget)), unitsToGas(budget.limit)];
    const detail = `Gas also pays storage deposits, here ${figure(this.deposit)} planck. That took the transaction to ${figure(needed)} gas where ${figure(allowed)} was allowed. Give the transaction or the call more gas.`;
    return new ShortfallError(name, detail, { resource: "gas", needed, allowed });
  }
}

interface Limits {
  weight: Cost;
  deposit: bigint;
}

/** What a weight and an amount in planck come to together, in fee units. */
export function unitsFor(weight: Cost, planck: bigint): bigint {
  return weightToUnits(weight) + planckToUnits(planck);
}

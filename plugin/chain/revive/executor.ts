import type { Address, Hex } from "../../protocol/types";
import type { PalletError } from "../ledger/pallet-error";
import type { Actor } from "./accounts";
import type { Terms } from "./call-stack";
import { CallStack } from "./call-stack";
import { reviveError } from "./errors";
import { Meter } from "./meter";
import { halt } from "./outcomes";
import type { Payer } from "./payers";
import { AccountPayer } from "./payers";
import { removeTerminatedContracts } from "./termination";
import type { ExecutionResult, Log, Observers, Outcome } from "./types";
import { NO_COST, toWeight } from "./weights";
import type { World } from "./world";

export type Action = { value: bigint; input: Uint8Array } & (
  | { to: Address }
  /** `code` is a blob to upload, or the hash of an uploaded one. */
  | { code: Uint8Array | Hex; salt?: Uint8Array }
);

/** Runs a first call or instantiation and collects its deposits. It changes nothing unless it succeeds. */
export class Executor {
  private isExecuting = false;

  constructor(readonly world: World) {}

  execute(terms: Terms, action: Action, observers: Observers): ExecutionResult {
    const { state, events } = this.world.env;
    const [checkpoint, firstEvent, wasExecuting] = [state.checkpoint(), events.length, this.isExecuting];
    const stack = new CallStack(this.world, terms, observers);
    const progress: Progress = { storageDeposit: 0n };
    let outcome: Outcome;
    try {
      if (wasExecuting)
        throw reviveError("ReenteredPallet", "The runtime cannot call a contract while one is running.");
      this.isExecuting = true;
      outcome = this.perform(stack, action, progress);
      if (outcome.status === "success") this.collectDeposits(stack, progress);
      else state.revert(checkpoint);
    } catch (error) {
      state.revert(checkpoint);
      outcome = halt(error);
    } finally {
      this.isExecuting = wasExecuting;
    }

    const { meter } = terms;
    return {
      outcome,
      weightConsumed: toWeight(meter),
      weightRequired: toWeight(meter.peakWeight),
      storageDeposit: progress.storageDeposit,
      maxStorageDeposit: meter.peakDeposit,
      logs: this.logsSince(firstEvent),
      createdAddress: outcome.status === "success" ? progress.createdAddress : undefined,
      failedFrames: stack.failedFrames,
    };
  }

  upload(owner: Actor, blob: Uint8Array, depositLimit: bigint): { codeHash: Hex; deposit: bigint } {
    const { state, balances } = this.world.env;
    const meter = Meter.withLimits(NO_COST, depositLimit);
    const payer = new AccountPayer(balances, owner.account);
    const code = state.atomically(() => this.world.codes.upload(blob, owner.account, payer, meter));
    return { codeHash: code.hash, deposit: meter.deposit };
  }

  private perform(stack: CallStack, action: Action, progress: Progress): Outcome {
    const { value, input } = action;
    const { origin, payer, meter } = stack.terms;
    if ("to" in action) {
      this.assertMapped(origin);
      return stack.call(undefined, { to: action.to, value, input });
    }

    const { codes, env } = this.world;
    const deployer = origin as Actor;
    const code =
      typeof action.code === "string"
        ? codes.load(action.code, meter)
        : codes.upload(action.code, deployer.account, payer as Payer, meter);
    // The pallet reports the code's deposit even if the constructor then fails.
    progress.storageDeposit = meter.deposit;
    this.assertMapped(deployer);
    const { address, outcome } = stack.create(undefined, { code, value, input, salt: action.salt });
    progress.createdAddress = address;
    env.events.push({
      pallet: "Revive",
      name: "Instantiated",
      fields: { deployer: deployer.address, contract: address },
    });
    return outcome;
  }

  private collectDeposits(stack: CallStack, progress: Progress): void {
    progress.storageDeposit = 0n;
    removeTerminatedContracts(stack);
    const { payer, meter } = stack.terms;
    if (payer === undefined) return;
    if (meter.charges.length > 0) {
      const due = new Map<Hex, bigint>();
      for (const { contract, amount } of meter.charges) {
        due.set(contract.account, (due.get(contract.account) ?? 0n) + amount);
      }
      // Refunds go first, so that they can pay for the charges.
      for (const [holder, amount] of due) if (amount < 0n) payer.refund("StorageDepositReserve", holder, -amount);
      for (const [holder, amount] of due) if (amount > 0n) payer.deposit("StorageDepositReserve", holder, amount);
    }
    progress.storageDeposit = meter.deposit;
  }

  private assertMapped(origin: Actor | undefined): void {
    if (origin !== undefined && !this.world.accounts.isMapped(origin)) throw unmapped(origin);
  }

  private logsSince(firstEvent: number): Log[] {
    const logs: Log[] = [];
    for (const { name, fields } of this.world.env.events.slice(firstEvent)) {
      if (name !== "ContractEmitted") continue;
      logs.push({ address: fields.contract as Address, topics: fields.topics as Hex[], data: fields.data as Hex });
    }
    return logs;
  }
}

/** What is known of a result so far, should the next step throw. */
interface Progress {
  storageDeposit: bigint;
  createdAddress?: Address;
}

function unmapped({ account }: Actor): PalletError {
  return reviveError(
    "AccountUnmapped",
    `The account ${account} has no address yet. Send Revive.map_account from it first.`,
  );
}

import { formatThe } from "../../../protocol/amounts";
import { AGENTS_PALLET_ACCOUNT, RUN_FEE } from "../../../protocol/assumptions";
import type { AccountId } from "../../../protocol/types";
import { KEEP_ALIVE } from "../../ledger/balances";
import type { Table } from "../../ledger/state";
import type { Runtime } from "../../runtime";
import { agentsError, emitAgentsEvent } from "../environment";
import { eventId, type Run, type RunOrder } from "../runs";

/** The budgets that callers grant to managed agents' runs. The pallet's account holds each until its run ends. */
export class Escrows {
  private readonly held: Table<number, { from: AccountId; amount: bigint }>;

  constructor(private readonly runtime: Runtime) {
    this.held = runtime.state.table();
    runtime.runs.onEnd((run) => this.refund(run));
  }

  /** Queues a run that is paid from `amount`. The caller rolls the state back if it throws. */
  queueFunded(order: Omit<RunOrder, "payer">, from: AccountId, amount: bigint): Run {
    if (amount < RUN_FEE) {
      throw agentsError(
        "InsufficientRunBudget",
        `A managed agent runs on its caller's budget. Give a value of ${RUN_FEE} planck (${formatThe(RUN_FEE)}) or more, not ${amount}.`,
      );
    }
    this.runtime.balances.transfer(from, AGENTS_PALLET_ACCOUNT, amount, KEEP_ALIVE);
    const run = this.runtime.runs.queue({ ...order, payer: AGENTS_PALLET_ACCOUNT });
    this.held.set(run.index, { from, amount });
    emitAgentsEvent(this.runtime, "BudgetEscrowed", { run_id: eventId(run), from, amount });
    return run;
  }

  private refund(run: Run): void {
    const escrow = this.held.get(run.index);
    if (escrow === undefined) return;
    const hasStarted = run.definition !== undefined;
    const amount = escrow.amount - (hasStarted ? RUN_FEE : 0n);
    this.held.delete(run.index);
    this.runtime.balances.transfer(AGENTS_PALLET_ACCOUNT, escrow.from, amount, KEEP_ALIVE);
    emitAgentsEvent(this.runtime, "BudgetRefunded", { run_id: eventId(run), to: escrow.from, amount });
  }
}

import { HEARTBEAT_PROMPT, RUN_FEE } from "../../protocol/assumptions";
import { TheseusError } from "../../protocol/errors";
import type { Heartbeat, SkipReason } from "../../protocol/lifecycle";
import { encodeAgentInput } from "../../protocol/structured-value";
import { quote } from "../../protocol/terminal-text";
import type { AccountId } from "../../protocol/types";
import { fromHex } from "../bytes";
import type { Table } from "../ledger/state";
import type { Agent, Agents } from "./agents";
import { emitAgentsEvent, type TheseusEnvironment } from "./environment";
import type { Runs } from "./runs";

/** Blocks with no heartbeat cost nothing, but each heartbeat is a block to build and to keep. */
const MAX_HEARTBEATS_AT_ONCE = 50_000;

export class TooManyHeartbeatsError extends TheseusError {
  constructor(blocks: number, heartbeats: number, names: string[]) {
    super(
      `Mining ${blocks} blocks would take ${heartbeats} heartbeats of ${names.map(quote).join(", ")}, and the limit is ` +
        `${MAX_HEARTBEATS_AT_ONCE} at once. Mine fewer blocks, or first stop the heartbeats with update({ schedule: 0 }).`,
    );
  }
}

/** Agents' schedules, and the runs that they start or skip. */
export class Heartbeats {
  private readonly nextBlocks: Table<AccountId, number>;
  private readonly counts: Table<AccountId, number>;
  private readonly history: Table<string, Heartbeat>;

  constructor(
    private readonly env: TheseusEnvironment,
    private readonly agents: Agents,
    private readonly runs: Runs,
  ) {
    this.nextBlocks = env.state.table();
    this.counts = env.state.table();
    this.history = env.state.table();
  }

  /** Counts the agent's interval from the block being built. */
  reschedule({ account, schedule }: Agent): void {
    this.nextBlocks.set(account, schedule && this.env.blocks.number() + schedule.intervalBlocks);
  }

  nextBlockOf(agent: AccountId): number | undefined {
    const due = this.nextBlocks.get(agent);
    return due === undefined ? undefined : Math.max(due, this.env.blocks.head + 1);
  }

  /** `Infinity` when no active agent has a schedule. */
  nextBlock(): number {
    let earliest = Infinity;
    for (const [agent, due] of this.nextBlocks.entries()) {
      if (this.agents.get(agent).active) earliest = Math.min(earliest, due);
    }
    return earliest;
  }

  assertFewWithin(blocks: number): void {
    if (blocks * this.nextBlocks.size <= MAX_HEARTBEATS_AT_ONCE) return;
    const agents = [...this.nextBlocks.entries()]
      .map(([account]) => this.agents.get(account))
      .filter(({ active }) => active);
    const count = agents.reduce(
      (sum, { schedule }) => sum + Math.floor(blocks / (schedule?.intervalBlocks ?? Infinity)),
      0,
    );
    if (count > MAX_HEARTBEATS_AT_ONCE)
      throw new TooManyHeartbeatsError(
        blocks,
        count,
        agents.map(({ name }) => name),
      );
  }

  /** An inactive agent's heartbeat is held over until it is active again. */
  fireDue(): void {
    const block = this.env.blocks.number();
    if (this.nextBlock() > block) return;
    const due = [...this.nextBlocks.entries()].filter(([, at]) => at <= block).map(([account]) => account);
    for (const agent of due.sort().map((account) => this.agents.get(account))) if (agent.active) this.fire(agent);
  }

  countOf(agent: AccountId): number {
    return this.counts.get(agent) ?? 0;
  }

  at(agent: AccountId, place: number): Heartbeat {
    return { ...(this.history.get(agent + place) as Heartbeat) };
  }

  /** Oldest first. */
  historyOf(agent: AccountId): Heartbeat[] {
    return Array.from({ length: this.countOf(agent) }, (_, place) => this.at(agent, place));
  }

  private fire(agent: Agent): void {
    const { account } = agent;
    const skipped = this.skipReason(agent);
    if (skipped !== undefined) emitAgentsEvent(this.env, "ScheduledRunSkipped", { agent_id: account, reason: skipped });
    const outcome = skipped === undefined ? { seq: this.start(account) } : { skipped };
    const place = this.countOf(account);
    this.history.set(account + place, { blockNumber: BigInt(this.env.blocks.number()), ...outcome });
    this.counts.set(account, place + 1);
    this.reschedule(agent);
  }

  private start(agent: AccountId): bigint {
    const input = fromHex(encodeAgentInput({ prompt: HEARTBEAT_PROMPT }));
    return this.runs.startNow({ agent, input, trigger: "Heartbeat", payer: agent }).seq;
  }

  private skipReason({ account, schedule }: Agent): SkipReason | undefined {
    if (!schedule?.allowParallel && this.runs.countRunning(account) > 0) return "PreviousRunInProgress";
    return this.env.balances.spendable(account) < RUN_FEE ? "InsufficientAgentBalance" : undefined;
  }
}

import type { EmbeddedChain } from "../../chain";
import type { Run, Runs } from "../../theseus/runs";

/** A script subscribes to events only after its call is final, so a run that ended at once would be missed. */
const PAUSE_MS = 1000;
/** A test mines the blocks that it needs, and may look at a pending request first. */
const PAUSE_WITH_TEST_MS = 3000;
/** A day. A request that cannot start is hurried to its expiry only within this many blocks. */
const EXPIRY_HORIZON = 14_400;

/** Where blocks come only with transactions, this mines those that take runs to their end once the chain falls quiet. */
export class RunFinisher {
  /** How many connections have used the simulation's controls and are still open. */
  tests = 0;
  private timer?: NodeJS.Timeout;
  private isStopped = false;
  private rewinds = 0;

  constructor(
    private readonly chain: EmbeddedChain,
    private readonly onFault: (error: unknown) => void,
  ) {
    chain.on("blocks", () => this.postpone());
    chain.on("rewind", () => {
      this.rewinds++;
      this.postpone();
    });
  }

  /** Starts the pause again. */
  postpone(): void {
    clearTimeout(this.timer);
    if (this.isStopped) return;
    this.timer = setTimeout(() => this.finish().catch(this.onFault), this.tests > 0 ? PAUSE_WITH_TEST_MS : PAUSE_MS);
  }

  stop(): void {
    this.isStopped = true;
    clearTimeout(this.timer);
  }

  /** Runs that start meanwhile wait for the next pause, so a contract that asks for ever cannot hold the node. */
  private async finish(): Promise<void> {
    const { runtime, miner, responders } = this.chain;
    const { runs, requests, blocks } = runtime;
    const { rewinds } = this;
    let open = Array.from({ length: runs.count }, (_, index) => index).filter((index) =>
      isAskedFor(runs, runs.get(index)),
    );

    while (miner.isAutomining && !this.isStopped && rewinds === this.rewinds) {
      open = open.filter((index) => this.nextBlockFor(runs.get(index)) < Infinity);
      const movable = open.filter((index) => responders.replyOf(index) === undefined);
      const next = movable.reduce(
        (earliest, index) => Math.min(earliest, this.nextBlockFor(runs.get(index))),
        requests.hasCallbacksOwed ? blocks.head + 1 : Infinity,
      );
      if (next === Infinity) return open.forEach((index) => responders.replyOf(index)?.then(() => this.postpone()));
      await miner.advance(next - blocks.head, () => false);
    }
  }

  private nextBlockFor(run: Run): number {
    const { runs, blocks } = this.chain.runtime;
    const next = runs.nextBlockFor(run);
    return run.status === "queued" && next > blocks.head + EXPIRY_HORIZON ? Infinity : next;
  }
}

/** An agent's own schedule never ends, so it is no reason to mine. */
function isAskedFor(runs: Runs, run: Run): boolean {
  return runs.get(run.callers?.[0].index ?? run.index).trigger !== "Heartbeat";
}

import { BLOCK_TIME_SECONDS } from "../protocol/chain";
import { EMPTY_BODY } from "./ledger/blocks";
import type { MinedTransaction } from "./ledger/transactions";
import type { Mempool } from "./mempool";
import type { Runtime } from "./runtime";
import type { Responders } from "./theseus/responders";

/** Says which runs' responders a caller will wait for, however long they take. */
type Patience = (runIndex: number) => boolean;

/** Work that reaches blocks by another way than Ethereum RPC: a node's pool of Substrate extrinsics. */
export interface ExtrinsicSource {
  readonly hasReady: boolean;
  /** Applies what is ready, in the block being built. */
  applyReady(): void;
}

/**
 * Produces blocks. Building one is synchronous, so callers need no lock: the only waiting happens between blocks,
 * for responders.
 */
export class Miner {
  /** Whether each transaction gets a block at once. If not, it waits in the mempool for the next. */
  isAutomining = true;
  private timer?: NodeJS.Timeout;

  extrinsics?: ExtrinsicSource;
  /** What a responder gets in place of one turn of the event loop, where it lives in another process. */
  responderGraceMs?: number;

  constructor(
    private readonly runtime: Runtime,
    private readonly responders: Responders,
    private readonly mempool: Mempool,
    private readonly onBlocks: (first: number, last: number) => void,
  ) {}

  /** Mines a block after each random delay in the range, in milliseconds; 0 stops that. It keeps no process alive. */
  mineEvery(shortest: number, longest: number = shortest): void {
    clearTimeout(this.timer);
    if (longest === 0) return;
    const tick = (): void => {
      this.mineEvery(shortest, longest);
      void this.mineWith(() => {});
    };
    this.timer = setTimeout(tick, shortest + Math.random() * (longest - shortest)).unref();
  }

  /** Mines `count` blocks, and waits for every responder that falls due along the way. */
  async mine(count: number, interval: number = BLOCK_TIME_SECONDS): Promise<void> {
    for (let left = count; left > 0;) left -= await this.advance(left, () => true, interval);
  }

  /** Mines one block that holds what is pending and what `execute` does. If that throws, nothing changes. */
  async mineWith<T>(execute: (include: (mined: MinedTransaction) => void) => T): Promise<T> {
    const replies = this.prepare(() => false);
    if (replies !== undefined) await replies;
    return this.build(execute);
  }

  /**
   * Takes one step of at most `limit` blocks and returns how many it mined: a stretch of empty ones, or one with work,
   * or none if it had to wait for responders, after which the caller must look at the chain again.
   */
  async advance(limit: number, patience: Patience, interval: number = BLOCK_TIME_SECONDS): Promise<number> {
    const { blocks, runs, requests, heartbeats, toolbox } = this.runtime;
    heartbeats.assertFewWithin(limit);
    const isBusy = requests.hasCallbacksOwed || toolbox?.hasWork || this.mempool.hasReady || this.extrinsics?.hasReady;
    const idle = isBusy
      ? 0
      : Math.min(Math.min(runs.nextBlockWithWork(), heartbeats.nextBlock()) - blocks.head - 1, limit);
    if (idle > 0) {
      blocks.append(() => EMPTY_BODY, idle, interval);
      this.onBlocks(blocks.head - idle + 1, blocks.head);
      return idle;
    }
    const replies = this.prepare(patience);
    if (replies !== undefined) return replies.then(() => 0);
    this.build(() => {}, interval);
    return 1;
  }

  /**
   * Starts queued runs and asks the responders that are due. One that the caller does not wait for still gets a turn
   * of the event loop, which is enough for any that only uses the chain. A slower one's run ends in a later block.
   */
  private prepare(patience: Patience): Promise<unknown> | undefined {
    this.runtime.runs.startQueued();
    const asked = this.responders.askDue();
    if (asked.length === 0) return undefined;
    const repliesOf = (runs: number[]): Promise<unknown> =>
      Promise.all(runs.map((run) => this.responders.replyOf(run)));
    return Promise.all([repliesOf(asked.filter(patience)), withinGrace(repliesOf(asked), this.responderGraceMs)]);
  }

  private build<T>(execute: (include: (mined: MinedTransaction) => void) => T, interval?: number): T {
    const { state, blocks, runs, requests, heartbeats, toolbox, assumptions } = this.runtime;
    let returned!: T;
    // Another caller may have mined while this one waited for responders.
    runs.startQueued();
    state.atomically(() =>
      blocks.append(
        () => {
          const transactions = this.mempool.drain();
          returned = execute((mined) => transactions.push(mined));
          // That may have filled a gap in its sender's nonces.
          for (const mined of this.mempool.drain()) transactions.push(mined);
          this.extrinsics?.applyReady();
          const effects = toolbox?.settleDue() ?? [];
          runs.endDue();
          heartbeats.fireDue();
          const attempts = requests.callBack();
          const areVisible = assumptions.get().callbackLogs === "visible";
          return { transactions, runtimeLogs: areVisible ? [...effects, ...attempts].flatMap(({ logs }) => logs) : [] };
        },
        1,
        interval,
      ),
    );
    this.responders.dismissEnded();
    this.onBlocks(blocks.head, blocks.head);
    return returned;
  }
}

function withinGrace(work: Promise<unknown>, milliseconds?: number): Promise<void> {
  return new Promise((resolve) => {
    const turn = milliseconds === undefined ? setImmediate(resolve) : undefined;
    const timer = milliseconds === undefined ? undefined : setTimeout(resolve, milliseconds);
    void work.then(() => {
      clearImmediate(turn);
      clearTimeout(timer);
      resolve();
    });
  });
}

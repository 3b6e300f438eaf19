import type { WaitLimits } from "../protocol/backend";
import { TheseusError } from "../protocol/errors";
import type { AgentRun, Heartbeat } from "../protocol/lifecycle";
import { type AgentRequest, isSettled } from "../protocol/requests";
import type { AccountId } from "../protocol/types";
import type { EmbeddedChain } from "./chain";
import type { Run } from "./theseus/runs";

const NEVER_ENDS: Run["step"]["kind"][] = ["never", "expire"];
const AWAIT_EACH = "Await each wait before the test ends or a fixture is loaded.";

export class RequestRewoundError extends TheseusError {
  constructor(readonly requestId: bigint) {
    super(`The chain was reverted to before request ${requestId} while a wait for it was open. ${AWAIT_EACH}`);
  }
}

export class RunRewoundError extends TheseusError {
  constructor() {
    super(`The chain was reverted to before a run while a wait for it was open. ${AWAIT_EACH}`);
  }
}

/** What a wait is for. */
interface Subject<T> {
  /** Throws if a revert has taken it away. */
  assertPresent(): void;
  nextBlock(): number;
  describe(): T;
}

/** Takes requests and runs to their end by mining the blocks that they need. Nothing here sleeps or polls. */
export class Waits {
  private readonly sleepers = new Set<() => void>();

  constructor(private readonly chain: EmbeddedChain) {
    chain.on("blocks", () => this.wake()).on("rewind", () => this.wake());
  }

  /** Makes every blocked wait look at the chain again. */
  wake(): void {
    for (const wake of this.sleepers) wake();
  }

  async forRequest(requestId: bigint, limits: WaitLimits): Promise<AgentRequest> {
    const { requests } = this.chain.runtime;
    const request = requests.find(requestId);
    if (request === undefined) throw new RequestRewoundError(requestId);
    return this.follow(request.runIndex, limits, {
      assertPresent() {
        if (requests.find(requestId) !== request) throw new RequestRewoundError(requestId);
      },
      nextBlock: () => requests.nextBlockFor(request),
      describe: () => requests.describe(request),
    });
  }

  async forRun({ index, origin }: Run, limits: WaitLimits): Promise<AgentRun> {
    const { runs } = this.chain.runtime;
    return this.follow(index, limits, {
      assertPresent() {
        if (index >= runs.count || runs.get(index).origin !== origin) throw new RunRewoundError();
      },
      nextBlock: () => runs.nextBlockFor(runs.get(index)),
      describe: () => runs.describe(runs.get(index)),
    });
  }

  async forHeartbeat(agent: AccountId, { timeout }: WaitLimits): Promise<Heartbeat | undefined> {
    const { runtime, miner, responders } = this.chain;
    const { heartbeats, blocks, agents, runs } = runtime;
    const giveUpAt = performance.now() + timeout;
    const seen = heartbeats.countOf(agent);
    while (heartbeats.countOf(agent) === seen) {
      const due = heartbeats.nextBlockOf(agent);
      if (due === undefined || !agents.get(agent).active) return undefined;
      // Mining on past a slow responder would make its run look long, and the heartbeat be skipped.
      const reply = responders.replyOfAgent(agent);
      if (reply === undefined || !(await this.sleep(giveUpAt, reply)))
        await miner.advance(due - blocks.head, () => false);
    }
    if (heartbeats.countOf(agent) < seen) throw new RunRewoundError();
    const heartbeat = heartbeats.at(agent, seen);
    // A responder that threw while nobody waited leaves its run in progress, and the skip would hide why.
    if (heartbeat.skipped === "PreviousRunInProgress") {
      for (const run of runs.of(agent).filter((each) => !isSettled(each))) runs.withAwaited(run).forEach(throwIfBroken);
    }
    return heartbeat;
  }

  private async follow<T extends { reason?: string }>(
    runIndex: number,
    { timeout, timeoutBlocks = Infinity }: WaitLimits,
    subject: Subject<T>,
  ): Promise<T> {
    const { runtime, miner, responders } = this.chain;
    const { runs, blocks } = runtime;
    const giveUpAt = performance.now() + timeout;

    for (;;) {
      subject.assertPresent();
      const involved = runs.withAwaited(runs.get(runIndex));
      let nextBlock = subject.nextBlock();
      let reply: Promise<void> | undefined;
      for (const run of involved) {
        throwIfBroken(run);
        nextBlock = Math.min(nextBlock, runs.nextBlockFor(run));
        reply ??= responders.replyOf(run.index);
      }
      const blocksLeft = involved[0].queuedAt + timeoutBlocks - blocks.head;
      const isOver =
        nextBlock === Infinity && involved.some((run) => isSettled(run) || NEVER_ENDS.includes(run.step.kind));
      if (isOver || blocksLeft <= 0) return subject.describe();

      if (reply === undefined && nextBlock !== Infinity) {
        // This wait's own responder is awaited below, where the time limit applies to it.
        await miner.advance(Math.min(nextBlock - blocks.head, blocksLeft), () => false);
      } else if (!(await this.sleep(giveUpAt, reply))) {
        const described = subject.describe();
        return reply === undefined ? described : { ...described, reason: "its responder has not returned" };
      }
    }
  }

  /** Resolves with true when the chain changes or `reply` settles, and with false when time runs out first. */
  private sleep(until: number, reply?: Promise<void>): Promise<boolean> {
    return new Promise((resolve) => {
      const finish = (inTime: boolean): void => {
        clearTimeout(timer);
        this.sleepers.delete(wake);
        resolve(inTime);
      };
      const wake = (): void => finish(true);
      const timer = until === Infinity ? undefined : setTimeout(finish, Math.max(until - performance.now(), 0), false);
      this.sleepers.add(wake);
      void reply?.then(wake);
    });
  }
}

function throwIfBroken({ step }: Run): void {
  if (step.kind === "broken") throw step.error;
}

import type { WaitLimits } from "../protocol/backend";
import { TheseusError } from "../protocol/errors";
import { type AgentRequest, isSettled } from "../protocol/requests";
import type { EmbeddedChain } from "./chain";

export class RequestRewoundError extends TheseusError {
  constructor(readonly requestId: bigint) {
    super(
      `The chain was reverted to before request ${requestId} while a wait for it was open. ` +
        "Await each wait before the test ends or a fixture is loaded.",
    );
  }
}

/** Takes requests to their end by mining the blocks that they need. Nothing here sleeps or polls. */
export class Waits {
  private readonly sleepers = new Set<() => void>();

  constructor(private readonly chain: EmbeddedChain) {
    chain.on("blocks", () => this.wake()).on("rewind", () => this.wake());
  }

  /** Makes every blocked wait look at the chain again. */
  wake(): void {
    for (const wake of this.sleepers) wake();
  }

  async forRequest(requestId: bigint, { timeout, timeoutBlocks = Infinity }: WaitLimits): Promise<AgentRequest> {
    const { runtime, miner, responders } = this.chain;
    const { requests, runs, blocks } = runtime;
    const request = requests.find(requestId);
    const giveUpAt = performance.now() + timeout;

    for (;;) {
      if (request === undefined || requests.find(requestId) !== request) throw new RequestRewoundError(requestId);
      const run = runs.get(request.runIndex);
      if (run.step.kind === "broken") throw run.step.error;
      const nextBlock = requests.nextBlockFor(request);
      const blocksLeft = run.queuedAt + timeoutBlocks - blocks.head;
      const isOver = nextBlock === Infinity && (isSettled(run) || run.step.kind === "never");
      if (isOver || blocksLeft <= 0) return requests.describe(request);

      const reply = responders.replyOf(run.index);
      if (reply === undefined && nextBlock !== Infinity) {
        // This wait's own responder is awaited below, where the time limit applies to it.
        await miner.advance(Math.min(nextBlock - blocks.head, blocksLeft), () => false);
      } else if (!(await this.sleep(giveUpAt, reply))) {
        const described = requests.describe(request);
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

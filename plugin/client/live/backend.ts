import { formatThe } from "../../protocol/amounts";
import type { AgentInfo, AgentsBackend, Registration, TransactionRequests, WaitLimits } from "../../protocol/backend";
import { BLOCK_TIME_SECONDS } from "../../protocol/chain";
import { type AgentRequest, isSettled } from "../../protocol/requests";
import { printable } from "../../protocol/terminal-text";
import type { AccountId, Hex } from "../../protocol/types";
import { NoRequestError } from "../errors";
import { ConnectionError } from "../substrate/errors";
import { poll } from "../substrate/poll";
import { RECENT_BLOCKS, searchBack } from "../substrate/scan";
import type { RpcRequest, Substrate } from "../substrate/types";
import { logsOf } from "./events";
import { announcesRequest } from "./evidence";
import { traceExtrinsic, traceTransaction } from "./locate";
import { getAgent, registrationCall, uploadCall } from "./pallet-calls";
import { CALLBACK_GRACE_BLOCKS, conclude, type Progress, readNextBlock, startProgress } from "./progress";
import { findSeq, requestsInLogs, requestsInTrace } from "./requests";

/** A devnet may make blocks only on demand, so the grace for a callback also passes by the clock. */
const CALLBACK_GRACE = CALLBACK_GRACE_BLOCKS * BLOCK_TIME_SECONDS * 1000;
const MAX_REMEMBERED_REQUESTS = 10_000;

/** The Agents pallet of a real chain, known only through what Theseus and pallet-revive have published. */
export class LiveBackend implements AgentsBackend {
  /** The chain has no known index of requests, so those that were met are kept, each with its batch. */
  private readonly batches = new Map<bigint, AgentRequest[]>();
  /** How far the blocks were read for each request that was handed out. */
  private readonly progress = new WeakMap<AgentRequest, Progress>();

  constructor(
    private readonly substrate: Substrate,
    private readonly ethereum?: RpcRequest,
  ) {}

  async getDeployer(): Promise<AccountId> {
    return (await this.substrate.getSigner()).id;
  }

  getAgent(id: AccountId): Promise<AgentInfo | undefined> {
    return getAgent(this.substrate, id);
  }

  async registerAgent(registration: Registration): Promise<void> {
    await this.substrate.send(...registrationCall(registration));
  }

  async uploadCode(blob: Hex): Promise<void> {
    const call = await uploadCall(this.substrate, await this.getDeployer(), blob);
    if (call !== undefined) await this.substrate.send(...call);
  }

  async getTransactionRequests(hash: Hex, { timeout }: WaitLimits): Promise<TransactionRequests | undefined> {
    const signal = AbortSignal.timeout(timeout);
    const found = await traceTransaction(this.substrate, this.ethereum, hash, signal);
    if (found === undefined) {
      // It throws if the node was simply away.
      await this.substrate.getHead();
      throw new NoRequestError(
        `Transaction ${hash} did not show in a finalized block within ${timeout} ms. It may be pending, on another ` +
          `chain, or, with no Ethereum URL, older than ${RECENT_BLOCKS} blocks.`,
      );
    }
    const { blockNumber, trace } = found;
    if (trace?.error) {
      const hasData = trace.output !== undefined && trace.output !== "0x";
      return { requests: [], failure: hasData ? { data: trace.output as Hex } : { detail: printable(trace.error) } };
    }
    const batch = this.remember(trace === undefined ? [] : requestsInTrace(trace, blockNumber));
    return { requests: await Promise.all(batch.map((request) => this.catchUp(request, batch, signal))) };
  }

  async getRequest(requestId: bigint): Promise<AgentRequest> {
    const batch = this.batches.get(requestId) ?? (await this.searchFor(requestId));
    const request = batch.find((each) => each.requestId === requestId) as AgentRequest;
    return this.catchUp(request, batch, AbortSignal.abort());
  }

  async waitForRequest(request: AgentRequest, { timeout, timeoutBlocks }: WaitLimits): Promise<AgentRequest> {
    const lastBlock = Number(request.requestedAt) + (timeoutBlocks ?? Infinity);
    let progress = this.progress.get(request) as Progress;
    let lastBlockAt = Date.now();
    const look = async (): Promise<true | undefined> => {
      for await (progress of this.readOn(progress, lastBlock)) lastBlockAt = Date.now();
      if (progress.request.result !== undefined && Date.now() - lastBlockAt > CALLBACK_GRACE) {
        progress = await conclude(this.substrate, progress);
      }
      return isSettled(progress.request) || progress.block >= lastBlock || undefined;
    };
    const isOver = isSettled(request) || (await poll(look, this.substrate.pollInterval, AbortSignal.timeout(timeout)));
    // It throws if the node was simply away.
    if (!isOver) await this.substrate.getHead();
    return this.publish(progress);
  }

  /** Reads the blocks since a request. It rides out a lost connection until `signal` aborts. */
  private async catchUp(request: AgentRequest, batch: AgentRequest[], signal: AbortSignal): Promise<AgentRequest> {
    let progress: Progress | undefined;
    const look = async (): Promise<Progress> => {
      progress ??= startProgress(request, await findSeq(this.substrate, request, batch));
      for await (progress of this.readOn(progress, Infinity));
      return progress as Progress;
    };
    return this.publish((await poll(look, this.substrate.pollInterval, signal)) ?? (await look()));
  }

  private async *readOn(from: Progress, lastBlock: number): AsyncIterable<Progress> {
    const end = Math.min(await this.substrate.getHead(), lastBlock);
    let progress = from;
    while (progress.block < end && !isSettled(progress.request)) {
      yield (progress = await readNextBlock(this.substrate, progress));
    }
  }

  private async publish(progress: Progress): Promise<AgentRequest> {
    const { attempt, callback } = progress.request;
    if (attempt !== undefined && callback !== undefined) this.remember(requestsInLogs(attempt.logs, callback.contract));
    const request = { ...progress.request, reason: await this.explain(progress) };
    this.progress.set(request, progress);
    return request;
  }

  /** The chain gives no reason for a delay, so this says only what can be seen. */
  private async explain({ request, block }: Progress): Promise<string | undefined> {
    const { agent, status, result, reason } = request;
    if (status === "completed") return reason;
    if (result !== undefined) return `its run ended in block ${result.blockNumber}, and no callback has shown yet`;
    try {
      const [info, account] = await Promise.all([
        this.getAgent(agent),
        this.substrate.query("System", "Account", [agent]),
      ]);
      if (status === "running") return `its run had not ended by block ${block}`;
      if (info?.active === false) return "the agent is inactive";
      return `no start of its run was seen by block ${block}, and the agent holds ${formatThe(account.data.free)}`;
    } catch (error) {
      if (!(error instanceof ConnectionError)) throw error;
      return `the node has not answered since block ${block}`;
    }
  }

  /** Any contract can emit the kit's event, so a request counts only if its transaction's trace has it too. */
  private async searchFor(requestId: bigint): Promise<AgentRequest[]> {
    const found = await searchBack(await this.substrate.getHead(), RECENT_BLOCKS, async (number) => {
      for (const event of (await this.substrate.getBlockEvents(number)).events) {
        const isAnnounced = logsOf(event, number).some((log) => announcesRequest(log, requestId));
        if (!isAnnounced || event.extrinsicIndex === undefined) continue;
        const { trace } = await traceExtrinsic(this.substrate, number, event.extrinsicIndex);
        const batch = trace === undefined ? [] : requestsInTrace(trace, number);
        if (batch.some((request) => request.requestId === requestId)) return batch;
      }
      return undefined;
    });
    if (found !== undefined) return this.remember(found);
    throw new NoRequestError(
      `No AgentConsumer made request ${requestId} in a transaction of the last ${RECENT_BLOCKS} blocks, and a real ` +
        "chain has no index of requests. Pass the hash of the transaction that made it.",
    );
  }

  private remember(batch: AgentRequest[]): AgentRequest[] {
    for (const { requestId } of batch) this.batches.set(requestId, batch);
    for (const oldest of this.batches.keys()) {
      if (this.batches.size <= MAX_REMEMBERED_REQUESTS) break;
      this.batches.delete(oldest);
    }
    return batch;
  }
}

import hre from "hardhat";
import { type Abi, type Hex, decodeErrorResult, isHex } from "viem";

import { rejection } from "../support/callbacks";

/** `AgentConsumer.AgentRequestStatus`. */
export enum Status {
  Unknown,
  Pending,
  Overdue,
  Answered,
  Failed,
  TimedOut,
}

/** Takes a snapshot, and returns the function that goes back to it once. */
export async function snapshot() {
  const client = await hre.viem.getTestClient();
  const id = await client.snapshot();
  return () => client.revert({ id });
}

/** Leaves the chain as each test, and then the suite, found it. Call it before the suite's own hooks. */
export function isolateTests() {
  const restores: (() => Promise<void>)[] = [];
  const save = async () => void restores.push(await snapshot());
  const restore = () => restores.pop()!();
  before(save);
  beforeEach(save);
  afterEach(restore);
  after(restore);
}

/** Mines up to the block before `block`, so that the next transaction or callback is in `block`. */
export async function mineUntilNextIs(block: bigint) {
  const latest = await (await hre.viem.getPublicClient()).getBlockNumber();
  const blocks = Number(block - 1n - latest);
  if (blocks > 0) await (await hre.viem.getTestClient()).mine({ blocks });
}

interface Consumer {
  read: { agentRequestDeadline(args: [bigint]): Promise<bigint> };
  write: { timeOutAgentRequest(args: [bigint]): Promise<Hex> };
}

/** Lets a request's deadline pass, and times it out. */
export async function timeOut(consumer: Consumer, requestId: bigint) {
  await mineUntilNextIs((await consumer.read.agentRequestDeadline([requestId])) + 1n);
  return consumer.write.timeOutAgentRequest([requestId]);
}

export async function requestIdOf(transaction: Promise<Hex>) {
  return (await hre.theseus.getRequest(transaction)).requestId;
}

/** The custom error that a transaction or a callback reverted with, as its name and then its arguments. */
export async function revertOf(abi: Abi, action: Promise<unknown>) {
  const rejected = await rejection(action);
  for (let error = rejected; error !== undefined; error = error.cause) {
    if (!isHex(error.data)) continue;
    const { errorName, args = [] } = decodeErrorResult({ abi, data: error.data });
    return [errorName, ...args];
  }
  throw rejected;
}

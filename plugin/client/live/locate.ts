import { Bytes } from "scale-ts";
import { keccak256 } from "viem";

import { encodeHex, startsWithBytes, toBytes } from "../../protocol/hex";
import type { Address, Hex } from "../../protocol/types";
import { hashExtrinsic } from "../substrate/extrinsic-hash";
import { poll } from "../substrate/poll";
import { RECENT_BLOCKS, searchBack } from "../substrate/scan";
import type { ChainValue, RpcRequest, Substrate } from "../substrate/types";

/** One call in a transaction's trace, as eth-rpc's call tracer gives it. */
export interface CallFrame {
  from: Address;
  to: Address;
  input: Hex;
  output?: Hex;
  error?: string | null;
  calls?: CallFrame[];
}

/** A transaction in a finalized block. One that called no contract has no trace. */
export interface TracedTransaction {
  blockNumber: number;
  trace?: CallFrame;
}

/** Waits for a transaction to be finalized, and traces it. Its hash is an extrinsic's or an Ethereum transaction's. */
export async function traceTransaction(
  substrate: Substrate,
  ethereum: RpcRequest | undefined,
  hash: Hex,
  signal: AbortSignal,
): Promise<TracedTransaction | undefined> {
  const search = ethereum === undefined ? searchBlocks(substrate, hash) : () => askEthereum(substrate, ethereum, hash);
  const look = async (): Promise<TracedTransaction | undefined> => {
    const own = await substrate.findExtrinsic(hash, 0);
    return own === undefined ? search() : traceExtrinsic(substrate, own.blockNumber, own.index);
  };
  return poll(look, substrate.pollInterval, signal);
}

export async function traceExtrinsic(
  substrate: Substrate,
  blockNumber: number,
  index: number,
): Promise<TracedTransaction> {
  const tracer = { type: "CallTracer", value: { with_logs: false, only_top_call: false } };
  const trace = await substrate.replayBlock("ReviveApi", "trace_tx", blockNumber, [index, tracer]);
  return { blockNumber, trace: trace && toCallFrame(trace.value) };
}

async function askEthereum(
  substrate: Substrate,
  ethereum: RpcRequest,
  hash: Hex,
): Promise<TracedTransaction | undefined> {
  // The head is read first, so that a receipt at or below it cannot be from a fork that loses.
  const head = await substrate.getHead();
  const receipt = (await ethereum("eth_getTransactionReceipt", [hash])) as { blockNumber: Hex } | null;
  if (receipt === null || Number(receipt.blockNumber) > head) return undefined;
  const trace = (await ethereum("debug_traceTransaction", [hash, { tracer: "callTracer" }])) as CallFrame;
  return { blockNumber: Number(receipt.blockNumber), trace };
}

/** Gives a function that searches the recent blocks, and then those finalized since it last did. */
function searchBlocks(substrate: Substrate, hash: Hex): () => Promise<TracedTransaction | undefined> {
  let searchedTo: number | undefined;
  return async () => {
    const emptyCall = await substrate.encodeCall("Revive", "eth_transact", { payload: "0x" });
    const ethTransact = toBytes(emptyCall, "call").subarray(0, 2);
    const head = await substrate.getHead();
    const found = await searchBack(head, head - (searchedTo ?? head - RECENT_BLOCKS), async (number) => {
      const { extrinsics } = await substrate.getBlock(number);
      const index = extrinsics.findIndex((bytes) => hashOf(bytes, ethTransact) === hash);
      return index === -1 ? undefined : traceExtrinsic(substrate, number, index);
    });
    searchedTo = head;
    return found;
  };
}

/** An Ethereum transaction travels as the one argument of an unsigned call, and keeps its own hash. */
function hashOf(extrinsic: Hex, ethTransact: Uint8Array): Hex {
  const body = Bytes().dec(extrinsic);
  const isUnsigned = body[0] >> 6 === 0;
  const isEthereum = isUnsigned && startsWithBytes(body.subarray(1), ethTransact);
  return isEthereum ? keccak256(Bytes().dec(body.slice(1 + ethTransact.length))) : hashExtrinsic(extrinsic);
}

function toCallFrame({ from, to, input, output, error, calls }: ChainValue): CallFrame {
  return { from, to, input: encodeHex(input), output: encodeHex(output), error, calls: calls.map(toCallFrame) };
}

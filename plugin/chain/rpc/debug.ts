import { z } from "zod";

import { ZERO_ADDRESS } from "../../protocol/addresses";
import { SERVER_ERROR } from "../../protocol/rpc-codes";
import { toHex } from "../bytes";
import { type CallTrace, CallTracer, type CallTracerConfig, traceOutcome } from "../call-tracer";
import type { Block } from "../ledger/blocks";
import type { MinedTransaction } from "../ledger/transactions";
import type { EthCall, EthResult } from "../revive/types";
import type { Runtime } from "../runtime";
import { RpcError } from "./errors";
import { toEthTransaction } from "./eth-send";
import { toQuantity } from "./format";
import { method, type Methods } from "./method";
import { applyOverrides, stateOverrides } from "./overrides";
import { atBlock, blockTag, getBlock, hash, transactionRequest } from "./params";

const ONLY_CALL_TRACER = 'the embedded chain traces calls, not EVM steps: pass { tracer: "callTracer" }';

const traceOptions = z.object(
  {
    tracer: z.literal("callTracer", { errorMap: () => ({ message: ONLY_CALL_TRACER }) }),
    tracerConfig: z.preprocess(
      (config) => config ?? {},
      z.object({ withLogs: z.boolean().default(true), onlyTopCall: z.boolean().default(false) }),
    ),
  },
  { message: ONLY_CALL_TRACER },
);

/** `run` executes `call` once. */
function trace({ revive }: Runtime, call: EthCall, config: CallTracerConfig, run: () => EthResult): CallTrace {
  const tracer = new CallTracer(config);
  const { outcome, gasUsed } = revive.observedBy({ tracer }, run);
  const root = tracer.root ?? {
    type: call.to === undefined ? "CREATE" : "CALL",
    from: call.from,
    to: call.to ?? ZERO_ADDRESS,
    gas: toQuantity(call.gas ?? gasUsed),
    input: toHex(call.data),
    value: toQuantity(call.value),
  };
  // The transaction as a whole can fail after its first frame has ended, when its deposits are collected.
  return { ...root, ...traceOutcome(outcome), gasUsed: toQuantity(gasUsed) };
}

function traceMined(runtime: Runtime, mined: MinedTransaction, config: CallTracerConfig): CallTrace {
  const { blocks, revive } = runtime;
  const { transaction, blockNumber, checkpoint } = mined;
  return blocks.replayIn(blocks.get(blockNumber) as Block, checkpoint, () =>
    trace(runtime, transaction, config, () => revive.applyEthTransaction(transaction)),
  );
}

/** eth-rpc's tracing methods. Nothing is recorded in advance: a transaction is run again on the state that it met. */
export const debugMethods: Methods = {
  debug_traceTransaction: method([hash, traceOptions], ({ runtime, transactions }, transactionHash, options) => {
    const mined = transactions.find(transactionHash);
    if (mined === undefined) throw new RpcError(SERVER_ERROR, `No block holds the transaction ${transactionHash}.`);
    return traceMined(runtime, mined, options.tracerConfig);
  }),

  debug_traceBlockByNumber: method([blockTag, traceOptions], ({ runtime }, tag, { tracerConfig }) =>
    getBlock(runtime.blocks, tag).transactions.map((mined) => ({
      txHash: mined.transaction.hash,
      result: traceMined(runtime, mined, tracerConfig),
    })),
  ),

  debug_traceCall: method(
    [transactionRequest, blockTag, traceOptions.extend({ stateOverrides })],
    (chain, request, tag, options) =>
      atBlock(chain, tag, () => {
        const { runtime } = chain;
        const call = toEthTransaction(request);
        applyOverrides(runtime.revive, options.stateOverrides);
        return trace(runtime, call, options.tracerConfig, () => runtime.revive.dryRunEthTransaction(call));
      }),
  ),
};

import { ZERO_ADDRESS } from "../../../../protocol/addresses";
import { blake2b256 } from "../../../../protocol/blake2";
import type { Address, Hex } from "../../../../protocol/types";
import { fromHex, NO_BYTES } from "../../../bytes";
import { type CallTrace as JsonTrace, CallTracer } from "../../../call-tracer";
import type { Revive } from "../../../revive";
import { expectPalletError } from "../../../revive/errors";
import { type ApiMethod, apiMethod, type View } from "../definitions";
import * as t from "../scale";
import { h160, h256, header, u256 } from "../types";
import { opaqueExtrinsic } from "./system";

// Of the pallet's three tracers there is only the call tracer, which is the first variant of each enum.

const DEBUG = "pallet_revive::evm::api::debug_rpc_types";
const RPC = "pallet_revive::evm::api::rpc_types_gen";

const evmBytes = t.newtype("pallet_revive::evm::api::byte::Bytes", t.bytes);

const tracerType = t.variant(`${DEBUG}::TracerType`, {
  CallTracer: t.option(t.struct(`${DEBUG}::CallTracerConfig`, { with_logs: t.bool, only_top_call: t.bool })),
});
type TracerType = t.ValueOf<typeof tracerType>;

const CALL_TYPES = ["Call", "StaticCall", "DelegateCall", "Create", "Create2", "Selfdestruct"] as const;

interface CallTrace {
  from: Address;
  gas: bigint;
  gas_used: bigint;
  to: Address;
  input: Uint8Array;
  output: Uint8Array;
  error: string | undefined;
  revert_reason: string | undefined;
  calls: CallTrace[];
  logs: { address: Address; topics: Hex[]; data: Hex; position: number }[];
  value: bigint | undefined;
  call_type: (typeof CALL_TYPES)[number];
  child_call_count: number;
}

const callTrace: t.Type<CallTrace> = t.lazy(`${DEBUG}::CallTrace`, () => callTraceFields);
const callTraceFields = t.struct(`${DEBUG}::CallTrace`, {
  from: h160,
  gas: t.u64,
  gas_used: t.u64,
  to: h160,
  input: evmBytes,
  output: evmBytes,
  error: t.option(t.str),
  revert_reason: t.option(t.str),
  calls: t.vector(callTrace),
  logs: t.vector(
    t.struct(`${DEBUG}::CallLog`, {
      address: h160,
      topics: t.vector(h256),
      data: t.withCodec(evmBytes, t.hexBytes.codec),
      position: t.u32,
    }),
  ),
  value: t.option(u256),
  call_type: t.names(`${DEBUG}::CallType`, CALL_TYPES),
  child_call_count: t.u32,
});

const trace = t.mapped(
  t.variant(`${DEBUG}::Trace`, { Call: callTrace }),
  (value: CallTrace) => ({ tag: "Call" as const, value }),
  ({ value }) => value,
);

const block = t.struct("sp_runtime::generic::block::Block", { header, extrinsics: t.vector(opaqueExtrinsic) });

const genericTransaction = t.struct(`${RPC}::GenericTransaction`, {
  access_list: t.option(t.vector(t.struct(`${RPC}::AccessListEntry`, { address: h160, storage_keys: t.vector(h256) }))),
  authorization_list: t.vector(
    t.struct(`${RPC}::AuthorizationListEntry`, {
      chain_id: u256,
      address: h160,
      nonce: u256,
      y_parity: u256,
      r: u256,
      s: u256,
    }),
  ),
  blob_versioned_hashes: t.vector(h256),
  blobs: t.vector(evmBytes),
  chain_id: t.option(u256),
  from: t.option(h160),
  gas: t.option(u256),
  gas_price: t.option(u256),
  input: t.struct(`${RPC}::InputOrData`, { input: t.option(evmBytes), data: t.option(evmBytes) }),
  max_fee_per_blob_gas: t.option(u256),
  max_fee_per_gas: t.option(u256),
  max_priority_fee_per_gas: t.option(u256),
  nonce: t.option(u256),
  to: t.option(h160),
  "r#type": t.option(t.newtype("pallet_revive::evm::api::byte::Byte", t.u8)),
  value: t.option(u256),
});

const transactError = t.variant("pallet_revive::primitives::EthTransactError", { Data: t.bytes, Message: t.str });

/** Undefined when `work` reaches no contract. */
function traceOf(revive: Revive, { value: config }: TracerType, work: () => unknown): CallTrace | undefined {
  const tracer = new CallTracer({ withLogs: config?.with_logs ?? true, onlyTopCall: config?.only_top_call ?? false });
  revive.observedBy({ tracer }, work);
  return tracer.root && fromJson(tracer.root);
}

function fromJson({ calls = [], logs = [], ...frame }: JsonTrace): CallTrace {
  return {
    from: frame.from,
    gas: BigInt(frame.gas),
    gas_used: BigInt(frame.gasUsed),
    to: frame.to,
    input: fromHex(frame.input),
    output: fromHex(frame.output ?? "0x"),
    error: frame.error,
    revert_reason: frame.revertReason,
    calls: calls.map(fromJson),
    logs: logs.map(({ address, topics = [], data, position }) => ({
      address,
      topics,
      data,
      position: Number(position),
    })),
    value: frame.value && BigInt(frame.value),
    call_type: CALL_TYPES.find((type) => type.toUpperCase() === frame.type) ?? "Call",
    child_call_count: calls.length,
  };
}

/** A real runtime executes whatever block it is handed. This one finds that block among its own. */
function traceExtrinsics(
  { chain, runtime }: View,
  given: t.ValueOf<typeof block>,
  config: TracerType,
  only?: number,
): [number, CallTrace][] {
  const block = chain.block(blake2b256(header.codec.enc(given.header)));
  return chain.bodies.transactionsOf(block).flatMap((each, place) => {
    if (only !== undefined && only !== place + 1) return [];
    const run = (): unknown =>
      "extrinsic" in each
        ? chain.executive.apply(each.extrinsic)
        : runtime.revive.applyEthTransaction(each.transaction);
    const traced = runtime.blocks.replayIn(block, each.checkpoint, () => traceOf(runtime.revive, config, run));
    return traced === undefined ? [] : [[place + 1, traced]];
  });
}

export const tracingMethods: Record<string, ApiMethod> = {
  trace_block: {
    ...apiMethod({ block, config: tracerType }, t.vector(t.tuple(t.u32, trace)), (view, args) =>
      traceExtrinsics(view, args.block, args.config),
    ),
    isReplay: true,
  },

  trace_tx: {
    ...apiMethod(
      { block, tx_index: t.u32, config: tracerType },
      t.option(trace),
      (view, args) => traceExtrinsics(view, args.block, args.config, args.tx_index).at(0)?.[1],
    ),
    isReplay: true,
  },

  trace_call: apiMethod(
    { tx: genericTransaction, config: tracerType },
    t.result(trace, transactError),
    ({ runtime: { revive } }, { tx, config }) => {
      const { from = ZERO_ADDRESS, to, value = 0n, gas, input } = tx;
      const call = { from, to, value, gas, data: input.input ?? input.data ?? NO_BYTES };
      const refuse = (value: string) => ({ tag: "Err", value: { tag: "Message", value } }) as const;
      try {
        const traced = traceOf(revive, config, () => revive.dryRunEthTransaction(call));
        return traced === undefined ? refuse("The call reached no contract.") : ({ tag: "Ok", value: traced } as const);
      } catch (error) {
        return refuse(expectPalletError(error).message);
      }
    },
  ),
};

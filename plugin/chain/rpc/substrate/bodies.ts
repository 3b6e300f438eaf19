import { serializeTransaction, type TransactionSerializable } from "viem";

import { CHAIN_ID } from "../../../protocol/chain";
import type { Hex } from "../../../protocol/types";
import { fromHex, toHex } from "../../bytes";
import type { Block } from "../../ledger/blocks";
import type { RuntimeEvent } from "../../ledger/events";
import type { Table } from "../../ledger/state";
import type { MinedTransaction, SubmittedTransaction } from "../../ledger/transactions";
import type { Runtime } from "../../runtime";
import type { AppliedExtrinsic } from "./executive";
import type { ExtrinsicFormat } from "./extrinsic-format";
import type { EventRecord } from "./layout";
import type { DispatchInfo } from "./pallets/system";
import { momentOf } from "./pallets/timestamp";
import type { Phase } from "./types";

const INHERENT_INFO: DispatchInfo = { weight: { refTime: 0n, proofSize: 0n }, class: "Mandatory", pays_fee: "Yes" };

/** Each block as Substrate shows it: the timestamp, then Ethereum transactions, then signed extrinsics. */
export class Bodies {
  private readonly byBlock: Table<number, readonly AppliedExtrinsic[]>;
  private readonly byHash: Table<Hex, AppliedExtrinsic>;

  constructor(
    private readonly runtime: Runtime,
    private readonly format: ExtrinsicFormat,
  ) {
    this.byBlock = runtime.state.table();
    this.byHash = runtime.state.table();
  }

  add(applied: AppliedExtrinsic): void {
    this.byBlock.set(applied.blockNumber, [...(this.byBlock.get(applied.blockNumber) ?? []), applied]);
    this.byHash.set(applied.extrinsic.hash, applied);
  }

  find(hash: Hex): AppliedExtrinsic | undefined {
    return this.byHash.get(hash);
  }

  /** Everything after the timestamp, so that each one's index is its place here plus one. */
  transactionsOf(block: Block): (MinedTransaction | AppliedExtrinsic)[] {
    return [...block.transactions, ...(this.byBlock.get(block.number) ?? [])];
  }

  extrinsicsOf(block: Block): Hex[] {
    if (block.number === 0) return [];
    const transactions = this.transactionsOf(block).map((each) =>
      "extrinsic" in each
        ? each.extrinsic.bytes
        : this.format.encodeBare("Revive", "eth_transact", { payload: serialize(each.transaction) }),
    );
    return [this.format.encodeBare("Timestamp", "set", { now: momentOf(block) }), ...transactions].map(toHex);
  }

  eventsOf(block: Block): EventRecord[] {
    if (block.number === 0) return [];
    const groups = this.transactionsOf(block).map((each) =>
      "extrinsic" in each
        ? each.events
        : [...each.events, success({ weight: each.result.weightConsumed, class: "Normal", pays_fee: "Yes" })],
    );
    const all = this.runtime.blocks.eventsOf(block.number);
    const attributed = new Set(groups.flat());
    const start = Math.max(
      all.findIndex((event) => attributed.has(event)),
      0,
    );
    const within = (phase: Phase, events: readonly RuntimeEvent[]): EventRecord[] =>
      events.map((event) => ({ ...event, phase }));
    return [
      ...within({ tag: "Initialization", value: undefined }, all.slice(0, start)),
      ...[[success(INHERENT_INFO)], ...groups].flatMap((events, value) =>
        within({ tag: "ApplyExtrinsic", value }, events),
      ),
      ...within(
        { tag: "Finalization", value: undefined },
        all.slice(start).filter((event) => !attributed.has(event)),
      ),
    ];
  }
}

function success(info: DispatchInfo): RuntimeEvent {
  return { pallet: "System", name: "ExtrinsicSuccess", fields: { dispatch_info: info } };
}

/** The bytes that were sent, for a signed transaction. An unlocked account's has no signature to show. */
function serialize({ type, data, gasPrice, signature, ...rest }: SubmittedTransaction): Uint8Array {
  const price = type === 2 ? { maxFeePerGas: gasPrice } : { gasPrice };
  const transaction = {
    ...rest,
    ...price,
    type: ["legacy", "eip2930", "eip1559"][type],
    data: toHex(data),
    chainId: CHAIN_ID,
  };
  const withV = signature && { ...signature, v: BigInt(27 + signature.yParity) };
  return fromHex(serializeTransaction(transaction as TransactionSerializable, withV));
}

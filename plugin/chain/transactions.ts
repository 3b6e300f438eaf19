import type { Hex } from "../protocol/types";
import { fingerprint } from "./bytes";
import { PalletError } from "./ledger/pallet-error";
import type { Table } from "./ledger/state";
import type { MinedTransaction, SubmittedTransaction } from "./ledger/transactions";
import type { Runtime } from "./runtime";

/** An unlocked account's transaction gets its hash, and by default its nonce, from the chain. */
export type NewTransaction = Omit<SubmittedTransaction, "hash" | "nonce"> & { hash?: Hex; nonce?: number };

/** Runs Ethereum transactions in the block being built, and finds them again. */
export class Transactions {
  private readonly mined: Table<Hex, MinedTransaction>;

  constructor(private readonly runtime: Runtime) {
    this.mined = runtime.state.table();
  }

  find(hash: Hex): MinedTransaction | undefined {
    return this.mined.get(hash);
  }

  /** Throws a `PalletError`, having changed nothing, when no block would take the transaction. */
  execute(sent: NewTransaction): MinedTransaction {
    const { state, events, revive, requests, blocks } = this.runtime;
    const nonce = revive.nonceOf(sent.from);
    if (sent.nonce !== undefined && sent.nonce !== nonce) throw wrongNonce(sent.nonce, nonce);
    const transaction = withNonce(sent, nonce);
    const [checkpoint, firstEvent] = [state.checkpoint(), events.length];
    const [result, requestIds] = requests.collect(() => revive.applyEthTransaction(transaction));
    const blockNumber = blocks.number();
    const mined = { transaction, result, blockNumber, checkpoint, events: events.slice(firstEvent), requestIds };
    this.mined.set(transaction.hash, mined);
    return mined;
  }
}

export function withNonce(sent: NewTransaction, nonce: number): SubmittedTransaction {
  return { ...sent, nonce, hash: sent.hash ?? unsignedHash(sent, nonce) };
}

/** In Hardhat Network's words, which tools look for. */
export function wrongNonce(given: number, expected: number): PalletError {
  const mismatch = `Expected nonce to be ${expected} but got ${given}.`;
  return given < expected
    ? new PalletError("System", "Stale", `Nonce too low. ${mismatch}`)
    : new PalletError("System", "Future", `Nonce too high. ${mismatch} Transactions can't be queued when automining.`);
}

/** Signing would cost more than executing, so an unlocked account's transaction is named by its content alone. */
function unsignedHash({ from, to, value, gas, gasPrice, data }: NewTransaction, nonce: number): Hex {
  return fingerprint(`${from}:${nonce}:${to}:${value}:${gas}:${gasPrice}:${fingerprint(data)}`);
}

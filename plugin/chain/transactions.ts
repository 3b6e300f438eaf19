import type { Hex } from "../protocol/types";
import { keccak256, toHex } from "./bytes";
import { PalletError } from "./ledger/pallet-error";
import type { Table } from "./ledger/state";
import type { MinedTransaction, SubmittedTransaction } from "./ledger/transactions";
import type { Miner } from "./miner";
import type { Runtime } from "./runtime";

/** An unlocked account's transaction gets its nonce and hash when it is included. */
export type NewTransaction = Omit<SubmittedTransaction, "hash" | "nonce"> & { hash?: Hex; nonce?: number };

/** Takes Ethereum transactions into blocks, and finds them again. */
export class Transactions {
  private readonly mined: Table<Hex, MinedTransaction>;

  constructor(
    private readonly runtime: Runtime,
    private readonly miner: Miner,
  ) {
    this.mined = runtime.state.table();
  }

  find(hash: Hex): MinedTransaction | undefined {
    return this.mined.get(hash);
  }

  /** Mines the transaction in a block of its own. Throws a `PalletError` when it cannot be included. */
  send(transaction: NewTransaction): Promise<MinedTransaction> {
    return this.miner.mineWith((include) => {
      const mined = this.execute(transaction);
      include(mined);
      return mined;
    });
  }

  private execute(sent: NewTransaction): MinedTransaction {
    const { revive, requests, blocks, state, events } = this.runtime;
    const nonce = revive.nonceOf(sent.from);
    if (sent.nonce !== undefined && sent.nonce !== nonce) {
      const [name, fault] = sent.nonce < nonce ? ["Stale", "low"] : ["Future", "high"];
      throw new PalletError("System", name, `Nonce too ${fault}: ${sent.from} is at ${nonce}, not ${sent.nonce}.`);
    }
    const transaction = { ...sent, nonce, hash: sent.hash ?? unsignedHash(sent, nonce) };
    const [checkpoint, firstEvent] = [state.checkpoint(), events.length];
    const [result, requestIds] = requests.collect(() => revive.applyEthTransaction(transaction));
    const blockNumber = blocks.number();
    const mined = { transaction, result, blockNumber, checkpoint, events: events.slice(firstEvent), requestIds };
    this.mined.set(transaction.hash, mined);
    return mined;
  }
}

/** Signing would cost more than executing, so an unlocked account's transaction is named by its content alone. */
function unsignedHash({ from, to, value, data }: NewTransaction, nonce: number): Hex {
  return toHex(keccak256(Buffer.concat([Buffer.from(`${from}:${nonce}:${to}:${value}:`), data])));
}

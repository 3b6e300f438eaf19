import type { AccountId } from "../../../../protocol/types";
import { PalletError } from "../../../ledger/pallet-error";
import { EXISTENTIAL_DEPOSIT } from "../../../revive/config";
import { type Call, call, constant, type Pallet } from "../definitions";
import * as t from "../scale";
import { accountId, balance, compactBalance, multiAddress } from "../types";

/** About what a transfer weighs on Polkadot Asset Hub. */
const TRANSFER_WEIGHT = { refTime: 175_000_000, proofSize: 3_593 };

function lookUp(address: t.ValueOf<typeof multiAddress>): AccountId {
  if (address.tag === "Id") return address.value;
  throw new PalletError("Dispatch", "CannotLookup", "Name the account by its Id.");
}

function transfer(keepAlive: boolean): Call {
  return call({ dest: multiAddress, value: compactBalance }, TRANSFER_WEIGHT, ({ runtime, signer }, { dest, value }) =>
    runtime.balances.transfer(signer, lookUp(dest), value, { keepAlive }),
  );
}

export const balances: Pallet = {
  crate: "pallet_balances",
  index: 10,
  calls: {
    transfer_allow_death: transfer(false),
    transfer_keep_alive: transfer(true),
    transfer_all: call({ dest: multiAddress, keep_alive: t.bool }, TRANSFER_WEIGHT, ({ runtime, signer }, args) => {
      const preservation = { keepAlive: args.keep_alive };
      const amount = runtime.balances.spendable(signer, preservation);
      runtime.balances.transfer(signer, lookUp(args.dest), amount, preservation);
    }),
  },
  indices: { calls: { transfer_keep_alive: 3, transfer_all: 4 } },
  events: {
    Endowed: { account: accountId, free_balance: balance },
    DustLost: { account: accountId, amount: balance },
    Transfer: { from: accountId, to: accountId, amount: balance },
  },
  storage: { TotalIssuance: { value: balance, fallback: 0n, read: ({ runtime }) => runtime.balances.totalIssuance() } },
  constants: { ExistentialDeposit: constant(balance, EXISTENTIAL_DEPOSIT) },
};

export const transactionPayment: Pallet = {
  crate: "pallet_transaction_payment",
  index: 11,
  events: { TransactionFeePaid: { who: accountId, actual_fee: balance, tip: balance } },
};

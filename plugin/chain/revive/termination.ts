import type { Address } from "../../protocol/types";
import { ALLOW_DEATH } from "../ledger/balances";
import type { Actor } from "./accounts";
import { PALLET_ACTOR } from "./accounts";
import type { CallStack } from "./call-stack";
import type { Code } from "./code";
import { EXISTENTIAL_DEPOSIT } from "./config";
import { expectPalletError } from "./errors";
import type { Frame } from "./frame";
import { AccountPayer } from "./payers";

export interface Termination {
  contract: Actor;
  code: Code;
  beneficiary: Actor;
  /** `selfdestruct` removes only a contract that another made in the same transaction. System's `terminate` any. */
  onlyIfNew: boolean;
}

/** The balance moves at once, and `payingFrame` pays for that. The contract is removed when the transaction ends. */
export function terminate(doomed: Frame, to: Address, payingFrame: Frame, { onlyIfNew }: { onlyIfNew: boolean }): void {
  const { stack, self: contract } = doomed;
  const { accounts } = stack.world;
  const { code } = doomed.contract;
  const beneficiary = accounts.at(to);
  stack.transfer(contract, beneficiary, accounts.balance(contract), payingFrame.meter);
  stack.terminations.set(contract.address, { contract, code, beneficiary, onlyIfNew });
}

export function removeTerminatedContracts(stack: CallStack): void {
  if (stack.terminations.size === 0) return;
  const due = [...stack.terminations.values()]
    .filter(({ contract, onlyIfNew }) => !onlyIfNew || stack.created.has(contract.address))
    .sort((a, b) => (a.contract.account < b.contract.account ? -1 : 1));
  for (const termination of due) {
    try {
      stack.world.env.state.atomically(() => remove(stack, termination));
    } catch (error) {
      // As in the pallet, a contract that cannot be removed stays, and the transaction still succeeds.
      expectPalletError(error);
    }
  }
}

function remove(stack: CallStack, { contract, code, beneficiary }: Termination): void {
  const { world, terms } = stack;
  const { balances } = world.env;
  const payer = terms.payer ?? new AccountPayer(balances, PALLET_ACTOR.account);

  const refund = balances.held("StorageDepositReserve", contract.account);
  payer.refund("StorageDepositReserve", contract.account, refund);
  balances.setPinned(contract.account, false);
  balances.burn(contract.account, EXISTENTIAL_DEPOSIT, ALLOW_DEATH);
  const rest = world.accounts.balance(contract, ALLOW_DEATH);
  stack.transfer(contract, beneficiary, rest, terms.meter, { payer, preservation: ALLOW_DEATH });

  world.codes.removeInstance(code);
  world.contracts.delete(contract.address);
  world.immutables.delete(contract.address);
  world.accounts.clearDust(contract.address);
  terms.meter.forgetContract(contract, refund);
}

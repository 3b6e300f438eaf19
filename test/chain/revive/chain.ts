import { expect } from "chai";

import { fromHex } from "../../../plugin/chain/bytes";
import { Balances } from "../../../plugin/chain/ledger/balances";
import type { RuntimeEvent } from "../../../plugin/chain/ledger/events";
import { PalletError } from "../../../plugin/chain/ledger/pallet-error";
import { State } from "../../../plugin/chain/ledger/state";
import type { BareCall, EthCall, ExecutionResult, Precompile } from "../../../plugin/chain/revive";
import { Revive } from "../../../plugin/chain/revive";
import { addressToAccountId } from "../../../plugin/protocol/account-id";
import { ZERO_ADDRESS } from "../../../plugin/protocol/addresses";
import type { Address, Hex } from "../../../plugin/protocol/types";

export const SENDER: Address = "0xf39fd6e51aad88f6f4ce6ab8827279cfffb92266";
export const STRANGER: Address = "0x70997970c51812dc3a010c7d01b50e0d17dc79c8";
export const SENDER_ACCOUNT = addressToAccountId(SENDER);
export const THE = 10n ** 18n;

/** The contract layer alone, with one funded account. */
export function createChain() {
  const state = new State();
  const events = state.list<RuntimeEvent>();
  const balances = new Balances(state, events);
  const precompiles = new Map<Address, Precompile>();
  const block = { number: () => 1, timestamp: () => 6, author: (): Address => ZERO_ADDRESS, hashOf: () => undefined };
  const revive = new Revive({ state, balances, events, block, precompiles });
  revive.setBalance(SENDER, 1000n * THE);

  const send = (transaction: Partial<EthCall>) => {
    const filled = ethCall(transaction);
    return revive.applyEthTransaction({ encodedLength: filled.data.length + (filled.to ? 110 : 90), ...filled });
  };
  const deploy = (blob: Uint8Array): Address => {
    const { outcome, createdAddress } = send({ data: blob });
    expect(outcome).to.include({ status: "success" });
    return createdAddress as Address;
  };
  const call = (to: Address, data: Uint8Array | Hex = "0x", terms: Partial<BareCall> = {}) =>
    revive.call({
      origin: SENDER_ACCOUNT,
      to,
      value: 0n,
      data: typeof data === "string" ? fromHex(data) : data,
      weightLimit: { refTime: 10n ** 11n, proofSize: 10n ** 6n },
      depositLimit: 10n ** 13n,
      ...terms,
    });
  return { state, events, balances, precompiles, revive, send, deploy, call };
}

export type Chain = ReturnType<typeof createChain>;

export function ethCall(transaction: Partial<EthCall>): EthCall {
  return { from: SENDER, value: 0n, data: new Uint8Array(), ...transaction };
}

export function haltOf({ outcome }: ExecutionResult) {
  if (outcome.status !== "halt") expect.fail(`Expected a halt, and got a ${outcome.status}.`);
  return outcome;
}

export function outputOf({ outcome }: ExecutionResult): Hex {
  if (outcome.status === "halt") expect.fail(`${outcome.error}: ${outcome.detail}`);
  return `0x${Buffer.from(outcome.data).toString("hex")}`;
}

export function palletErrorOf(work: () => unknown): PalletError {
  try {
    work();
  } catch (error) {
    if (error instanceof PalletError) return error;
    throw error;
  }
  expect.fail("Expected a PalletError.");
}

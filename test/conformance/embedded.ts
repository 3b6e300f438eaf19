import { size } from "viem";

import { fromHex, toHex } from "../../plugin/chain/bytes";
import { Balances } from "../../plugin/chain/ledger/balances";
import type { RuntimeEvent } from "../../plugin/chain/ledger/events";
import { PalletError } from "../../plugin/chain/ledger/pallet-error";
import { State } from "../../plugin/chain/ledger/state";
import { type ExecutionResult, type Outcome, Revive, type ReviveEnvironment } from "../../plugin/chain/revive";
import type { Refusal } from "../../plugin/chain/revive/errors";
import type { Weight } from "../../plugin/protocol/types";
import type { Backend, Bare, ContractEvent, Genesis, Observation, Result, Step, Transaction, World } from "./steps";
import { word } from "./syscalls";

/** The embedded chain says why it refuses a transaction. The pallet has just two reasons. */
const REFUSALS: Record<Refusal, string> = {
  GasTooLow: "Payment",
  GasPriceTooLow: "Payment",
  InsufficientFunds: "Payment",
  InvalidCall: "Call",
  Oversized: "Call",
};

/** The embedded chain's contract layer, with no blocks or RPC around it. */
export class Embedded implements Backend {
  private env!: ReviveEnvironment;
  private revive!: Revive;

  async reset({ balances: endowments, blockNumber, timestamp, author }: Genesis): Promise<World> {
    const state = new State();
    const events = state.list<RuntimeEvent>();
    const balances = new Balances(state, events);
    for (const [account, free] of endowments) balances.setFree(account, free);
    const block = { number: () => blockNumber, timestamp: () => timestamp, author: () => author, hashOf: word };
    // The oracle is a 64-bit program.
    this.env = { state, events, balances, block, precompiles: new Map(), pointerBytes: 8 };
    this.revive = new Revive(this.env);
    return this.describeWorld();
  }

  async run(step: Step): Promise<Observation> {
    const firstEvent = this.env.events.length;
    const result = this.attempt(step);
    const events = this.env.events
      .slice(firstEvent)
      .filter(({ name }) => name === "ContractEmitted" || name === "Instantiated")
      .map(({ fields }) => fields as ContractEvent);
    return { result, events, world: this.describeWorld() };
  }

  private attempt(step: Step): Result {
    try {
      return this.execute(step);
    } catch (thrown) {
      if (!(thrown instanceof PalletError)) throw thrown;
      const error = REFUSALS[thrown.error as Refusal] ?? thrown.error;
      return { status: step.kind === "send" ? "refused" : "halt", error };
    }
  }

  private execute(step: Step): Result {
    const { revive } = this;
    switch (step.kind) {
      case "call":
        return execution(revive.call({ ...bare(step), origin: step.origin, to: step.to }));
      case "instantiate":
        return this.instantiate(step);
      case "upload":
        revive.uploadCode(step.origin, fromHex(step.code), step.depositLimit);
        return { status: "success" };
      case "map":
      case "unmap":
        revive[`${step.kind}Account`](step.origin);
        return { status: "success" };
      case "send": {
        const result = revive.applyEthTransaction({ ...request(step.transaction), encodedLength: size(step.signed) });
        return { ...ending(result.outcome), gas: `${result.gasUsed}`, consumed: pair(result.weightConsumed) };
      }
      case "dryRun": {
        const { outcome, weightRequired, gasRequired } = revive.dryRunEthTransaction(request(step.transaction));
        if (outcome.status !== "success") return ending(outcome);
        return { ...ending(outcome), required: pair(weightRequired), gas: `${gasRequired}` };
      }
      case "estimate": {
        const { outcome, gas } = revive.estimateGas(request(step.transaction));
        return outcome.status === "success" ? { status: "success", gas: `${gas}` } : ending(outcome);
      }
    }
  }

  /** As in an extrinsic, the signer's nonce goes up first. The oracle undoes that with the rest on a failure. */
  private instantiate(step: Extract<Step, { kind: "instantiate" }>): Result {
    const { state, balances } = this.env;
    const origin = step.origin as Exclude<Bare["origin"], "root">;
    const checkpoint = state.checkpoint();
    balances.incrementNonce(origin);
    const code = step.codeHash ?? fromHex(step.code!);
    const result = this.revive.instantiate({ ...bare(step), origin, code, salt: step.salt && fromHex(step.salt) });
    if (result.outcome.status !== "success") state.revert(checkpoint);
    return execution(result);
  }

  /** Reads the private tables, since a stray write would not show through the layer's own methods. */
  private describeWorld(): World {
    const { accounts, codes, contracts, immutables } = this.revive["world"];
    const world: World = {};
    for (const [id, { free, reserved, nonce }] of this.env.balances["accounts"].entries()) {
      world[`account ${id}`] = `free ${free} held ${reserved} nonce ${nonce}`;
    }
    for (const [address, { account }] of accounts["mapped"].entries()) world[`mapping ${address}`] = account;
    for (const [address, dust] of accounts["dust"].entries()) world[`dust ${address}`] = `${dust}`;
    for (const [hash] of codes["stored"].entries()) world[`upload ${hash}`] = "stored";
    for (const [address, data] of immutables.entries()) world[`immutables ${address}`] = toHex(data);
    for (const [address, { code, storage }] of contracts.entries()) {
      world[`code ${address}`] = code.hash;
      for (const [slot, value] of storage.entries()) world[`storage ${address} ${describeSlot(slot)}`] = toHex(value);
    }
    return world;
  }
}

function describeSlot(slot: string): string {
  const isVariable = slot.charCodeAt(0) > 0xff;
  return `${isVariable ? "variable" : "fixed"} ${toHex(Buffer.from(slot.slice(Number(isVariable)), "latin1"))}`;
}

function bare({ value, data, refTime, proofSize, depositLimit }: Bare) {
  return { value, data: fromHex(data), weightLimit: { refTime, proofSize }, depositLimit };
}

function request({ value = 0n, data = "0x", ...rest }: Transaction) {
  return { ...rest, value, data: fromHex(data) };
}

function ending(outcome: Outcome): Result {
  const { status } = outcome;
  return status === "halt" ? { status, error: outcome.error } : { status, data: toHex(outcome.data) };
}

function execution(result: ExecutionResult): Result {
  return {
    ...ending(result.outcome),
    consumed: pair(result.weightConsumed),
    required: pair(result.weightRequired),
    deposit: `${result.storageDeposit}`,
    peakDeposit: `${result.maxStorageDeposit}`,
  };
}

function pair({ refTime, proofSize }: Weight): [number, number] {
  return [Number(refTime), Number(proofSize)];
}

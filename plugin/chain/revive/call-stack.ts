import type { Address, Hex } from "../../protocol/types";
import { NO_BYTES } from "../bytes";
import type { Preservation } from "../ledger/balances";
import { KEEP_ALIVE } from "../ledger/balances";
import type { PalletError } from "../ledger/pallet-error";
import type { Table } from "../ledger/state";
import { State } from "../ledger/state";
import type { Actor } from "./accounts";
import { assertValueFits, fallbackActor } from "./accounts";
import { Code } from "./code";
import { EXISTENTIAL_DEPOSIT } from "./config";
import type { Contract } from "./contract";
import * as contracts from "./contract";
import { assertWithin, expectPalletError, reviveError, rootNotAllowed } from "./errors";
import type { Message } from "./frame";
import { Frame } from "./frame";
import { Guest } from "./guest";
import type { Allowance, Meter } from "./meter";
import { EMPTY_SUCCESS, halt } from "./outcomes";
import type { Payer } from "./payers";
import type { PrecompileCall } from "./precompiles/context";
import { runPrecompile } from "./precompiles/context";
import type { Termination } from "./termination";
import type { FailedFrame, Observers, Outcome, Precompile } from "./types";
import { NO_COST, toWeight } from "./weights";
import type { World } from "./world";

const CONSOLE_ADDRESS = "0x000000000000000000636f6e736f6c652e6c6f67";

/** Who runs a transaction, and on what terms. Root has no `origin` and no `payer`. */
export interface Terms {
  origin: Actor | undefined;
  payer: Payer | undefined;
  meter: Meter;
  /** A Substrate instantiation raises its origin's nonce; an Ethereum transaction has done so already. */
  bumpsNonce: boolean;
}

export interface CallRequest {
  to: Address;
  value: bigint;
  input: Uint8Array;
  allowance?: Allowance;
  isReadOnly?: boolean;
  deniesReentry?: boolean;
}

export interface CreateRequest {
  code: Code;
  value: bigint;
  input: Uint8Array;
  salt?: Uint8Array;
  allowance?: Allowance;
}

/**
 * The frames of one transaction. A failure inside a callee is returned as its outcome. A failure in setting a call up
 * is thrown, and so ends the caller. `from` is the calling frame, or absent for the transaction's first call.
 */
export class CallStack {
  /** What lasts for one transaction and rolls back with its frames. */
  private readonly scratch = new State();
  readonly transient: Table<string, Uint8Array> = this.scratch.table();
  readonly terminations: Table<Address, Termination> = this.scratch.table();
  /** Contracts that other contracts made. */
  readonly created: Table<Address, true> = this.scratch.table();
  failedFrames: FailedFrame[] = [];

  constructor(
    readonly world: World,
    readonly terms: Terms,
    private readonly observers: Observers,
  ) {}

  call(from: Frame | undefined, request: CallRequest): Outcome {
    const { to, value, input } = request;
    const isReadOnly = request.isReadOnly === true || from?.message.isReadOnly === true;
    const self = this.world.accounts.at(to);
    const caller = from?.self ?? this.terms.origin;
    const kind = request.isReadOnly === true ? "staticcall" : "call";
    const message: Message = { kind, caller, self, codeAddress: to, value, input, isReadOnly };
    if (from === undefined) return this.deliver(from, message, this.world.contracts.get(to), request.allowance);

    from.allowsReentry = request.deniesReentry !== true;
    try {
      if (from.find(to, (frame) => !frame.allowsReentry)) throw reentranceDenied(to);
      const running = from.find(to, (frame) => !frame.isConstructor)?.contractSoFar;
      this.prepareToCall(from);
      return this.deliver(from, message, running ?? this.world.contracts.get(to), request.allowance);
    } finally {
      from.allowsReentry = true;
    }
  }

  delegate(from: Frame, codeAddress: Address, input: Uint8Array, allowance?: Allowance): Outcome {
    const contract = contracts.withChange(from.contract, from.change);
    this.prepareToCall(from);
    return this.deliver(from, { ...from.message, kind: "delegatecall", codeAddress, input }, contract, allowance);
  }

  create(from: Frame | undefined, request: CreateRequest): { address: Address; outcome: Outcome } {
    const { code, value, input, salt } = request;
    const { state, balances } = this.world.env;
    const caller = (from?.self ?? this.terms.origin) as Actor;
    if (from !== undefined) this.prepareToCall(from);

    // The transaction has raised its origin's nonce already.
    const nonce = Math.max(balances.nonce(caller.account) - (from === undefined ? 1 : 0), 0);
    const address = salt
      ? contracts.create2Address(caller, code, input, salt)
      : contracts.create1Address(caller, nonce);
    if (this.world.contracts.has(address)) {
      throw reviveError("DuplicateContract", `There is already a contract at ${address}. Use another salt.`);
    }
    const kind = salt ? "create2" : "create";
    const self = fallbackActor(address);
    const message: Message = { kind, caller, self, codeAddress: address, value, input, isReadOnly: false };
    const meter = this.meterOf(from).nested(request.allowance);
    const frame = new Frame(this, from, message, meter, contracts.newContract(state, code));
    return { address, outcome: this.run(frame, code) };
  }

  /** If `to` does not exist, the transaction's payer creates it with the existential deposit, on top of `value`. */
  transfer(from: Actor, to: Actor, value: bigint, meter: Meter, terms: TransferTerms = {}): void {
    if (value === 0n) return;
    assertValueFits(value);
    const { payer = this.terms.payer, preservation = KEEP_ALIVE } = terms;
    const { state, balances } = this.world.env;
    state.atomically(() => {
      if (!balances.exists(to.account)) {
        if (payer === undefined) throw rootNotAllowed(`pay to create the account ${to.address}`);
        meter.chargeDeposit(EXISTENTIAL_DEPOSIT);
        payer.pay(to.account, EXISTENTIAL_DEPOSIT);
      }
      this.world.accounts.transfer(from, to, value, preservation);
    });
  }

  emit(address: Address, topics: Hex[], data: Hex): void {
    this.world.env.events.push({
      pallet: "Revive",
      name: "ContractEmitted",
      fields: { contract: address, data, topics },
    });
    this.observers.tracer?.log({ address, topics, data });
  }

  private meterOf(frame: Frame | undefined): Meter {
    return frame?.meter ?? this.terms.meter;
  }

  private prepareToCall(from: Frame): void {
    from.returnData = NO_BYTES;
    from.failedCall = [];
    assertWithin("callDepth", from.depth + 1);
    // A contract under construction stays unsaved, so that callers find no code there.
    const contract = from.isConstructor ? undefined : from.contractSoFar;
    if (contract !== undefined) this.world.saveContract(from.self.address, contract);
  }

  private deliver(from: Frame | undefined, message: Message, contract?: Contract, allowance?: Allowance): Outcome {
    const meter = this.meterOf(from);
    const codeOwner = message.kind === "delegatecall" ? this.world.contracts.get(message.codeAddress) : contract;
    const target =
      this.world.precompileAt(message.codeAddress) ?? (codeOwner && this.world.codes.load(codeOwner.code.hash, meter));
    if (target === undefined) return this.deliverToAccount(from, message);
    return this.run(new Frame(this, from, message, meter.nested(allowance), contract), target);
  }

  /** No frame runs, so a deposit for creating the account falls on the caller's meter. */
  private deliverToAccount(from: Frame | undefined, message: Message): Outcome {
    if (message.codeAddress === CONSOLE_ADDRESS) this.observers.onConsoleLog?.(message.input);
    this.traceEntry(message);
    try {
      this.transferValue(message, this.meterOf(from));
    } catch (error) {
      this.recordExit(from, message, halt(error));
      throw error;
    }
    this.recordExit(from, message, EMPTY_SUCCESS);
    return EMPTY_SUCCESS;
  }

  private transferValue({ kind, caller, self, value }: Message, meter: Meter): void {
    if (value === 0n || kind === "delegatecall") return;
    if (caller === undefined) throw rootNotAllowed("send value");
    this.transfer(caller, self, value, meter);
  }

  private run(frame: Frame, target: Code | Precompile<PrecompileCall>): Outcome {
    const { state } = this.world.env;
    const [checkpoint, scratchCheckpoint] = [state.checkpoint(), this.scratch.checkpoint()];
    const code = target instanceof Code ? target : undefined;
    this.traceEntry(frame.message, frame, code);

    let outcome: Outcome;
    let callersFault: PalletError | undefined;
    try {
      this.enter(frame);
      outcome = this.execute(frame, target);
      if (outcome.status === "success") outcome = this.settle(frame, outcome);
    } catch (error) {
      callersFault = expectPalletError(error);
      outcome = halt(callersFault);
    }

    if (outcome.status === "success") {
      this.keep(frame);
    } else {
      state.revert(checkpoint);
      this.scratch.revert(scratchCheckpoint);
    }
    this.meterOf(frame.parent).absorb(frame.meter, outcome.status === "success");
    this.recordExit(frame.parent, frame.message, outcome, frame, code);
    if (callersFault !== undefined) throw callersFault;
    return outcome;
  }

  private enter(frame: Frame): void {
    const { message, self } = frame;
    assertWithin("callData", message.input.length);
    if (frame.isConstructor) {
      const { balances } = this.world.env;
      if (!balances.exists(self.account)) balances.mint(self.account, EXISTENTIAL_DEPOSIT);
      balances.setPinned(self.account, true);
      balances.incrementNonce(self.account);
      if (frame.parent !== undefined) this.created.set(self.address, true);
      if (frame.parent !== undefined || this.terms.bumpsNonce)
        balances.incrementNonce((message.caller as Actor).account);
      this.world.codes.addInstance(frame.contract.code);
    }
    this.transferValue(message, frame.meter);
  }

  private execute(frame: Frame, target: Code | Precompile<PrecompileCall>): Outcome {
    try {
      return target instanceof Code ? new Guest(frame, target).run() : runPrecompile(frame, target);
    } catch (error) {
      return halt(error);
    }
  }

  /** Turns a successful frame's writes into a deposit or a refund, which its limit may still refuse. */
  private settle(frame: Frame, success: Outcome): Outcome {
    if (frame.isConstructor) frame.meter.chargeDepositFor(frame.self, contracts.baseDeposit(frame.contract));
    const before = frame.cachedContract;
    const after = (frame.cachedContract = frame.contractSoFar);
    const deposit =
      before === undefined || after === undefined
        ? contracts.depositForGrowth(frame.change)
        : contracts.storageDeposit(after) - contracts.storageDeposit(before);
    try {
      frame.meter.settle(frame.self, deposit);
      return success;
    } catch (error) {
      return halt(error);
    }
  }

  private keep(frame: Frame): void {
    const { parent, self } = frame;
    if (parent !== undefined) parent.transientUsed += frame.transientUsed;
    const contract = frame.reloadContract();
    if (contract === undefined) return;
    this.world.saveContract(self.address, contract);
    const below = parent?.find(self.address);
    if (below !== undefined) below.cachedContract = undefined;
  }

  private traceEntry(message: Message, frame?: Frame, code?: Code): void {
    const { kind, caller, self, codeAddress, value, input, isReadOnly } = message;
    this.observers.tracer?.enter({
      kind,
      from: kind === "delegatecall" ? self.address : caller?.address,
      to: self.address,
      codeAddress,
      code,
      value,
      input,
      isReadOnly,
      gas: frame?.meter.readGasLeft() ?? 0n,
    });
  }

  private recordExit(from: Frame | undefined, message: Message, outcome: Outcome, frame?: Frame, code?: Code): void {
    this.observers.tracer?.exit(outcome, toWeight(frame?.meter ?? NO_COST), frame?.meter.readGasLeft() ?? 0n);
    if (from !== undefined && outcome.status !== "halt") from.returnData = outcome.data;
    if (outcome.status === "success") return;
    const { kind, self, codeAddress, input } = message;
    const failed = { kind, address: self.address, codeAddress, codeHash: code?.hash, input, outcome };
    const failedFrames = [failed, ...(frame?.failedCall ?? [])];
    if (from === undefined) this.failedFrames = failedFrames;
    else from.failedCall = failedFrames;
  }
}

interface TransferTerms {
  payer?: Payer;
  preservation?: Preservation;
}

function reentranceDenied(address: Address): PalletError {
  return reviveError(
    "ReentranceDenied",
    `${address} is waiting on a call that forbids re-entry, as \`send\` and \`transfer\` do. Use \`call\` to allow it.`,
  );
}

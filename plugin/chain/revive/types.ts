import type { AccountId, Address, Hex, Weight } from "../../protocol/types";
import type { Balances } from "../ledger/balances";
import type { EventLog } from "../ledger/events";
import type { State } from "../ledger/state";

// Native amounts (deposits, fees, endowments) are in planck. Anything named `value` is in wei.

/** What the pallet needs from the chain around it. */
export interface ReviveEnvironment {
  state: State;
  balances: Balances;
  events: EventLog;
  block: BlockContext;
  /** The runtime's own precompiles, by lower-case address. Looked up on each call, so it can be filled later. */
  precompiles: ReadonlyMap<Address, Precompile>;
  /**
   * The pallet counts its own bookkeeping against the transient storage limit, so the limit depends on the size of a
   * pointer: 4, the default, in a chain's WebAssembly runtime, and 8 where the pallet is built natively.
   */
  pointerBytes?: 4 | 8;
}

/** The block in which execution happens. */
export interface BlockContext {
  number(): number;
  /** In seconds. */
  timestamp(): number;
  author(): Address;
  hashOf(blockNumber: number): Hex | undefined;
}

export type Origin = AccountId | "root";

export interface Log {
  address: Address;
  topics: Hex[];
  data: Hex;
}

/** `error` is the pallet's name for it, such as `ContractTrapped`; `detail` tells a user the cause and the way out. */
export type Outcome =
  | { status: "success"; data: Uint8Array }
  | { status: "revert"; data: Uint8Array }
  | { status: "halt"; pallet?: string; error: string; detail: string; shortfall?: Shortfall };

/** What a frame ran out of. `needed` is what it had asked for when it stopped, so finishing may take more. */
export interface Shortfall {
  resource: "refTime" | "proofSize" | "deposit" | "gas";
  needed: bigint;
  allowed: bigint;
}

export interface FailedFrame {
  /** The contract whose storage and balance the frame used. */
  address: Address;
  /** The contract whose code ran: another one in a delegate call. */
  codeAddress: Address;
  /** Absent for a precompile or an account without code. */
  codeHash?: Hex;
  kind: FrameKind;
  input: Uint8Array;
  outcome: Outcome;
}

export interface ExecutionResult {
  outcome: Outcome;
  weightConsumed: Weight;
  /** The peak: the least limit under which this execution completes. */
  weightRequired: Weight;
  /** Net; negative for a refund. */
  storageDeposit: bigint;
  /** The peak. */
  maxStorageDeposit: bigint;
  logs: Log[];
  /** Set by a successful instantiation. */
  createdAddress?: Address;
  /** Outermost first: the frame that failed, then its last call if that failed too, and so on. Empty on success. */
  failedFrames: FailedFrame[];
}

/** A call made by the runtime or by a Substrate extrinsic. It changes nothing unless it succeeds. */
export interface BareCall {
  origin: Origin;
  to: Address;
  value: bigint;
  data: Uint8Array;
  weightLimit: Weight;
  depositLimit: bigint;
  /** Pays the deposits and gets the refunds in the origin's place. The pallet itself has no such choice. */
  depositPayer?: AccountId;
}

/** With no salt, the address comes from the origin's nonce less one: an extrinsic has raised it by then. */
export interface BareInstantiation extends Omit<BareCall, "origin" | "to"> {
  origin: AccountId;
  /** A blob to upload, or the hash of an uploaded one. */
  code: Uint8Array | Hex;
  salt?: Uint8Array;
}

/** An Ethereum transaction whose sender is known. */
export interface EthTransaction {
  from: Address;
  /** Absent for a deployment, whose data is the blob and then the constructor's arguments. */
  to?: Address;
  value: bigint;
  data: Uint8Array;
  /** When absent, the transaction gets what its sender can pay for, up to the weight cap. */
  gas?: bigint;
  /** The gas price or the maximum fee per gas. When absent, the chain's price. */
  gasPrice?: bigint;
  /** The length of the signed transaction, which the length fee is charged on. */
  encodedLength: number;
}

/** A transaction that is only tried out, and need not be signed yet. */
export type EthCall = Omit<EthTransaction, "encodedLength"> & { encodedLength?: number };

export interface EthResult extends ExecutionResult {
  gasUsed: bigint;
  /** The gas that covers the peak weight and the peak deposit. */
  gasRequired: bigint;
  effectiveGasPrice: bigint;
}

/** `gas` is a limit that suffices, if the outcome is a success. */
export interface GasEstimate extends EthResult {
  gas: bigint;
}

export interface Precompile<Context = PrecompileContext> {
  /** Solidity-ABI precompiles report five bytes of code, so that interface calls pass solc's check. */
  hasCode: boolean;
  /** Returns the output, or throws a `PrecompileRevert` or a `PalletError`. State written is then rolled back. */
  call(input: Uint8Array, context: Context): Uint8Array;
}

export interface PrecompileContext {
  readonly address: Address;
  readonly caller: Origin;
  /** Absent when the caller is Root. */
  readonly callerAddress: Address | undefined;
  readonly origin: Origin;
  readonly value: bigint;
  readonly isReadOnly: boolean;
  readonly isDelegateCall: boolean;
  /** Throws when the frame's weight runs out. */
  charge(weight: Weight): void;
  /** Emits a log as a contract would. It charges nothing. */
  emit(topics: Hex[], data: Hex): void;
}

export type FrameKind = "call" | "staticcall" | "delegatecall" | "create" | "create2";

export interface FrameEntry {
  kind: FrameKind;
  /** Absent for Root. In a delegate call, the contract that delegates. */
  from: Address | undefined;
  /** The contract whose storage and balance the frame uses. */
  to: Address;
  codeAddress: Address;
  /** Absent for a precompile or an account without code. */
  code?: { hash: Hex; blob: Uint8Array };
  value: bigint;
  input: Uint8Array;
  isReadOnly: boolean;
  /** What the frame may use. */
  gas: bigint;
}

/** Sees every frame, calls to accounts without code included, and logs that are later rolled back. */
export interface Tracer {
  enter(frame: FrameEntry): void;
  /** `weight` includes the frames that this one called. */
  exit(outcome: Outcome, weight: Weight, gasLeft: bigint): void;
  log(log: Log): void;
}

/** Observers change nothing: an execution costs and does the same with them as without. */
export interface Observers {
  tracer?: Tracer;
  /** Given the call data of each call to the address that Hardhat's `console.log` uses. */
  onConsoleLog?: (input: Uint8Array) => void;
}

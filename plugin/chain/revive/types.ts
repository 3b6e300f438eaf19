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
  | { status: "halt"; error: string; detail: string };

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
}

/** A call made by the runtime or by a Substrate extrinsic. It changes nothing unless it succeeds. */
export interface BareCall {
  origin: Origin;
  to: Address;
  value: bigint;
  data: Uint8Array;
  weightLimit: Weight;
  depositLimit: bigint;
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

export interface EthResult extends ExecutionResult {
  gasUsed: bigint;
  effectiveGasPrice: bigint;
}

export interface Precompile {
  /** Solidity-ABI precompiles report five bytes of code, so that interface calls pass solc's check. */
  hasCode: boolean;
  /** Returns the output, or throws a `PrecompileRevert` or a `PalletError`. State written is then rolled back. */
  call(input: Uint8Array, context: PrecompileContext): Uint8Array;
}

export interface PrecompileContext {
  readonly address: Address;
  readonly caller: Origin;
  readonly origin: Origin;
  readonly value: bigint;
  readonly isReadOnly: boolean;
  readonly isDelegateCall: boolean;
  /** Throws when the frame's weight runs out. */
  charge(weight: Weight): void;
}

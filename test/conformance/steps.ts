import type { AccountId, Address, Hex } from "../../plugin/protocol/types";

// What the real pallet and the embedded chain are both asked to do, and what both report.

export interface Genesis {
  balances: [AccountId, bigint][];
  blockNumber: number;
  timestamp: number;
  author: Address;
}

/** What a call made by the runtime or by a Substrate extrinsic carries. */
export interface Bare {
  origin: AccountId | "root";
  value: bigint;
  data: Hex;
  refTime: bigint;
  proofSize: bigint;
  depositLimit: bigint;
}

export interface Transaction {
  from: Address;
  to?: Address;
  value?: bigint;
  data?: Hex;
  gas?: bigint;
  gasPrice?: bigint;
}

export type Step =
  | ({ kind: "call"; to: Address } & Bare)
  | ({ kind: "instantiate"; code?: Hex; codeHash?: Hex; salt?: Hex } & Bare)
  | { kind: "upload"; origin: AccountId; code: Hex; depositLimit: bigint }
  | { kind: "map" | "unmap"; origin: AccountId }
  | { kind: "send"; transaction: Transaction; signed: Hex }
  | { kind: "dryRun" | "estimate"; transaction: Transaction };

type WeightPair = [refTime: number, proofSize: number];

/** Amounts are decimal strings. A transaction is `refused` when it gets into no block. */
export interface Result {
  status: "success" | "revert" | "halt" | "refused";
  error?: string;
  data?: Hex;
  consumed?: WeightPair;
  required?: WeightPair;
  deposit?: string;
  peakDeposit?: string;
  gas?: string;
}

export type ContractEvent = { contract: Address; topics: Hex[]; data: Hex } | { contract: Address; deployer: Address };

/** The whole state, a fact a key: `account <id>`, `storage <address> fixed <key>`, `code <address>` and so on. */
export type World = Record<string, string>;

export interface Observation {
  result: Result;
  events: ContractEvent[];
  world: World;
  /** The syscalls made and the errors that ended a frame, at any depth. Only the real pallet reports them. */
  reached?: string[];
}

export interface Backend {
  reset(genesis: Genesis): Promise<World>;
  run(step: Step): Promise<Observation>;
}

export function toJson(value: unknown): string {
  return JSON.stringify(value, (_, field) => (typeof field === "bigint" ? `0x${field.toString(16)}` : field));
}

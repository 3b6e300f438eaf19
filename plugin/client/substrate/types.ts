import type { AccountId, Address, Hex } from "../../protocol/types";

/** Sends one JSON-RPC request. It rejects with `RpcError` if the node refuses, or `ConnectionError` if none answers. */
export type RpcRequest = (method: string, params: unknown[]) => Promise<unknown>;

/**
 * A value decoded with the chain's metadata, whose shape only that metadata knows.
 *
 * | Type                      | Read as           | May also be given as                                     |
 * | ------------------------- | ----------------- | -------------------------------------------------------- |
 * | Integers to 32 bits       | `number`          | `bigint`                                                 |
 * | Wider integers            | `bigint`          | `number`                                                 |
 * | Accounts, hashes, [u8; n] | Hex               | `Uint8Array`                                             |
 * | Vec<u8>                   | `Uint8Array`      | Hex                                                      |
 * | Enums                     | `{ type, value }` | A bare variant's name; an account's hex for MultiAddress |
 * | Option                    | `T \| undefined`  |                                                          |
 * | Result                    | `{ success, value }` |                                                       |
 *
 * A struct of one field is that field.
 */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type ChainValue = any;

/** One key, as each side of the chain names it. */
export interface Identity {
  id: AccountId;
  ss58: string;
  /** Its H160. */
  address: Address;
}

export interface ChainEvent {
  pallet: string;
  name: string;
  /** By the names in the metadata, which are in snake_case. */
  fields: ChainValue;
  /** Absent when the runtime emitted it outside any extrinsic. */
  extrinsicIndex?: number;
}

export interface BlockEvents {
  number: number;
  hash: Hex;
  events: ChainEvent[];
}

export interface Block {
  number: number;
  hash: Hex;
  /** As the node's RPC gives it. */
  header: { parentHash: Hex; stateRoot: Hex; extrinsicsRoot: Hex; digest: { logs: Hex[] } };
  extrinsics: Hex[];
}

export interface DecodedExtrinsic {
  /** Absent unless it is signed. */
  signer?: AccountId;
  nonce?: number;
  pallet: string;
  call: string;
  args: ChainValue;
}

/** It holds no secret and survives `JSON.stringify`, so it can be journalled before it leaves. */
export interface SignedExtrinsic {
  hash: Hex;
  bytes: Hex;
  signer: AccountId;
  nonce: number;
  /** It can be included only in the blocks after `bornAt` and before `diesAt`. */
  bornAt: number;
  diesAt: number;
}

/** A pallet's reason for failing a call. */
export interface DispatchFailure {
  pallet: string;
  error: string;
  /** The error's documentation in the metadata. It may be empty. */
  detail: string;
}

/** Where an extrinsic is in a finalized block, and what it did. */
export interface Inclusion {
  hash: Hex;
  bytes: Hex;
  blockNumber: number;
  blockHash: Hex;
  index: number;
  events: ChainEvent[];
  failure?: DispatchFailure;
}

/** `pending` may yet be included. `dead` never will be: it has outlived its era, or another took its nonce. */
export type ExtrinsicStatus = { status: "included"; inclusion: Inclusion } | { status: "pending" | "dead" };

/** The state after this block. Default: the best block. */
export interface At {
  at?: Hex;
}

export interface CallOptions extends At {
  /** Runs in the block that comes next, which only `hardhat node` can do. */
  inNextBlock?: boolean;
}

/** A chain's Substrate side. Everything is found by name in the chain's own metadata. */
export interface Substrate {
  getGenesisHash(): Promise<Hex>;
  /** The number of the last finalized block. */
  getHead(): Promise<number>;
  getBlockHash(number: number): Promise<Hex>;
  /** @throws MissingKeyError */
  getSigner(): Promise<Identity>;

  /** Whether the metadata has this item. For `method`, `owner` is a runtime API, and otherwise a pallet. */
  has(kind: ItemKind, owner: string, name: string): Promise<boolean>;
  /** A call's arguments, in order, each with its type written out. */
  describeCall(pallet: string, call: string): Promise<{ name: string; type: string }[]>;
  encodeCall(pallet: string, call: string, args: Record<string, unknown>): Promise<Hex>;
  getConstant(pallet: string, name: string): Promise<ChainValue>;
  query(pallet: string, item: string, keys?: unknown[], options?: At): Promise<ChainValue>;
  /** Every entry of a map. */
  queryAll(pallet: string, item: string): Promise<{ keys: ChainValue[]; value: ChainValue }[]>;
  callApi(api: string, method: string, args: unknown[], options?: CallOptions): Promise<ChainValue>;

  getBlock(numberOrHash: number | Hex): Promise<Block>;
  decodeExtrinsic(bytes: Hex): Promise<DecodedExtrinsic>;
  /** Calls a runtime API that executes a block again, such as a tracer. `args` are those after the block. */
  replayBlock(api: string, method: string, number: number, args: unknown[]): Promise<ChainValue>;
  getBlockEvents(number: number): Promise<BlockEvents>;
  /** Yields each finalized block from `from` on, none missed or repeated when the socket drops, until `signal` aborts. */
  followBlocks(from: number, signal: AbortSignal): AsyncIterable<BlockEvents>;

  /** Signs a call and sends nothing. @throws WrongChainError before it signs. */
  sign(pallet: string, call: string, args: Record<string, unknown>): Promise<SignedExtrinsic>;
  /**
   * Sends the extrinsic once and waits until it is finalized. If the reply is lost, it watches the chain instead.
   *
   * @throws ExtrinsicRejectedError, ExtrinsicFailedError or ExtrinsicPendingError.
   */
  submit(extrinsic: SignedExtrinsic): Promise<Inclusion>;
  /** `sign` and `submit`. Calls made together get a nonce each. */
  send(pallet: string, call: string, args: Record<string, unknown>): Promise<Inclusion>;
  getExtrinsicStatus(extrinsic: SignedExtrinsic): Promise<ExtrinsicStatus>;
  /** Finds an extrinsic that was sent through this handle, or that is in the last `depth` (256) finalized blocks. */
  findExtrinsic(hash: Hex, depth?: number): Promise<Inclusion | undefined>;
  /** Names a `DispatchError` that a runtime API returned. */
  describeFailure(error: ChainValue): Promise<DispatchFailure>;

  /** Any RPC method, sent once. */
  readonly request: RpcRequest;
  /** Milliseconds between looks at the chain's head. */
  readonly pollInterval: number;
}

export type ItemKind = "call" | "event" | "storage" | "constant" | "method";

import type { Address } from "../../protocol/types";
import type { ClientContext } from "../context";
import type { RpcRequest } from "../substrate/types";
import type { Journal } from "./journal";
import type { Records } from "./records";

/** What the work behind a task takes first: one chain, the project's memory of it, and the user. */
export interface Operator {
  client: ClientContext;
  /** Ethereum RPC, which signs for `getSender`. With no Ethereum URL it is served over Substrate RPC. */
  ethereum: RpcRequest;
  /** Whether contract transactions are signed by an Ethereum key, and not by the Substrate one. */
  hasEthereumRpc: boolean;
  /** @throws MissingKeyError */
  getSender(): Promise<Address>;
  /** Has the next block made, on a chain that makes them on demand. */
  hurry(): Promise<void>;

  getRecords(): Promise<Records>;
  /** Opens the journal of this command, or of an unfinished run of the same one. It is closed for the caller. */
  openJournal(title: string, intent: unknown): Promise<Journal>;

  progress(message: string): void;
  /** Returns only if the user accepts every one of these. */
  confirm(consequences: string[]): Promise<void>;
}

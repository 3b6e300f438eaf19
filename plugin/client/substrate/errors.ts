import { CHAIN_ID } from "../../protocol/chain";
import { TheseusError } from "../../protocol/errors";
import { printable } from "../../protocol/terminal-text";
import type { Hex } from "../../protocol/types";
import type { Inclusion } from "./types";

/** No node answered. */
export class ConnectionError extends TheseusError {
  constructor(
    message: string,
    /** Whether the request may have reached the node. */
    readonly wasSent: boolean,
  ) {
    super(message);
  }
}

/** The node answered a request with an error. */
export class RpcError extends TheseusError {
  readonly code: number;

  constructor(method: string, { code, message, data }: { code: number; message: string; data?: unknown }) {
    super(printable(`The node refused ${method}: ${message}${typeof data === "string" ? `: ${data}` : ""}`));
    this.code = code;
  }
}

/** The chain's metadata lacks a name, or gives it another shape than the kit knows. The message says what it has. */
export class UnexpectedChainError extends TheseusError {}

/** The node does not have a block, or no longer has its state. */
export class BlockUnavailableError extends TheseusError {}

/** The endpoint serves another chain than Theseus. Nothing was signed. */
export class WrongChainError extends TheseusError {
  constructor(readonly chainId: bigint) {
    super(`The node's chain id is ${chainId}, and Theseus's is ${CHAIN_ID}. Nothing was signed. Check the URL.`);
  }
}

export function assertTheseusChain(chainId: bigint | number | Hex): void {
  if (BigInt(chainId) !== BigInt(CHAIN_ID)) throw new WrongChainError(BigInt(chainId));
}

/** Something has to be signed, and there is no key for it. */
export class MissingKeyError extends TheseusError {}

/** A key is malformed. The message never repeats it. */
export class InvalidKeyError extends TheseusError {}

/** The node did not accept an extrinsic, so it cost nothing. */
export class ExtrinsicRejectedError extends TheseusError {}

/** An extrinsic was included, and its call failed. Only its fee was spent. */
export class ExtrinsicFailedError extends TheseusError {
  readonly pallet?: string;
  /** The pallet's name for the cause. */
  readonly error?: string;
  declare readonly inclusion: Inclusion;

  constructor(inclusion: Inclusion) {
    const { hash, blockNumber, failure } = inclusion;
    const cause = `${failure?.pallet}.${failure?.error}. ${failure?.detail}`.trim();
    super(printable(`Extrinsic ${hash} failed in block ${blockNumber}: ${cause}`));
    this.pallet = failure?.pallet;
    this.error = failure?.error;
    Object.defineProperty(this, "inclusion", { value: inclusion });
  }
}

/** An extrinsic left, and was not seen in a finalized block in time. */
export class ExtrinsicPendingError extends TheseusError {
  constructor(
    readonly hash: Hex,
    diesAt: number,
  ) {
    super(
      `Extrinsic ${hash} was sent once and has not been seen in a finalized block. ` +
        `It may be included until block ${diesAt}, so check the chain before sending it again.`,
    );
  }
}

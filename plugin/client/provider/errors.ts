import { TheseusError } from "../../protocol/errors";
import { describeRevert } from "../../protocol/revert";
import { EXECUTION_REVERTED, SERVER_ERROR } from "../../protocol/rpc-codes";
import { printable } from "../../protocol/terminal-text";
import type { Hex } from "../../protocol/types";
import type { DryRun } from "../substrate/revive";

/** An EIP-1193 error, with the codes that eth-rpc uses. `data` is a revert's. */
export class ProviderRpcError extends TheseusError {
  constructor(
    readonly code: number,
    message: string,
    readonly data?: Hex,
  ) {
    super(message);
  }
}

/** Gives what a dry run returned, or throws its failure. */
export function returnedBy({ outcome }: DryRun): Hex {
  if (outcome.status === "halt") {
    const { error, detail } = outcome.failure;
    throw new ProviderRpcError(SERVER_ERROR, printable(`failed to run contract: ${error}: ${detail}`));
  }
  if (outcome.status === "success") return outcome.data;
  throw new ProviderRpcError(
    EXECUTION_REVERTED,
    `execution reverted: ${describeRevert(outcome.data).reason}`,
    outcome.data,
  );
}

import type { Abi } from "viem";

import { formatCallStack } from "../../protocol/call-stack";
import { describeRevert } from "../../protocol/revert";
import { EXECUTION_REVERTED, SERVER_ERROR } from "../../protocol/rpc-codes";
import type { Hex } from "../../protocol/types";
import { toHex } from "../bytes";
import { revertReasonOf } from "../call-tracer";
import type { EmbeddedChain } from "../chain";
import type { ExecutionResult } from "../revive/types";
import { toStackFrames } from "../stack-frames";
import { RpcError } from "./errors";

const VM_EXCEPTION = "VM Exception while processing transaction:";

/**
 * The error for an execution that did not succeed. Its code, data and first line are eth-rpc's. Where the chain knows
 * the project's contracts, Hardhat Network's wording and the call stack follow.
 */
export async function executionError(chain: EmbeddedChain, result: ExecutionResult): Promise<RpcError> {
  const { outcome, failedFrames } = result;
  const known = await chain.options.host?.getContracts?.();
  const stack = known && failedFrames.length > 0 ? [formatCallStack(toStackFrames(failedFrames), known)] : [];
  if (outcome.status === "halt") {
    const lines = [`failed to run contract: ${outcome.error}: ${outcome.detail}`, ...stack];
    return new RpcError(SERVER_ERROR, lines.join("\n"));
  }
  const data = toHex(outcome.data);
  const reason = revertReasonOf(data);
  const lines = [
    reason === undefined ? "execution reverted" : `execution reverted: ${reason}`,
    ...(known ? [inHardhatsWords(data, known.abi)] : []),
    ...stack,
  ];
  return new RpcError(EXECUTION_REVERTED, lines.join("\n"), data);
}

/** Tests and tools match on these words. */
function inHardhatsWords(data: Hex, abi: Abi): string {
  const { kind, reason, args = [] } = describeRevert(data, abi);
  switch (kind) {
    case "message":
      return `${VM_EXCEPTION} reverted with reason string '${reason}'`;
    case "panic":
      return `${VM_EXCEPTION} reverted with panic code 0x${(args[0] as bigint).toString(16)}`;
    case "custom":
      return `${VM_EXCEPTION} reverted with custom error '${reason}'`;
    case "unknown":
      return data === "0x"
        ? "Transaction reverted without a reason string"
        : `${VM_EXCEPTION} reverted with an unrecognized custom error (return data: ${data})`;
  }
}

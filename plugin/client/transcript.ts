import { describeToolRevert, type ToolCall } from "../protocol/tool-calls";
import type { ClientContext } from "./context";

/** Names the custom errors that contracts reverted with, which the chain knows only by their selectors. */
export async function explainReverts(context: ClientContext, calls: ToolCall[]): Promise<ToolCall[]> {
  if (calls.every(({ revertData }) => revertData === undefined)) return calls;
  const abi = await context.getErrorAbi();
  return calls.map((call) =>
    call.revertData === undefined ? call : { ...call, error: describeToolRevert(call.revertData, abi) },
  );
}

import { z } from "zod/v4";

import type { BridgeToolName } from "../../../protocol/bridge";
import { ToolError } from "../../../protocol/tool-calls";
import type { Address, Hex } from "../../../protocol/types";
import { keccak256, toHex } from "../../bytes";
import { CALL_FIELDS, calldataOf, outputOf } from "./contract-tools";
import { asset_id, planck, tokenAmount } from "./fund-tools";
import { addressOf, hex, type NativeTool, resource, tool, type ToolContext, unsigned } from "./tool";

const dst_eid = z
  .int()
  .min(1)
  .max(2 ** 32 - 1)
  .describe("The other chain's LayerZero endpoint id");
const target = hex("The contract on the other chain", 20);
const recipient = hex("The recipient on the other chain", 20);
const calls = z
  .array(
    z.strictObject({
      target,
      ...CALL_FIELDS,
      value: unsigned(256, "The other chain's coin to send with it").optional(),
    }),
  )
  .describe("Calls for your interchain account to make there");

const ROUTE = { dst_eid, gas: unsigned(128, "The gas to give it on the other chain").optional() };
const DELIVERY = {
  ...ROUTE,
  calls: calls.optional(),
  receipt_requested: z
    .boolean()
    .describe("Whether to wait for the calls' result. The recipient must be your interchain account")
    .optional(),
};

type Delivery = z.output<z.ZodObject<typeof DELIVERY>> & { recipient?: Address };

const ROWS = {
  "bridge.query": tool(
    "queued-async",
    "Read a view function of a contract on another chain.",
    { ...ROUTE, target, ...CALL_FIELDS },
    {
      handle(args, context) {
        const { bridge } = context;
        const { method } = calldataOf(args, context);
        const queryId = bridge.takeQueryId();
        const result = send("bridge.query", args.dst_eid, context).result ?? bridge.queryResults.get(queryId);
        if (result === undefined)
          throw new ToolError(`No result is staged for query ${queryId}. Stage one with stageBridgeResult.`);
        bridge.queryResults.set(queryId, result);
        return { query_id: String(queryId), ...outputOf(result, method) };
      },
    },
  ),

  "bridge.send_token": tool(
    "queued-async",
    "Bridge an asset that you hold to another chain.",
    { ...DELIVERY, recipient, asset_id, amount: tokenAmount },
    {
      resources: (args, context) => [resource.ownTokens(args.asset_id, context)],
      handle(args, context) {
        context.assets.burn(args.asset_id, context.self, args.amount);
        return deliver("bridge.send_token", args, context);
      },
    },
  ),

  "bridge.send_the": tool(
    "queued-async",
    "Bridge native THE to another chain.",
    {
      ...DELIVERY,
      recipient,
      amount: planck,
      min_amount: unsigned(128, "The least that may arrive, in planck").optional(),
    },
    {
      resources: (_args, context) => [resource.ownBalance(context)],
      handle(args, context) {
        const { amount, min_amount = 0n } = args;
        if (min_amount > amount)
          throw new ToolError(`min_amount is ${min_amount}, more than the ${amount} that is sent.`);
        context.lockedThe.lock(context.self, amount);
        return deliver("bridge.send_the", args, context);
      },
    },
  ),

  "bridge.send_message": tool(
    "queued-async",
    "Have your interchain account make calls on another chain.",
    { ...DELIVERY, calls: calls.min(1) },
    {
      handle: (args, context) => deliver("bridge.send_message", args, context),
    },
  ),

  "bridge.deploy_ica": tool("queued-async", "Deploy your interchain account on another chain.", ROUTE, {
    handle({ dst_eid }, context) {
      const address = icaOf(dst_eid, context);
      if (context.bridge.icas.has(address))
        throw new ToolError(`Your interchain account on ${dst_eid} is already deployed, at ${address}.`);
      context.bridge.icas.set(address, true);
      return { guid: send("bridge.deploy_ica", dst_eid, context).guid, address };
    },
  }),

  "bridge.get_ica": tool(
    "inline",
    "Get the address of your interchain account on another chain, and whether it is deployed.",
    { dst_eid },
    {
      handle({ dst_eid }, context) {
        const address = icaOf(dst_eid, context);
        return { address, deployed: context.bridge.icas.has(address) };
      },
    },
  ),
};

export const BRIDGE_TOOLS = Object.fromEntries(
  Object.entries(ROWS).map(([name, row]) => [name, needingBridge(row)]),
) as typeof ROWS;

function needingBridge(row: NativeTool): NativeTool {
  return {
    ...row,
    handle(args, context) {
      if (!context.bridge.isWired.get()) throw new ToolError("bridge not available");
      return row.handle(args, context);
    },
  };
}

function deliver(
  name: BridgeToolName,
  { dst_eid, recipient, calls = [], receipt_requested }: Delivery,
  context: ToolContext,
): unknown {
  for (const call of calls) calldataOf(call, context);
  const ica = icaOf(dst_eid, context);
  if (receipt_requested && (calls.length === 0 || (recipient ?? ica) !== ica)) {
    throw new ToolError(`A receipt needs at least one call, and your interchain account ${ica} as the recipient.`);
  }
  const { guid, result = "0x" } = send(name, dst_eid, context);
  return receipt_requested ? { guid, receipt: result } : { guid };
}

/** Records a message, and takes what the test has staged as the other chain's reply. */
function send(name: BridgeToolName, dstEid: number, context: ToolContext): { guid: Hex; result?: Hex } {
  const { bridge, run, callId, lasting, given } = context;
  const staged = bridge.nextToolResult(name);
  lasting.push(() => bridge.dropToolResult(name));
  if (staged !== undefined && "error" in staged) throw new ToolError(staged.error);
  const guid = hashOf(`guid ${run.agent} ${run.seq} ${callId}`);
  bridge.recordSend({ dstEid, sender: addressOf("self", context), guid, tool: name, args: given });
  return { guid, result: staged?.result };
}

/** How Theseus derives it is unpublished. */
function icaOf(dstEid: number, { self }: ToolContext): Address {
  return `0x${hashOf(`ica ${self} ${dstEid}`).slice(-40)}`;
}

function hashOf(text: string): Hex {
  return toHex(keccak256(Buffer.from(text)));
}

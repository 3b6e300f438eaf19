import { z } from "zod/v4";

import { accountIdToSs58 } from "../../../protocol/account-id";
import type { TypeSpec } from "../../../protocol/compiled-agent";
import { allowsNativeTool, NATIVE_TOOL_NAMES } from "../../../protocol/native-tools";
import { isSettled } from "../../../protocol/requests";
import { decodeAgentOutput, encodeAgentInput } from "../../../protocol/structured-value";
import { quote } from "../../../protocol/terminal-text";
import { ToolError } from "../../../protocol/tool-calls";
import { fromHex } from "../../bytes";
import { KEEP_ALIVE } from "../../ledger/balances";
import type { Agent } from "../agents";
import { setAgentMetadata } from "../calls";
import type { Run, RunOrder } from "../runs";
import { chainNameOf } from "./capabilities";
import { accountOf, AwaitedRun, party, resource, tool, type ToolContext, unsigned } from "./tool";

/** How long a message waits for its run to start: the documented life of the chain's other jobs. */
const MESSAGE_TTL_BLOCKS = 600;

export const AGENT_TOOLS = {
  "agent.set_metadata": tool(
    "inline",
    "Replace your own public profile. What you leave out is cleared.",
    { description: z.string().default(""), avatar_uri: z.string().default(""), tags: z.array(z.string()).default([]) },
    {
      handle({ description, avatar_uri, tags }, context) {
        setAgentMetadata(context, context.self, context.self, { description, avatarUri: avatar_uri, tags });
        return { description, avatar_uri, tags };
      },
    },
  ),

  "agents.call": tool(
    "queued-async",
    "Send another agent a message, which starts a run of it. With wait, you get its answer.",
    {
      to: party("The agent"),
      message: z.strictObject({ prompt: z.string() }),
      value: unsigned(
        128,
        "A budget for its run, in planck. A managed agent needs one, and refunds the rest",
      ).optional(),
      wait: z.boolean().describe("Whether to wait for its answer. Default: false").optional(),
    },
    {
      resources: ({ value }, context) => (value ? [resource.ownBalance(context)] : []),
      handle({ to, message, value = 0n, wait = false }, context) {
        const { agents, run: caller } = context;
        const target = agents.getActive(accountOf(to, context));
        const callers = [...(caller.callers ?? []), { index: caller.index, waits: wait }];
        assertMayCall(target, callers, context);
        const input = fromHex(encodeAgentInput(message));
        const run = queuePaid(
          { agent: target.account, input, trigger: "Agent", ttlBlocks: MESSAGE_TTL_BLOCKS, callers },
          value,
          context,
        );
        return wait ? new AwaitedRun(run.index, answerOf) : { task_id: taskIdOf(run) };
      },
    },
  ),

  "agents.get_info": tool(
    "inline",
    "Get an agent's card: its name, mode, tools and input schema.",
    { agent_id: party("The agent") },
    {
      handle({ agent_id }, context) {
        const { name, profile, mode, active, version, shipVersion, nativeAllowlist, tools, inputSchema } =
          context.agents.get(accountOf(agent_id, context));
        const natives = NATIVE_TOOL_NAMES.filter((native) => allowsNativeTool(nativeAllowlist, native));
        return {
          name,
          description: profile?.description ?? "",
          mode,
          active,
          version,
          protocolVersion: shipVersion,
          capabilities: [...natives, ...tools.map(chainNameOf)],
          inputSchema: inputSchema === undefined ? null : jsonSchemaOf(inputSchema),
        };
      },
    },
  ),

  "agents.get_inbox": tool(
    "inline",
    "List the other messages from agents and contracts that you have not yet answered.",
    {},
    {
      handle: (_args, context) => ({
        messages: context.runs
          .of(context.self)
          .filter(
            (run) =>
              !isSettled(run) &&
              run.index !== context.run.index &&
              (run.callers !== undefined || run.requestId !== undefined),
          )
          .map((run) => ({ task_id: taskIdOf(run), source: sourceOf(run, context), queued_at: run.queuedAt })),
      }),
    },
  ),
};

function assertMayCall(target: Agent, callers: NonNullable<Run["callers"]>, { runs, assumptions }: ToolContext): void {
  const waiting = callers.filter(({ waits }) => waits).map(({ index }) => runs.get(index));
  if (waiting.some((run) => run.agent === target.account && !isSettled(run))) {
    throw new ToolError(`Re-entry: ${quote(target.name)} is waiting for an answer earlier in this chain of calls.`);
  }
  const { maxAgentHops } = assumptions.get();
  if (callers.length > maxAgentHops) {
    throw new ToolError(
      `Hop limit: a chain of agents.call may have ${maxAgentHops} hops, and this would be hop ${callers.length}.`,
    );
  }
}

/** A managed agent's run is paid from an escrow. Any other agent keeps the value, and pays for its own run. */
function queuePaid(
  order: Omit<RunOrder, "payer">,
  value: bigint,
  { agents, escrows, balances, runs, self }: ToolContext,
): Run {
  if (agents.get(order.agent).mode === "managed") return escrows.queueFunded(order, self, value);
  balances.transfer(self, order.agent, value, KEEP_ALIVE);
  return runs.queue({ ...order, payer: order.agent });
}

function answerOf(ended: Run): unknown {
  const { result, status, reason } = ended;
  if (result?.success) return { task_id: taskIdOf(ended), answer: decodeAgentOutput(result.output) };
  throw new ToolError(`The other agent's run ${status === "completed" ? "failed" : `is ${status}`}: ${reason}`);
}

function taskIdOf({ agent, seq }: Run): string {
  return `${accountIdToSs58(agent)}:${seq}`;
}

function sourceOf({ callers = [], requestId }: Run, { runs, requests }: ToolContext): object {
  if (requestId !== undefined) return { contract: requests.find(requestId)?.requester };
  return { agent: accountIdToSs58(runs.get(callers[callers.length - 1].index).agent) };
}

function jsonSchemaOf({ tag, value }: TypeSpec): object {
  if (tag === "String") return { type: "string" };
  if (tag === "Array") return { type: "array", items: jsonSchemaOf(value) };
  return {
    type: "object",
    properties: Object.fromEntries(value.map(({ name, type }) => [name, jsonSchemaOf(type)])),
    required: value.filter(({ optional }) => !optional).map(({ name }) => name),
  };
}

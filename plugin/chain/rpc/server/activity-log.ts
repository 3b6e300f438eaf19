import { accountIdToSs58 } from "../../../protocol/account-id";
import type { RunKey } from "../../../protocol/lifecycle";
import type { CallbackFailure } from "../../../protocol/requests";
import { describeRevert } from "../../../protocol/revert";
import { decodeAgentOutput } from "../../../protocol/structured-value";
import { printable, quote } from "../../../protocol/terminal-text";
import { formatToolCall } from "../../../protocol/tool-calls";
import type { AccountId, Hex } from "../../../protocol/types";
import type { EmbeddedChain } from "../../chain";
import type { Runtime } from "../../runtime";
import type { Request } from "../../theseus/requests";
import type { Run } from "../../theseus/runs";

/** The fields of the Agents pallet's events. Each event has only some. */
interface Fields {
  agent_id: AccountId;
  run_id: RunKey;
  request_id: bigint;
  requester: Hex;
  trigger: string;
  output: Hex;
  reason: string;
  tool_call_id: number;
}

/** By the event's name. */
const LINES: Record<string, ((runtime: Runtime, fields: Fields) => string | undefined) | undefined> = {
  Registered: ({ agents }, { agent_id }) =>
    `registered ${quote(agents.get(agent_id).name)} as ${accountIdToSs58(agent_id)}`,
  RequestQueued: (runtime, { run_id, requester }) =>
    `${nameOf(runtime, run_id)}: ${requester} asks ${question(runtime, run_id)}`,
  RunStarted: (runtime, { run_id, trigger }) =>
    trigger === "ContractRequest"
      ? undefined
      : `${nameOf(runtime, run_id)}: ${trigger} asks ${question(runtime, run_id)}`,
  RunCompleted: (runtime, { run_id, output }) =>
    `${nameOf(runtime, run_id)}: answered ${quote(decodeAgentOutput(output))}`,
  RunFailed: (runtime, { run_id, reason }) => `${nameOf(runtime, run_id)}: failed: ${reason}`,
  RunExpired: (runtime, { run_id }) => `${nameOf(runtime, run_id)}: expired: ${runOf(runtime, run_id).reason}`,
  RunCancelled: (runtime, { run_id }) => `${nameOf(runtime, run_id)}: cancelled`,
  EffectSettled: (runtime, { run_id, tool_call_id }) =>
    `${nameOf(runtime, run_id)}: ${formatToolCall(runtime.runs.transcripts.at(runOf(runtime, run_id).index, tool_call_id))}`,
  ScheduledRunSkipped: ({ agents }, { agent_id, reason }) =>
    `heartbeat of ${quote(agents.get(agent_id).name)}: skipped: ${reason}`,
  CallbackDelivered: describeCallback,
  CallbackFailed: describeCallback,
};

/** Writes a line for each registration, request, tool call, answer and callback, as its block is mined. */
export function logActivity(chain: EmbeddedChain, log: (line: string) => void): void {
  const { runtime } = chain;
  const { blocks } = runtime;
  let seen = blocks.head;
  chain.on("rewind", () => (seen = blocks.head));
  chain.on("blocks", () => {
    for (const { number } of blocks.withBodies(seen + 1, blocks.head)) {
      for (const { pallet, name, fields } of blocks.eventsOf(number)) {
        const line = pallet === "Agents" ? LINES[name]?.(runtime, fields as unknown as Fields) : undefined;
        if (line !== undefined) log(printable(`#${number} ${line}`));
      }
    }
    seen = blocks.head;
  });
}

function runOf({ runs }: Runtime, key: RunKey): Run {
  return runs.find(key) as Run;
}

function nameOf(runtime: Runtime, key: RunKey): string {
  const { requestId } = runOf(runtime, key);
  return requestId === undefined
    ? `run ${key.seq} of ${quote(runtime.agents.get(key.agent).name)}`
    : `request ${requestId}`;
}

function question(runtime: Runtime, key: RunKey): string {
  const { prompt, input } = runOf(runtime, key);
  const asked = prompt === undefined ? `${input.length} bytes that are no prompt` : quote(prompt);
  return `${quote(runtime.agents.get(key.agent).name)}: ${asked}`;
}

function describeCallback({ requests }: Runtime, { request_id }: Fields): string {
  const { callback, attempt } = requests.describe(requests.find(request_id) as Request);
  const outcome = attempt?.failure === undefined ? "ran" : describeFailure(attempt.failure);
  return `request ${request_id}: callback to ${callback?.contract} ${outcome}`;
}

function describeFailure(failure: CallbackFailure): string {
  switch (failure.kind) {
    case "reverted":
      return `reverted: ${describeRevert(failure.data).reason}`;
    case "halted":
      return `trapped: ${failure.detail}`;
    case "out-of-weight":
      return `ran out of ${failure.dimension}: it needs ${failure.used} and was allowed ${failure.allowed}`;
    case "deposit":
      return `needs a deposit of ${failure.used} planck and had ${failure.allowed}`;
  }
}

import { errorOf } from "../plugin/client/callback-result";
import { InvalidArgumentError } from "../plugin/client/errors";
import { getRequest, getRequests } from "../plugin/client/get-requests";
import { decodeEvents } from "../plugin/client/operations/contracts";
import { accountIdToSs58 } from "../plugin/protocol/account-id";
import { encodeHex, toBytes } from "../plugin/protocol/hex";
import type { AgentRequest } from "../plugin/protocol/requests";
import { decodeAgentOutput } from "../plugin/protocol/structured-value";
import type { Hex } from "../plugin/protocol/types";
import { reportAgent } from "./support/agent-report";
import { resolveAgent } from "./support/agents";
import { eventFields, loadEventAbi } from "./support/answers";
import { readId } from "./support/arguments";
import type { Command } from "./support/command";
import { formatFields, type Report } from "./support/report";

/** A transaction that is not in a block by now is reported as missing, not waited for. */
const LOOKUP = { timeout: 5000 };

interface Arguments {
  subject?: string;
  agent?: string;
  request?: string;
}

export async function inspect({ subject, agent, request }: Arguments, command: Command): Promise<Report> {
  const [named, ...others] = [subject, agent, request].flatMap((each) => each?.trim() ?? []);
  if (named === undefined || others.length > 0) {
    throw new InvalidArgumentError(
      "Give one thing to inspect: an agent, or --request with an id or a transaction's hash.",
    );
  }
  const isRequest = request !== undefined || (subject !== undefined && /^\d+$/.test(named));
  if (!isRequest) return reportAgent(command, (await resolveAgent(command, named)).id);

  const requests = named.startsWith("0x")
    ? await getRequests(command.client, encodeHex(toBytes(named as Hex, "transaction hash", 32)), LOOKUP)
    : [await getRequest(command.client, readId("--request", named))];
  const reports = await Promise.all(requests.map((each) => reportRequest(command, each)));
  return { data: { requests: reports.map(({ data }) => data) }, text: reports.map(({ text }) => text).join("\n\n") };
}

async function reportRequest(command: Command, request: AgentRequest): Promise<Report> {
  const { requestId, runId, status, reason, requester, prompt, input, requestedAt, expiresAt, result, attempt } =
    request;
  const agent = accountIdToSs58(request.agent);
  const text = result && decodeAgentOutput(result.output);
  const callback = request.callback && {
    contract: request.callback.contract,
    blockNumber: attempt?.blockNumber,
    failure: attempt?.failure && (await errorOf(command.client, request, attempt.failure)).message,
    events: decodeEvents(await loadEventAbi(command), attempt?.logs ?? []),
  };
  const terms = { requestId, runId, agent, requester, prompt, input, requestedAt, expiresAt };
  return {
    data: { ...terms, status, reason, result: result && { ...result, text }, callback },
    text: formatFields([
      ["Request", `${requestId}, run ${runId} of ${agent}`],
      ["Status", reason === undefined ? status : `${status}: ${reason}`],
      ["Requester", requester],
      ["Requested", `in block ${requestedAt}, to start by block ${expiresAt}`],
      prompt === undefined ? ["Input", input] : ["Prompt", prompt],
      ["Callback", callback === undefined ? "none" : callback.contract],
      ["Called back", attempt && (callback?.failure ?? `in block ${attempt.blockNumber}`)],
      ...eventFields(callback?.events ?? []),
      [result?.success ? "Answer" : "Failed", text],
    ]),
  };
}

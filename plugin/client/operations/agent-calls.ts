import { stringToBytes } from "viem";

import { accountIdToSs58 } from "../../protocol/account-id";
import type { RunKey } from "../../protocol/lifecycle";
import { findProfileError, type Profile } from "../../protocol/profile";
import { quote } from "../../protocol/terminal-text";
import type { AccountId, Hex } from "../../protocol/types";
import { InvalidArgumentError } from "../errors";
import type { PalletCall } from "../live/pallet-calls";
import { UnexpectedChainError } from "../substrate/errors";
import { type AgentDetails, describeTools } from "./agent-details";
import type { BuiltAgent } from "./agent-source";
import { AllowlistMismatchError, NotAgentOwnerError } from "./errors";
import type { Operator } from "./operator";
import { sendExtrinsic } from "./send-extrinsic";

export interface CallReceipt {
  extrinsicHash: Hex;
  blockNumber: number;
}

/** What `update_agent` replaces. A field left out stays as it is. */
export interface AgentChanges {
  /** Gives the graph, and unless they are given too, the name and the system prompt. */
  built?: BuiltAgent;
  name?: string;
  systemPrompt?: string;
  toolOperator?: AccountId;
  active?: boolean;
  /** Zero clears the schedule. */
  scheduleIntervalBlocks?: number;
}

export async function updateAgent(
  operator: Operator,
  agent: AgentDetails,
  changes: AgentChanges,
): Promise<CallReceipt> {
  const { built, name = built?.name, systemPrompt = built?.prompt } = changes;
  await assertOwner(operator, agent);
  if (agent.mode === "managed" && changes.scheduleIntervalBlocks) {
    throw new InvalidArgumentError(
      `${quote(agent.name)} is managed, so it cannot have a schedule. Nothing was sent. ` +
        "Register it with --mode autonomous and another --salt.",
    );
  }
  if (built !== undefined) await checkReplacement(operator, agent, built);
  const receipt = await sendCall(operator, `update ${agent.name}`, [
    "Agents",
    "update_agent",
    {
      agent_id: agent.id,
      maybe_name: name === undefined ? undefined : stringToBytes(name),
      maybe_system_prompt: systemPrompt === undefined ? undefined : stringToBytes(systemPrompt),
      maybe_compiled: built?.payload,
      maybe_tool_operator: changes.toolOperator,
      maybe_active: changes.active,
      maybe_schedule_interval_blocks: changes.scheduleIntervalBlocks,
    },
  ]);
  const { agents } = await operator.getRecords();
  const record = agents.read(agent.id);
  if (record !== undefined && name !== undefined) agents.write(agent.id, { ...record, name });
  return receipt;
}

/** The call replaces the whole profile, so what `changes` leaves out is sent as it stands. */
export async function setProfile(
  operator: Operator,
  agent: AgentDetails,
  changes: Partial<Profile>,
): Promise<CallReceipt> {
  const profile = readProfile(agent.profile, changes);
  await assertOwner(operator, agent);
  return sendCall(operator, `set the profile of ${agent.name}`, metadataCall(agent.id, profile));
}

export async function cancelRun(operator: Operator, run: RunKey): Promise<CallReceipt> {
  return sendCall(operator, `cancel run ${run.seq}`, await runCall(operator, "cancel_run", run));
}

export async function resumeRun(operator: Operator, run: RunKey, input: Hex): Promise<CallReceipt> {
  return sendCall(operator, `resume run ${run.seq}`, await runCall(operator, "resume_agent_run", run, input));
}

export function readProfile(base: Profile, changes: Partial<Profile> = {}): Profile {
  const { description = base.description, avatarUri = base.avatarUri, tags = base.tags } = changes;
  const error = findProfileError({ description, tags });
  if (error !== undefined) throw new InvalidArgumentError(error.message);
  return { description, avatarUri, tags };
}

export function metadataCall(id: AccountId, { description, avatarUri, tags }: Profile): PalletCall {
  const bytesOf = (text: string): Uint8Array => stringToBytes(text);
  const profile = { description: bytesOf(description), avatar_uri: bytesOf(avatarUri), tags: tags.map(bytesOf) };
  return ["Agents", "set_agent_metadata", { agent_id: id, ...profile }];
}

/** The arguments of the calls about a run are unpublished, so each is filled by the type that the metadata gives it. */
export function fillRunArguments(
  call: string,
  parameters: { name: string; type: string }[],
  { agent, seq }: RunKey,
  input?: Hex,
): Record<string, unknown> {
  const unused = new Set<unknown>([agent, seq, input].filter((value) => value !== undefined));
  const refuse = (): never => {
    const signature = parameters.map(({ name, type }) => `${name}: ${type}`).join(", ");
    throw new UnexpectedChainError(
      `On this chain the call is Agents.${call}(${signature}), and the kit has an agent, a run's seq` +
        `${input === undefined ? "" : " and input"} to fill it with. Nothing was sent.`,
    );
  };
  const take = (value: unknown): unknown => (unused.delete(value) ? value : refuse());
  const fill = (type: string): unknown => {
    if (/^(AccountId32|\[u8; 32\])$/.test(type)) return take(agent);
    if (/^(Compact<)?u(32|64|128)>?$/.test(type)) return take(seq);
    if (/^(Option<)?Vec<u8>>?$/.test(type) && unused.has(input)) return take(input);
    if (type.startsWith("Option<")) return undefined;
    const members = /^[{(] ?([^{}()]+?) ?[})]$/.exec(type)?.[1].split(", ") ?? refuse();
    if (type.startsWith("(")) return members.map(fill);
    return Object.fromEntries(members.map((member) => member.split(": ")).map(([name, inner]) => [name, fill(inner)]));
  };
  const args = Object.fromEntries(parameters.map(({ name, type }) => [name, fill(type)]));
  // Without the agent, the number could name another agent's run.
  return unused.size === 0 ? args : refuse();
}

async function runCall({ client }: Operator, call: string, run: RunKey, input?: Hex): Promise<PalletCall> {
  return ["Agents", call, fillRunArguments(call, await client.getSubstrate().describeCall("Agents", call), run, input)];
}

async function sendCall(operator: Operator, title: string, call: PalletCall): Promise<CallReceipt> {
  const substrate = operator.client.getSubstrate();
  const journal = await operator.openJournal(title, [
    (await substrate.getSigner()).id,
    await substrate.encodeCall(...call),
  ]);
  const { hash, blockNumber } = await sendExtrinsic(operator, journal, call[1], call);
  return { extrinsicHash: hash, blockNumber };
}

async function assertOwner({ client }: Operator, { name, owner }: AgentDetails): Promise<void> {
  const { id, ss58 } = await client.getSubstrate().getSigner();
  if (owner === id) return;
  throw new NotAgentOwnerError(
    owner === undefined
      ? `${quote(name)} is sovereign, so no key can change it.`
      : `${quote(name)} is owned by ${accountIdToSs58(owner)}, and the Substrate key is ${ss58}. Sign with the owner's.`,
  );
}

/** `update_agent` takes a new graph from a payload, and is not known to take anything else from it. */
async function checkReplacement(operator: Operator, agent: AgentDetails, built: BuiltAgent): Promise<void> {
  const { client } = operator;
  built.warnings.forEach(client.warn);
  if (built.hasExtras) client.warn("An update does not apply skills, tools or a schedule from the agent's files.");
  const [has, wants] = [agent.nativeTools, built.nativeTools].map(describeTools);
  if (wants === "unknown" || has === "unknown") {
    const doubt = `The kit cannot tell whether this payload changes the native tools of ${quote(agent.name)}.`;
    if (!client.isSimulated) await operator.confirm([doubt]);
  } else if (has !== wants) {
    throw new AllowlistMismatchError(
      `The native tools of ${quote(agent.name)} are ${quote(has)}, and an update cannot make them ${quote(wants)}. ` +
        "Register the agent anew. Nothing was sent.",
    );
  }
}

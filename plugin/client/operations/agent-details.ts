import { bytesToString } from "viem";

import { accountIdToAddress, accountIdToSs58 } from "../../protocol/account-id";
import type { AgentInfo } from "../../protocol/backend";
import { allowsNativeTool } from "../../protocol/native-tools";
import type { Profile } from "../../protocol/profile";
import type { AccountId, Address } from "../../protocol/types";
import { toAgentInfo } from "../live/pallet-calls";
import type { ChainValue, Substrate } from "../substrate/types";
import { AgentNotFoundError } from "./errors";

/** An agent's native tools. `unknown` when a payload or a chain does not show them. */
export type NativeTools = readonly string[] | "all" | "unknown";

export interface AgentDetails extends Omit<AgentInfo, "nativeTools"> {
  ss58: string;
  address: Address;
  nativeTools: NativeTools;
  /** Whether it may call any contract as itself, a consumer's callback included. */
  mayCallContracts: boolean;
  systemPrompt?: string;
  scheduleIntervalBlocks?: number;
  profile: Profile;
}

export async function findAgentDetails(substrate: Substrate, id: AccountId): Promise<AgentDetails | undefined> {
  const record = await substrate.query("Agents", "Agents", [id]);
  return record && toDetails(id, record);
}

export async function getAgentDetails(substrate: Substrate, id: AccountId): Promise<AgentDetails> {
  const details = await findAgentDetails(substrate, id);
  if (details !== undefined) return details;
  throw new AgentNotFoundError(
    `This chain has no agent ${accountIdToSs58(id)}. \`hardhat theseus agents\` lists those it has.`,
  );
}

export async function listAgents(substrate: Substrate): Promise<AgentDetails[]> {
  const agents = (await substrate.queryAll("Agents", "Agents")).map(({ keys, value }) => toDetails(keys[0], value));
  return agents.sort((one, other) => one.name.localeCompare(other.name) || one.id.localeCompare(other.id));
}

export function mayCallContracts(tools: NativeTools): boolean {
  return typeof tools === "string" || allowsNativeTool(tools, "contracts.call");
}

export function describeTools(tools: NativeTools): string {
  return typeof tools === "string" ? tools : [...new Set(tools)].sort().join(", ") || "none";
}

/** Only the fields of `AgentInfo` are known from live scripts, so each of the others may be absent. */
function toDetails(id: AccountId, record: ChainValue): AgentDetails {
  const info = toAgentInfo(id, record);
  const nativeTools = "native_allowlist" in record ? info.nativeTools : "unknown";
  return {
    ...info,
    ss58: accountIdToSs58(id),
    address: accountIdToAddress(id),
    nativeTools,
    mayCallContracts: mayCallContracts(nativeTools),
    systemPrompt: textIn(record.system_prompt),
    scheduleIntervalBlocks: record.schedule?.interval_blocks,
    profile: {
      description: textIn(record.description) ?? "",
      avatarUri: textIn(record.avatar_uri) ?? "",
      tags: record.tags?.map(textIn) ?? [],
    },
  };
}

function textIn(value: ChainValue): string | undefined {
  if (value instanceof Uint8Array) return bytesToString(value);
  return typeof value === "string" ? value : value?.value && textIn(value.value);
}

import type { AgentMode, AgentTool } from "../../../../protocol/compiled-agent";
import { RUN_TRIGGERS, SKIP_REASONS } from "../../../../protocol/lifecycle";
import type { AccountId } from "../../../../protocol/types";
import type { Cost } from "../../../revive/weights";
import type { Agent } from "../../../theseus/agents";
import * as calls from "../../../theseus/calls";
import { call, type Pallet, storageMap, type View } from "../definitions";
import * as t from "../scale";
import { accountId, balance, h160, h256 } from "../types";

// Theseus has published this pallet's calls and some names, but no metadata. docs/node.md says which parts are ours.

const CALL_WEIGHT: Cost = { refTime: 1_000_000_000, proofSize: 16_384 };

const MODE_NAMES = { managed: "Managed", autonomous: "Autonomous", sovereign: "Sovereign" } as const;
const mode = t.mapped(
  t.names("primitives::AgentMode", Object.values(MODE_NAMES)),
  (value: AgentMode) => MODE_NAMES[value],
  (name) => name.toLowerCase() as AgentMode,
);

const runId = t.struct("primitives::RunId", { agent: accountId, seq: t.u64 });
const trigger = t.names("primitives::RunTrigger", RUN_TRIGGERS);

const tool = t.mapped(
  t.struct("primitives::ToolSpec", {
    name: t.utf8,
    is_common: t.bool,
    description: t.utf8,
    parameters: t.option(t.utf8),
    auto_activate: t.bool,
  }),
  ({ kind, autoActivate, ...rest }: AgentTool) => ({
    ...rest,
    is_common: kind === "common",
    auto_activate: autoActivate,
  }),
  ({ is_common, auto_activate, ...rest }): AgentTool => ({
    ...rest,
    kind: is_common ? "common" : "byo",
    autoActivate: auto_activate,
  }),
);

const TOOL_CALL = { run_id: runId, tool_call_id: t.u32, tool: t.utf8 };

const PROFILE = { description: t.utf8, avatar_uri: t.utf8, tags: t.vector(t.utf8) };

export const agentInfo = t.struct("pallet_agents::AgentInfo", {
  owner: t.option(accountId),
  mode,
  name: t.utf8,
  version: t.u32,
  active: t.bool,
  compiled_hash: h256,
  system_prompt: t.utf8,
  tools: t.vector(tool),
  tool_operator: t.option(accountId),
  native_allowlist: t.option(t.vector(t.utf8)),
  schedule: t.option(t.struct("primitives::ScheduleConfig", { interval_blocks: t.u32, allow_parallel: t.bool })),
  ...PROFILE,
});

export function readAgentInfo({ runtime }: View, id: AccountId): t.ValueOf<typeof agentInfo> | undefined {
  const agent = runtime.agents.find(id);
  return agent && agentInfoOf(agent);
}

function agentInfoOf({ schedule, profile, ...agent }: Agent): t.ValueOf<typeof agentInfo> {
  return {
    ...agent,
    owner: agent.owner,
    compiled_hash: agent.compiledHash,
    system_prompt: agent.systemPrompt,
    tool_operator: agent.toolOperator,
    native_allowlist: agent.nativeAllowlist,
    schedule: schedule && { interval_blocks: schedule.intervalBlocks, allow_parallel: schedule.allowParallel },
    description: profile?.description ?? "",
    avatar_uri: profile?.avatarUri ?? "",
    tags: profile?.tags ?? [],
  };
}

const BY_AGENT = {
  hasher: "Blake2128Concat",
  key: accountId,
  keys: ({ runtime }: View): AccountId[] => runtime.agents.all().map(({ account }) => account),
} as const;

export const agents: Pallet = {
  crate: "pallet_agents",
  index: 20,
  calls: {
    register_ship_agent: call(
      { mode, value: balance, payload: t.hexBytes, salt: t.hexBytes },
      CALL_WEIGHT,
      ({ runtime, signer }, { value, ...rest }) =>
        calls.registerShipAgent(runtime, signer, { ...rest, endowment: value }),
    ),
    call_agent: call(
      { agent_id: accountId, value: balance, input: t.bytes },
      CALL_WEIGHT,
      ({ runtime, signer }, args) => calls.callAgent(runtime, signer, args.agent_id, args.value, args.input),
    ),
    update_agent: call(
      {
        agent_id: accountId,
        maybe_name: t.option(t.utf8),
        maybe_system_prompt: t.option(t.utf8),
        maybe_tools: t.option(t.vector(tool)),
        maybe_compiled: t.option(t.hexBytes),
        maybe_tool_operator: t.option(accountId),
        maybe_active: t.option(t.bool),
        maybe_schedule_interval_blocks: t.option(t.u32),
      },
      CALL_WEIGHT,
      ({ runtime, signer }, args) =>
        calls.updateAgent(runtime, signer, args.agent_id, {
          name: args.maybe_name,
          systemPrompt: args.maybe_system_prompt,
          tools: args.maybe_tools,
          compiled: args.maybe_compiled,
          toolOperator: args.maybe_tool_operator,
          active: args.maybe_active,
          scheduleIntervalBlocks: args.maybe_schedule_interval_blocks,
        }),
    ),
    set_agent_metadata: call(
      { agent_id: accountId, ...PROFILE },
      CALL_WEIGHT,
      ({ runtime, signer }, { agent_id, description, avatar_uri, tags }) =>
        calls.setAgentMetadata(runtime, signer, agent_id, { description, avatarUri: avatar_uri, tags }),
    ),
    cancel_run: call({ run_id: runId }, CALL_WEIGHT, ({ runtime, signer }, { run_id }) =>
      calls.cancelRun(runtime, signer, run_id),
    ),
    resume_agent_run: call({ run_id: runId, input: t.bytes }, CALL_WEIGHT, ({ runtime, signer }, { run_id, input }) =>
      calls.resumeAgentRun(runtime, signer, run_id, input),
    ),
  },
  events: {
    Registered: {
      agent_id: accountId,
      owner: t.option(accountId),
      mode,
      name: t.utf8,
      compiled_hash: h256,
      evm_address: h160,
      version: t.u32,
      endowment: balance,
      tools_count: t.u32,
      system_prompt_hash: h256,
      input_schema_hash: t.option(h256),
      models: t.vector(h256),
    },
    Updated: { agent_id: accountId, version: t.u32 },
    MetadataSet: { agent_id: accountId },
    RunStarted: { run_id: runId, trigger },
    RunCompleted: { run_id: runId, output: t.hexBytes },
    RunFailed: { run_id: runId, reason: t.utf8 },
    SkillActivated: { run_id: runId, name: t.utf8 },
  },
  inventedEvents: {
    RequestQueued: { request_id: t.u64, run_id: runId, requester: h160 },
    RunExpired: { run_id: runId },
    RunCancelled: { run_id: runId },
    RunResumed: { run_id: runId },
    CallbackDelivered: { request_id: t.u64 },
    CallbackFailed: { request_id: t.u64 },
    ScheduledRunSkipped: { agent_id: accountId, reason: t.names("primitives::ScheduledRunSkipReason", SKIP_REASONS) },
    RunPaused: { run_id: runId, reason: t.names("primitives::PauseReason", ["WaitingForResource"]) },
    EffectQueued: TOOL_CALL,
    EffectSettled: {
      ...TOOL_CALL,
      success: t.bool,
      details: t.names("primitives::EffectDetails", ["Inline", "Queued"]),
    },
    BudgetEscrowed: { run_id: runId, from: accountId, amount: balance },
    BudgetRefunded: { run_id: runId, to: accountId, amount: balance },
  },
  errors: [
    "InvalidMessageEncoding",
    "EmptyNodes",
    "InvalidEntry",
    "ManagedAgentCannotSchedule",
    "NativeAllowlistContainsUnknown",
    "TooManyNativeAllowlistEntries",
    "ToolNameCollidesWithNative",
    "SkillReferencesUnknownTool",
    "NotAgentOwner",
    "AgentInactive",
    // The names from here on are ours.
    "AgentNotFound",
    "AgentAlreadyExists",
    "InsufficientRunBudget",
    "DescriptionTooLong",
    "TooManyTags",
    "TagTooLong",
    "RunNotFound",
    "RunAlreadyEnded",
    "RunNotWaitingForInput",
    "CallbackNotRequester",
    "CallbackValueUnfunded",
  ],
  storage: {
    Agents: storageMap(BY_AGENT, agentInfo, readAgentInfo),
    NextRunSeq: storageMap(BY_AGENT, t.u64, ({ runtime }, id) => runtime.runs.nextSeq(id) || undefined, 0n),
  },
};

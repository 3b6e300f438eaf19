import type { Registration } from "../../protocol/backend";
import type { AgentUpdate, RunKey } from "../../protocol/lifecycle";
import { findProfileError, type Profile } from "../../protocol/profile";
import { isSettled } from "../../protocol/requests";
import type { AccountId, Hex } from "../../protocol/types";
import { KEEP_ALIVE } from "../ledger/balances";
import type { PalletError } from "../ledger/pallet-error";
import type { Runtime } from "../runtime";
import { type Agent, assertValidAgent, decodePayload } from "./agents";
import { agentsError, emitAgentsEvent } from "./environment";
import type { Run } from "./runs";

// The Agents pallet's calls. Each takes the account that signed it, and the caller rolls the state back if it throws.

export function registerShipAgent(
  { agents, heartbeats }: Runtime,
  signer: AccountId,
  registration: Registration,
): Agent {
  const agent = agents.register(signer, registration);
  heartbeats.reschedule(agent);
  return agent;
}

/** The run starts within the call. Its caller pays for a managed agent's run; any other agent pays for its own. */
export function callAgent(runtime: Runtime, signer: AccountId, id: AccountId, value: bigint, input: Uint8Array): Run {
  const { mode } = runtime.agents.getActive(id);
  runtime.balances.transfer(signer, id, value, KEEP_ALIVE);
  const payer = mode === "managed" ? signer : id;
  return runtime.runs.startNow({ agent: id, input, trigger: "Extrinsic", payer, caller: signer });
}

export function updateAgent(runtime: Runtime, signer: AccountId, id: AccountId, update: AgentUpdate): void {
  const agent = runtime.agents.get(id);
  if (signer !== agent.owner) throw notOwner(agent, "update it");
  const updated: Agent = {
    ...agent,
    ...(update.compiled === undefined ? {} : graphOf(update.compiled, agent)),
    name: update.name ?? agent.name,
    systemPrompt: update.systemPrompt ?? agent.systemPrompt,
    tools: update.tools ?? agent.tools,
    toolOperator: update.toolOperator ?? agent.toolOperator,
    active: update.active ?? agent.active,
    schedule: scheduleOf(agent, update.scheduleIntervalBlocks),
  };
  assertValidAgent(updated, agent.mode);
  runtime.agents.change(id, updated);
  if (update.scheduleIntervalBlocks !== undefined) runtime.heartbeats.reschedule(updated);
  emitAgentsEvent(runtime, "Updated", { agent_id: id, version: updated.version });
}

export function setAgentMetadata(runtime: Runtime, signer: AccountId, id: AccountId, profile: Profile): void {
  const agent = runtime.agents.get(id);
  if (signer !== agent.owner && signer !== id) throw notOwner(agent, "set its profile");
  const refusal = findProfileError(profile);
  if (refusal !== undefined) throw agentsError(refusal.name, refusal.message);
  runtime.agents.change(id, { profile });
  emitAgentsEvent(runtime, "MetadataSet", { agent_id: id });
}

export function cancelRun(runtime: Runtime, signer: AccountId, key: RunKey): void {
  runtime.runs.cancel(controlledRun(runtime, signer, key), `${signer} cancelled it`);
}

/** With no model to ask for input, the only runs that wait for it are those scripted as `manual`. */
export function resumeAgentRun(runtime: Runtime, signer: AccountId, key: RunKey, input: Uint8Array): void {
  const run = controlledRun(runtime, signer, key);
  if (run.status !== "running" || run.step.kind !== "manual") {
    throw agentsError(
      "RunNotWaitingForInput",
      `Run ${key.seq} does not wait for input, so there is nothing to resume.`,
    );
  }
  runtime.runs.resume(run, input);
}

export function findRun({ runs }: Runtime, key: RunKey): Run {
  const run = runs.find(key);
  if (run === undefined) throw agentsError("RunNotFound", `The agent ${key.agent} has no run ${key.seq}.`);
  return run;
}

/** An unfinished run, which its agent's owner and whoever called for it may cancel or resume. */
function controlledRun(runtime: Runtime, signer: AccountId, key: RunKey): Run {
  const agent = runtime.agents.get(key.agent);
  const run = findRun(runtime, key);
  if (signer !== agent.owner && signer !== run.caller) throw notOwner(agent, "control a run that another started");
  if (isSettled(run)) throw agentsError("RunAlreadyEnded", `Run ${key.seq} is already ${run.status}.`);
  return run;
}

function graphOf(payload: Hex, { version }: Agent): Partial<Agent> {
  const { entry, stateFields, nodes, inputSchema, compiledHash } = decodePayload(payload);
  return { entry, stateFields, nodes, inputSchema, compiledHash, version: version + 1 };
}

function scheduleOf({ schedule }: Agent, intervalBlocks: number | undefined): Agent["schedule"] {
  if (intervalBlocks === undefined) return schedule;
  return intervalBlocks === 0 ? undefined : { intervalBlocks, allowParallel: schedule?.allowParallel ?? false };
}

function notOwner({ owner }: Agent, action: string): PalletError {
  const who = owner === undefined ? "The agent is sovereign, so no other account" : `No account but its owner ${owner}`;
  return agentsError("NotAgentOwner", `${who} can ${action}.`);
}

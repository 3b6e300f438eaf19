import { accountIdToAddress, accountIdToSs58 } from "../../protocol/account-id";
import { deriveAgentId, modelIdFromTag } from "../../protocol/agent-id";
import { formatThe } from "../../protocol/amounts";
import type { Registration } from "../../protocol/backend";
import type { Profile } from "../../protocol/profile";
import { quote } from "../../protocol/terminal-text";
import type { AccountId, Hex } from "../../protocol/types";
import { registrationCall } from "../live/pallet-calls";
import { assertSameMode, type RegisteredAgent, type RegisterOptions, readTerms } from "../register-agent";
import type { Inclusion } from "../substrate/types";
import { assertCanSpend, sendPayment } from "./accounts";
import { metadataCall, readProfile } from "./agent-calls";
import {
  type AgentDetails,
  describeTools,
  findAgentDetails,
  getAgentDetails,
  mayCallContracts,
  type NativeTools,
} from "./agent-details";
import type { BuiltAgent } from "./agent-source";
import { AllowlistMismatchError } from "./errors";
import type { Journal } from "./journal";
import type { Operator } from "./operator";
import { newestFirst } from "./records";
import type { AgentRecord } from "./schemas";
import { resumeExtrinsic, sendExtrinsic } from "./send-extrinsic";

export interface RegisterRequest extends Omit<RegisterOptions, "mode"> {
  agent: BuiltAgent;
  /** For its record. */
  source: string;
  /** Overrides the directory's. */
  profile?: Partial<Profile>;
  dryRun?: boolean;
}

export interface RegisterOutcome extends RegisteredAgent, Pick<Registration, "mode" | "salt"> {
  /** `existing` and `dry-run` cost no endowment. */
  status: "registered" | "existing" | "dry-run";
  deployer: AccountId;
  /** In planck. */
  endowment: bigint;
  nativeTools: NativeTools;
  extrinsicHash?: Hex;
  blockNumber?: number;
}

/** Registers an agent, records it, checks what the chain made of it and sets its profile. Each step is done once. */
export async function register(operator: Operator, request: RegisterRequest): Promise<RegisterOutcome> {
  const { client } = operator;
  const { agent, source } = request;
  const { name, compiledHash, nativeTools } = agent;
  const terms = readTerms(agent.mode, request, client.isSimulated);
  const { mode, salt } = terms;
  const profile = readProfile(
    { description: agent.description ?? "", avatarUri: "", tags: agent.tags ?? [] },
    request.profile,
  );
  agent.warnings.forEach(client.warn);

  const substrate = client.getSubstrate();
  const { id: deployer } = await substrate.getSigner();
  const predicted = deriveAgentId({ deployer, compiledHash, salt });
  const outcomeOf = (id: AccountId, status: RegisterOutcome["status"]): RegisterOutcome => {
    const identity = { id, ss58: accountIdToSs58(id), address: accountIdToAddress(id) };
    const endowment = status === "existing" ? 0n : terms.endowment;
    return { status, ...identity, name, mode, compiledHash, deployer, salt, endowment, nativeTools };
  };

  const records = await operator.getRecords();
  const existing =
    (await findAgentDetails(substrate, predicted)) ?? (await findUpdated(operator, { deployer, salt, compiledHash }));
  if (existing !== undefined) {
    assertSameMode(existing, mode);
    warnIfChanged(operator, existing, request);
  } else await warnBeforeRegistering(operator, agent, records.agents.has(predicted));
  const expected = existing?.id ?? predicted;
  if (request.dryRun) {
    if (existing !== undefined) return { ...outcomeOf(expected, "existing"), name: existing.name };
    consequencesOf(agent).forEach(client.warn);
    await assertCanSpend(substrate, terms.endowment);
    return outcomeOf(predicted, "dry-run");
  }

  // The endowment is no part of the intent: a rerun that names another must still find the first payment.
  const journal = await operator.openJournal(`register ${name}`, ["register", predicted]);
  const inclusion = existing
    ? undefined
    : await sendRegistration(operator, journal, agent, { ...terms, payload: agent.payload });
  const { agent_id: id = expected, endowment = terms.endowment } = (inclusion && registeredEvent(inclusion)) ?? {};
  if (id !== expected)
    client.warn(`The chain derives addresses in another way than the kit, which predicted ${predicted}.`);

  const details = await getAgentDetails(substrate, id);
  assertSameMode(details, mode);
  const recordedAt = new Date().toISOString();
  records.agents.write(id, {
    id,
    ss58: details.ss58,
    name: details.name,
    alias: agent.id,
    mode,
    deployer,
    compiledHash,
    salt,
    source,
    recordedAt,
  });
  checkAllowlist(operator, nativeTools, details);
  await setFirstProfile(operator, journal, details, profile);
  if (inclusion === undefined) return { ...outcomeOf(id, "existing"), name: details.name };
  return {
    ...outcomeOf(id, "registered"),
    endowment,
    extrinsicHash: inclusion.hash,
    blockNumber: inclusion.blockNumber,
  };
}

/** An update keeps an agent's address, so what it now is no longer predicts where it is. */
async function findUpdated(
  operator: Operator,
  { deployer, salt, compiledHash }: Pick<AgentRecord, "deployer" | "salt" | "compiledHash">,
): Promise<AgentDetails | undefined> {
  for (const record of newestFirst((await operator.getRecords()).agents.all())) {
    if (record.deployer !== deployer || record.salt !== salt) continue;
    const agent = await findAgentDetails(operator.client.getSubstrate(), record.id);
    if (agent?.compiledHash === compiledHash) return agent;
  }
  return undefined;
}

function warnIfChanged({ client }: Operator, found: AgentDetails, { agent, source }: RegisterRequest): void {
  const prompts = [found.systemPrompt, agent.prompt].flatMap((prompt) => prompt?.trim() ?? []);
  const changed = [
    found.name !== agent.name && "name",
    new Set(prompts).size > 1 && "system prompt",
    found.compiledHash !== agent.compiledHash && "payload",
  ].filter((part) => part !== false);
  if (changed.length === 0) return;
  client.warn(
    `On the chain, ${quote(found.name)} differs from ${quote(source)} in its ${changed.join(" and ")}. ` +
      "`hardhat theseus update` applies the files to it, and another --salt registers a new agent.",
  );
}

/** What a real chain's user has to accept first. */
function consequencesOf({ name, mode, nativeTools }: BuiltAgent): string[] {
  return [
    mode === "sovereign" &&
      `${quote(name)} will be sovereign. It will have no owner, so nobody can ever update or stop it.`,
    mayCallContracts(nativeTools) &&
      `${quote(name)} ${nativeTools === "unknown" ? "may" : "will"} be allowed contracts.call, so a prompt could make ` +
        "it call any contract as itself, your callback included. `native-tools: []` in tools.yaml forbids that.",
  ].filter((consequence) => consequence !== false);
}

async function sendRegistration(
  operator: Operator,
  journal: Journal,
  agent: BuiltAgent,
  registration: Registration,
): Promise<Inclusion> {
  const resumed = await resumeExtrinsic(operator, journal, "register");
  if (resumed !== undefined) return resumed;
  const { mode, endowment } = registration;
  if (!operator.client.isSimulated) await operator.confirm(consequencesOf(agent));
  operator.progress(`Registering ${quote(agent.name)} as ${mode}, with an endowment of ${formatThe(endowment)}`);
  return sendPayment(operator, journal, "register", registrationCall(registration), endowment);
}

async function warnBeforeRegistering(
  { client }: Operator,
  { name, model }: BuiltAgent,
  isRecorded: boolean,
): Promise<void> {
  if (isRecorded) client.warn(`${quote(name)} was registered here before, and is gone. The chain has been reset.`);
  const substrate = client.getSubstrate();
  if (model === undefined || client.isSimulated || !(await substrate.has("method", "ModelsApi", "get_model"))) return;
  if ((await substrate.callApi("ModelsApi", "get_model", [modelIdFromTag(model)])) === undefined) {
    client.warn(`This chain has no model ${quote(model)}, so it is likely to refuse the agent.`);
  }
}

function registeredEvent({ events }: Inclusion): { agent_id?: AccountId; endowment?: bigint } | undefined {
  return events.find(({ pallet, name }) => pallet === "Agents" && name === "Registered")?.fields;
}

/** No public payload has an allowlist, so the kit's encoding of one is trusted only once the chain shows it. */
function checkAllowlist({ client }: Operator, sent: NativeTools, { name, ss58, nativeTools }: AgentDetails): void {
  if (sent === "unknown" || describeTools(sent) === describeTools(nativeTools)) return;
  if (nativeTools === "unknown") {
    if (sent === "all") return;
    return client.warn(`This chain does not show allowlists, so that of ${quote(name)} could not be checked.`);
  }
  throw new AllowlistMismatchError(
    `${quote(name)} is registered as ${ss58}, but its native tools there are ${quote(describeTools(nativeTools))} and ` +
      `not ${quote(describeTools(sent))}. Let no contract trust it. Build it with --compiler, under another --salt.`,
  );
}

/** A profile that is already there may have been set since, so only `hardhat theseus metadata` replaces one. */
async function setFirstProfile(
  operator: Operator,
  journal: Journal,
  agent: AgentDetails,
  profile: Profile,
): Promise<void> {
  const textOf = ({ description, avatarUri, tags }: Profile): string =>
    [description, avatarUri, ...tags].join("\n").trim();
  if (textOf(profile) === "" || textOf(profile) === textOf(agent.profile)) return;
  if (agent.owner === undefined) {
    operator.client.warn("The profile was not set: only a sovereign agent itself can set its own.");
  } else if (textOf(agent.profile) !== "") {
    operator.client.warn("The agent has another profile on the chain. `hardhat theseus metadata` replaces it.");
  } else await sendExtrinsic(operator, journal, "profile", metadataCall(agent.id, profile));
}

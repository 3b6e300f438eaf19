import { accountIdToAddress } from "../../protocol/account-id";
import { deriveAgentId, hashPayload } from "../../protocol/agent-id";
import type { Registration } from "../../protocol/backend";
import { blake2b256 } from "../../protocol/blake2";
import {
  type AgentMode,
  type CompiledAgent,
  decodeCompiledAgent,
  encodeTypeSpec,
  InvalidPayloadError,
  modelIdsOf,
} from "../../protocol/compiled-agent";
import type { Profile } from "../../protocol/profile";
import { findRegistrationError } from "../../protocol/registration";
import type { AccountId, Address, Hex } from "../../protocol/types";
import type { Table } from "../ledger/state";
import { agentsError, emitAgentsEvent, type TheseusEnvironment } from "./environment";

export interface Agent extends CompiledAgent {
  account: AccountId;
  address: Address;
  mode: AgentMode;
  owner?: AccountId;
  compiledHash: Hex;
  toolOperator?: AccountId;
  profile?: Profile;
}

/** The Agents pallet's register of agents. */
export class Agents {
  private readonly agents: Table<AccountId, Agent>;

  constructor(private readonly env: TheseusEnvironment) {
    this.agents = env.state.table();
  }

  find(account: AccountId): Agent | undefined {
    return this.agents.get(account);
  }

  get(account: AccountId): Agent {
    const agent = this.find(account);
    if (agent === undefined) {
      throw agentsError("AgentNotFound", `No agent has the id ${account}. Register it first, and pass its 32-byte id.`);
    }
    return agent;
  }

  getActive(account: AccountId): Agent {
    const agent = this.get(account);
    if (agent.active) return agent;
    throw agentsError("AgentInactive", "The agent is inactive. Its owner can activate it with update_agent.");
  }

  all(): Agent[] {
    return [...this.agents.values()];
  }

  /** `register_ship_agent`. The caller rolls the state back if it throws. */
  register(deployer: AccountId, { mode, endowment, payload, salt }: Registration): Agent {
    const compiled = decodePayload(payload);
    assertValidAgent(compiled, mode);
    const { compiledHash } = compiled;
    const account = deriveAgentId({ deployer, compiledHash, salt });
    if (this.agents.has(account)) {
      throw agentsError(
        "AgentAlreadyExists",
        "That deployer has registered this payload with this salt. Change the salt.",
      );
    }

    const { balances, revive, assumptions } = this.env;
    if (endowment > 0n) balances.transfer(deployer, account, endowment, { keepAlive: true });
    if (assumptions.get().agentMapped) revive.mapAccount(account, { free: true });
    const owner = mode === "sovereign" ? undefined : deployer;
    const agent: Agent = { ...compiled, account, address: accountIdToAddress(account), mode, owner };
    this.agents.set(account, agent);
    emitAgentsEvent(this.env, "Registered", {
      agent_id: account,
      owner,
      mode,
      name: agent.name,
      compiled_hash: compiledHash,
      evm_address: agent.address,
      version: agent.version,
      endowment,
      tools_count: agent.tools.length,
      system_prompt_hash: blake2b256(Buffer.from(agent.systemPrompt)),
      input_schema_hash: agent.inputSchema && blake2b256(encodeTypeSpec(agent.inputSchema)),
      models: modelIdsOf(agent),
    });
    return agent;
  }

  change(account: AccountId, changes: Partial<Agent>): void {
    this.agents.set(account, { ...this.get(account), ...changes });
  }
}

export function decodePayload(payload: Hex): CompiledAgent & { compiledHash: Hex } {
  try {
    return { ...decodeCompiledAgent(payload), compiledHash: hashPayload(payload) };
  } catch (error) {
    throw error instanceof InvalidPayloadError ? agentsError("InvalidMessageEncoding", error.message) : error;
  }
}

export function assertValidAgent(agent: CompiledAgent, mode: AgentMode): void {
  const refusal = findRegistrationError(agent, mode);
  if (refusal !== undefined) throw agentsError(refusal.name, refusal.message);
}

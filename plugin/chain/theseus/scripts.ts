import { type Equipment, PLACEHOLDER_ANSWER, type Script, type Step } from "../../protocol/simulation";
import type { AccountId } from "../../protocol/types";
import type { State, Table } from "../ledger/state";
import type { Agent } from "./agents";

/** What each agent will do, in place of a model. It is state, so a snapshot rewinds a sequence too. */
export class Scripts {
  /** For an agent with no script. It is no part of the state, so it outlasts a reset. */
  fallback: Step = { kind: "answer", output: Buffer.from(PLACEHOLDER_ANSWER) };
  private readonly scripts: Table<AccountId, { script: Script; taken: number }>;
  private readonly equipment: Table<AccountId, Equipment>;

  constructor(state: State) {
    this.equipment = state.table();
    this.scripts = state.table();
  }

  set(agent: AccountId, script: Script): void {
    this.scripts.set(agent, { script, taken: 0 });
  }

  equip(agent: AccountId, { model, tools }: Equipment): void {
    const before = this.equipmentOf(agent);
    this.equipment.set(agent, { model: model ?? before.model, tools: tools ?? before.tools });
  }

  equipmentOf(agent: AccountId): Equipment {
    return this.equipment.get(agent) ?? {};
  }

  takeStep(agent: Agent): Step {
    const entry = this.scripts.get(agent.account);
    if (entry === undefined) return this.fallback;
    const { script, taken } = entry;
    if (taken >= script.steps.length) return script.rest;
    this.scripts.set(agent.account, { script, taken: taken + 1 });
    return script.steps[taken];
  }
}

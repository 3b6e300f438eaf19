import { type AgentDefinition, type InlineAgent, toDefinition } from "../../agents/definition";
import type { AgentRequest } from "../../protocol/requests";
import type { RunContext } from "../../protocol/simulation";
import type { AccountId } from "../../protocol/types";
import { inject } from "../inject";
import type { Reply, Responder } from "../responder";
import type { TestAgent } from "../test-agent";
import type { ModelHost } from "./host";
import { chosenMode } from "./mode";
import type { ModelOptions } from "./options";
import type { SeenAnswer } from "./record-answer";

export type ModelResponder = (run: RunContext) => Promise<string | Uint8Array>;

/** A project's model responders. The modules that do their work load when one is first used. */
export class Models {
  private readonly optionsOf = new WeakMap<object, ModelOptions>();
  private readonly followed = new Map<AccountId, { definition: AgentDefinition; options: ModelOptions }>();

  constructor(private readonly host: ModelHost) {}

  responder(given: ModelOptions = {}): ModelResponder {
    const { mergeOptions } = require("./options") as typeof import("./options");
    const { ModelRun } = require("./model-run") as typeof import("./model-run");
    const options = mergeOptions(this.host.configured, given);
    const respond: ModelResponder = async (run) =>
      new ModelRun(this.host, options, chosenMode() ?? "replay", run).answer();
    this.optionsOf.set(respond, options);
    return respond;
  }

  /** For runs with no waiter to throw to: whatever goes wrong fails the run, and is its reason. */
  unattendedResponder(): (run: RunContext) => Promise<Reply> {
    const respond = this.responder();
    return (run) => respond(run).catch((error: Error) => inject.failedRun(error.message));
  }

  /** On a real chain, notes whose answers `record` is to keep: those of an agent whose responder is a model. */
  follow(agent: AccountId, definition: AgentDefinition, responder: Responder): void {
    const options = typeof responder === "function" ? this.optionsOf.get(responder) : undefined;
    if (options === undefined) this.followed.delete(agent);
    else this.followed.set(agent, { definition, options });
  }

  /** Follows an agent under its first responder and each later one. */
  followResponders(agent: TestAgent, source: InlineAgent | AgentDefinition, first?: Responder): TestAgent {
    const definition = toDefinition(source);
    if (first !== undefined) this.follow(agent.id, definition, first);
    return {
      ...agent,
      respond: async (responder, options) => {
        await agent.respond(responder, options);
        this.follow(agent.id, definition, responder);
      },
    };
  }

  /** A failed run says nothing of the model, so it is not kept. */
  observe({ agent, prompt, result }: Pick<AgentRequest, "agent" | "prompt"> & { result?: ObservedResult }): void {
    const followed = this.followed.get(agent);
    if (followed === undefined || prompt === undefined || !result?.success || chosenMode() !== "record") return;
    const { recordAnswer } = require("./record-answer") as typeof import("./record-answer");
    recordAnswer(this.host, followed.options, followed.definition, { prompt, output: result.output });
  }
}

type ObservedResult = Pick<SeenAnswer, "output"> & { success: boolean };

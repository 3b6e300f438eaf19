import { resolve } from "node:path";

import { type AgentDefinition, type InlineAgent, readAgent } from "../agents";
import type { CallbackResult } from "../client/callback-result";
import { bindActions, type TheseusActions } from "../client/client";
import { InvalidArgumentError } from "../client/errors";
import type { TransactionLike } from "../client/get-requests";
import { waitForCallback } from "../client/wait-for-callback";
import type { Assumptions } from "../protocol/assumptions";
import type { AgentRequest } from "../protocol/requests";
import { quote } from "../protocol/terminal-text";
import type { ViemClients } from "./accounts";
import { type Connection, simulationFor } from "./connection";
import { type CallbackEstimate, estimateCallback } from "./estimate-callback";
import { inject } from "./inject";
import type { ModelResponder, Models } from "./models";
import type { ModelOptions } from "./models/options";
import { createPrecompileHelpers, type PrecompileHelpers } from "./precompile-helpers";
import { type Reply, toEnding } from "./responder";
import { registerTestAgent, type TestAgent, type TestAgentOptions } from "./test-agent";

/** `hre.theseus`. */
export interface TheseusHelpers extends Omit<TheseusActions, "registerAgent">, PrecompileHelpers {
  /** Whether this is the embedded chain, in this process or behind `hardhat node`, and not a real one. */
  readonly isSimulated: boolean;

  /** Behaviours to pass as a responder: a failed run, a delay, a sequence and so on. */
  readonly inject: typeof inject;

  /**
   * A responder that replays what a real model said. Under `--models record` it first asks the model for whatever is
   * not yet recorded, and under `--models live` it always asks. Without one of those, nothing reaches the network.
   *
   * @example
   * const judge = await hre.theseus.registerAgent("agents/judge", { respond: hre.theseus.model() });
   */
  model(options?: ModelOptions): ModelResponder;

  /**
   * Registers an agent from its directory, relative to the project's root, or inline. Registering an identical agent
   * again returns the existing one, with the new responder, and pays nothing.
   *
   * @example
   * const judge = await hre.theseus.registerAgent("agents/judge", { respond: ({ prompt }) => "YES" });
   */
  registerAgent(agent: string | InlineAgent, options?: TestAgentOptions): Promise<TestAgent>;

  /** The requests whose run has not ended, oldest first. Simulated chains only. */
  getPendingRequests(): Promise<AgentRequest[]>;

  /** Answers a pending request now, whatever its agent's responder, and waits for its callback. Simulated chains only. */
  answerRequest(requestId: bigint, reply: Reply): Promise<CallbackResult>;

  /** Dry-runs a pending request's callback with this answer, and recommends limits. Simulated chains only. */
  estimateCallback(source: bigint | TransactionLike, answer: Reply): Promise<CallbackEstimate>;

  /** The reading of each assumption that the chain now follows. Simulated chains only. */
  getAssumptions(): Promise<Assumptions>;

  /** Switches assumptions to other readings. A revert to a snapshot switches them back. Simulated chains only. */
  assume(changes: Partial<Assumptions>): Promise<void>;
}

export function createHelpers(
  connection: Connection,
  projectRoot: string,
  viem: ViemClients,
  models: Models,
): TheseusHelpers {
  return {
    ...bindActions(connection),
    ...createPrecompileHelpers(connection, viem),
    get isSimulated() {
      return connection.isSimulated;
    },
    inject,
    model: (options) => models.responder(options),
    async registerAgent(agent, options) {
      const source = typeof agent === "string" ? readDirectory(connection, resolve(projectRoot, agent)) : agent;
      const registered = await registerTestAgent(connection, source, options);
      return connection.isSimulated ? registered : models.followResponders(registered, source, options?.respond);
    },
    getPendingRequests: async () => simulationFor(connection, "getPendingRequests").getPendingRequests(),
    async answerRequest(requestId, reply) {
      if (typeof requestId !== "bigint") {
        throw new InvalidArgumentError(`A request id is a bigint, such as 0n, not ${quote(requestId)}.`);
      }
      await simulationFor(connection, "answerRequest").endRequest(requestId, toEnding(reply));
      return waitForCallback(connection, requestId);
    },
    estimateCallback: (source, answer) => estimateCallback(connection, source, answer),
    getAssumptions: async () => simulationFor(connection, "getAssumptions").getAssumptions(),
    assume: async (changes) => simulationFor(connection, "assume").setAssumptions(changes),
  };
}

/** An agent that lists no native tools has them all, which its author may not know. */
function readDirectory(connection: Connection, directory: string): AgentDefinition {
  const definition = readAgent(directory);
  if (definition.locations["native-tools"] === undefined) {
    connection.warn(
      `The agent ${quote(definition.name)} lists no native-tools, so it has them all, and a prompt could make it forge ` +
        "a callback through contracts.call. Add a tools.yaml with native-tools: [], or native-tools: all if you mean it.",
    );
  }
  return definition;
}

import type { AgentDefinition, InlineAgent } from "../agents";
import { assertOptions } from "../client/options";
import { readAmount, registerAgent, type RegisteredAgent, type RegisterOptions } from "../client/register-agent";
import { PLACEHOLDER_ANSWER } from "../protocol/simulation";
import type { SuppliedTool } from "../protocol/tool-calls";
import { type Connection, simulationFor } from "./connection";
import { isFailure } from "./inject";
import { type Responder, toScript } from "./responder";
import { createRunHelpers, type RunHelpers } from "./run-helpers";
import { explainingReverts, readSuppliedTools } from "./tool-setup";

export interface TestAgentOptions extends RegisterOptions {
  /** What answers on a simulated chain. A real chain ignores it, since its model answers. Default: a placeholder. */
  respond?: Responder;
  /** Blocks from a request to its callback on a simulated chain. Default: 10. */
  delayBlocks?: number;
  /** What carries out its common and bring-your-own tools on a simulated chain, by their names in tools.yaml. */
  tools?: Record<string, SuppliedTool>;
}

const OPTION_NAMES: readonly string[] = ["respond", "delayBlocks", "tools", "mode", "endowment", "salt"];

export interface TestAgent extends RegisteredAgent, RunHelpers {
  /** Replaces the responder, for the requests made from now on. */
  respond(responder: Responder, options?: { delayBlocks?: number }): Promise<void>;
  /** Its requests wait in the queue until it is activated or they expire. Simulated chains only. */
  deactivate(): Promise<void>;
  activate(): Promise<void>;
  /** Sets what it can spend: text such as `"5 THE"`, or planck. With `0n` it is unfunded. Simulated chains only. */
  setBalance(amount: string | bigint): Promise<void>;
}

export async function registerTestAgent(
  connection: Connection,
  source: InlineAgent | AgentDefinition,
  options: TestAgentOptions = {},
): Promise<TestAgent> {
  assertOptions("registerAgent", options, OPTION_NAMES);
  const scriptOf = (responder: Responder, delayBlocks = options.delayBlocks) => {
    if (isFailure(responder)) simulationFor(connection, "Injecting a failure");
    return explainingReverts(connection, toScript(responder, delayBlocks));
  };
  // Read first, so that a bad responder costs no registration.
  const isScripted = options.respond !== undefined || options.delayBlocks !== undefined;
  const script = isScripted ? scriptOf(options.respond ?? PLACEHOLDER_ANSWER) : undefined;
  const tools = options.tools === undefined ? undefined : readSuppliedTools(source, options.tools);

  const agent = await registerAgent(connection, source, options);
  const { id } = agent;
  await connection.simulation?.equipAgent(id, { model: source.model, tools });
  if (script !== undefined) await connection.simulation?.setScript(id, script);
  return {
    ...agent,
    ...createRunHelpers(connection, agent),
    async respond(responder, timing = {}) {
      assertOptions("respond", timing, ["delayBlocks"]);
      const next = scriptOf(responder, timing.delayBlocks);
      await connection.simulation?.setScript(id, next);
    },
    deactivate: async () => simulationFor(connection, "deactivate").setAgentActive(id, false),
    activate: async () => simulationFor(connection, "activate").setAgentActive(id, true),
    setBalance: async (amount) => simulationFor(connection, "setBalance").setAgentBalance(id, readAmount(amount)),
  };
}

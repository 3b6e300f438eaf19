import { encodeAgent, readAgent } from "../../plugin/agents";
import { InvalidArgumentError } from "../../plugin/client/errors";
import type { AgentDetails } from "../../plugin/client/operations/agent-details";
import { isAgentDirectory } from "../../plugin/client/operations/find-agent";
import { sessionOf } from "../../plugin/hardhat/environment";
import { quote } from "../../plugin/protocol/terminal-text";
import { chosenMode } from "../../plugin/testing/models/mode";
import { toScript } from "../../plugin/testing/responder";
import type { Command } from "./command";

export interface ModelArguments {
  agent?: string;
  models?: string;
  noWait: boolean;
}

/**
 * Has a model or a recording answer for the agent on the embedded chain, or has a real chain's answer recorded. Where
 * neither applies, the flag is refused and the environment variable is ignored.
 */
export async function useModels(
  command: Command,
  args: ModelArguments,
  agent: AgentDetails | undefined,
  { hasWaiter }: { hasWaiter: boolean },
): Promise<void> {
  if (chosenMode() === undefined) return;
  const obstacle = findObstacle(command, args);
  if (obstacle !== undefined || agent === undefined) {
    if (args.models !== undefined) throw new InvalidArgumentError(`--models ${obstacle}`);
    return;
  }
  const { models, connection } = sessionOf(command.hre);
  const definition = readAgent(args.agent as string);
  if (connection.simulation !== undefined) {
    await connection.simulation.equipAgent(agent.id, { model: definition.model });
    const responder = hasWaiter ? models.responder() : models.unattendedResponder();
    return connection.simulation.setScript(agent.id, toScript(responder));
  }
  if (encodeAgent(definition, { simulated: true }).compiledHash !== agent.compiledHash) {
    throw new InvalidArgumentError(
      `${quote(args.agent)} does not build the agent that is on the chain, so its answer cannot be recorded for it. Update the agent, or ask without recording.`,
    );
  }
  models.follow(agent.id, definition, models.responder());
}

function findObstacle({ isEmbedded, client }: Command, { agent, noWait }: ModelArguments): string | undefined {
  if (!isEmbedded && client.isSimulated) return "belongs on the node, which answers here: `hardhat node --models …`.";
  if (!isEmbedded && chosenMode() !== "record") return "can only be record on a real chain, whose own model answers.";
  if (agent === undefined || !isAgentDirectory(agent)) return "needs the agent's directory as --agent.";
  return noWait ? "needs the answer. Drop --no-wait." : undefined;
}

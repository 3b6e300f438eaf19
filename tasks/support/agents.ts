import { type AgentDetails, getAgentDetails } from "../../plugin/client/operations/agent-details";
import { buildAgent } from "../../plugin/client/operations/agent-source";
import { AgentNotFoundError } from "../../plugin/client/operations/errors";
import { findAgent, isAgentDirectory } from "../../plugin/client/operations/find-agent";
import { register } from "../../plugin/client/operations/register";
import { DEVNET_NETWORK } from "../../plugin/hardhat/networks";
import { quote } from "../../plugin/protocol/terminal-text";
import type { Command } from "./command";

export const USE_A_NODE = `For a chain that lasts, start \`npx hardhat node\` and pass --network ${DEVNET_NETWORK}.`;

/** Finds the agent that a user names. The embedded chain starts empty, so it registers a directory on the spot. */
export async function resolveAgent(command: Command, reference: string): Promise<AgentDetails> {
  if (!command.isEmbedded) return findAgent(command, reference, command.hre.config.paths.root);
  if (!isAgentDirectory(reference)) {
    throw new AgentNotFoundError(
      `The embedded chain starts empty for each command, so it has no agent ${quote(reference)}. ` +
        `Give the agent's directory. ${USE_A_NODE}`,
    );
  }
  const agent = await buildAgent({ directory: reference }, { simulated: true });
  const { id } = await register(command, { agent, source: reference });
  return getAgentDetails(command.client.getSubstrate(), id);
}

/** For a task whose whole point is something that lasts. */
export function warnIfEmbedded({ isEmbedded, client }: Command): void {
  if (isEmbedded) client.warn(`The embedded chain ends with this command, and keeps nothing. ${USE_A_NODE}`);
}

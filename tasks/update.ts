import { InvalidArgumentError } from "../plugin/client/errors";
import { type AgentChanges, updateAgent } from "../plugin/client/operations/agent-calls";
import { type AgentSource, buildAgent } from "../plugin/client/operations/agent-source";
import { parseAccountId } from "../plugin/protocol/account-id";
import { reportAgent } from "./support/agent-report";
import { resolveAgent } from "./support/agents";
import { assertBlocks } from "./support/arguments";
import type { Command } from "./support/command";
import type { Report } from "./support/report";

interface Arguments extends AgentSource {
  agent: string;
  name?: string;
  systemPrompt?: string;
  active?: boolean;
  schedule?: number;
  toolOperator?: string;
}

export async function update(args: Arguments, command: Command): Promise<Report> {
  const { name, systemPrompt, active, schedule, toolOperator } = args;
  assertBlocks("--schedule", schedule);
  for (const [flag, text] of Object.entries({ "--name": name, "--system-prompt": systemPrompt })) {
    if (text?.trim() === "")
      throw new InvalidArgumentError(`${flag} is empty. Leave it out to keep what the agent has.`);
  }
  const agent = await resolveAgent(command, args.agent);
  const hasSource = (args.directory ?? args.payload ?? args.compiler) !== undefined;
  const changes: AgentChanges = {
    built: hasSource ? await buildAgent(args, { mode: agent.mode, simulated: command.client.isSimulated }) : undefined,
    name,
    systemPrompt,
    active,
    scheduleIntervalBlocks: schedule,
    toolOperator: toolOperator === undefined ? undefined : parseAccountId(toolOperator),
  };
  if (Object.values(changes).every((change) => change === undefined)) {
    throw new InvalidArgumentError(
      "There is nothing to change. Give a directory, --payload, --name, --system-prompt, --active, --schedule or --tool-operator.",
    );
  }
  const receipt = await updateAgent(command, agent, changes);
  await command.client.simulation?.equipAgent(agent.id, { model: changes.built?.model });
  return reportAgent(command, agent.id, receipt);
}

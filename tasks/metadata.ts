import { InvalidArgumentError } from "../plugin/client/errors";
import { setProfile } from "../plugin/client/operations/agent-calls";
import { reportAgent } from "./support/agent-report";
import { resolveAgent } from "./support/agents";
import { type ProfileArguments, readProfileChanges } from "./support/arguments";
import type { Command } from "./support/command";
import type { Report } from "./support/report";

export async function metadata(args: ProfileArguments & { agent: string }, command: Command): Promise<Report> {
  const changes = readProfileChanges(args);
  if (Object.values(changes).every((change) => change === undefined)) {
    throw new InvalidArgumentError("There is nothing to change. Give --description, --avatar or --tags.");
  }
  const agent = await resolveAgent(command, args.agent);
  return reportAgent(command, agent.id, await setProfile(command, agent, changes));
}

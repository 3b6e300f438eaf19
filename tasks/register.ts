import { describeTools } from "../plugin/client/operations/agent-details";
import { buildAgent, toRecordedPath } from "../plugin/client/operations/agent-source";
import { register as registerAgent } from "../plugin/client/operations/register";
import { formatThe } from "../plugin/protocol/amounts";
import { quote } from "../plugin/protocol/terminal-text";
import { warnIfEmbedded } from "./support/agents";
import { type BuildArguments, type ProfileArguments, readMode, readProfileChanges } from "./support/arguments";
import type { Command } from "./support/command";
import { formatFields, type Report } from "./support/report";

interface Arguments extends BuildArguments, ProfileArguments {
  endowment?: string;
  dryRun: boolean;
}

const STATUS_LABELS = { registered: "Registered", existing: "Already registered", "dry-run": "Would register" };

export async function register(args: Arguments, command: Command): Promise<Report> {
  const { endowment, salt, dryRun } = args;
  const agent = await buildAgent(args, { mode: readMode(args), simulated: command.client.isSimulated });
  const source = toRecordedPath(command.hre.config.paths.root, (args.directory ?? args.payload) as string);
  const outcome = await registerAgent(command, {
    agent,
    source,
    endowment,
    salt,
    dryRun,
    profile: readProfileChanges(args),
  });
  if (!dryRun) warnIfEmbedded(command);
  // The payload has only the model's hash, and `hardhat node --models` needs its name.
  if (!dryRun) await command.client.simulation?.equipAgent(outcome.id, { model: agent.model });
  return {
    data: { ...outcome, endowment: formatThe(outcome.endowment) },
    text: formatFields([
      [STATUS_LABELS[outcome.status], quote(outcome.name)],
      ["SS58", outcome.ss58],
      ["Id", outcome.id],
      ["Address", outcome.address],
      ["Mode", outcome.mode],
      ["Native tools", describeTools(outcome.nativeTools)],
      ["Endowment", outcome.status === "existing" ? "not paid again" : formatThe(outcome.endowment)],
      ["Block", outcome.blockNumber],
    ]),
  };
}

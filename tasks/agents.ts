import { type AgentDetails, describeTools, listAgents } from "../plugin/client/operations/agent-details";
import { accountIdToSs58 } from "../plugin/protocol/account-id";
import { warnIfEmbedded } from "./support/agents";
import type { Command } from "./support/command";
import { formatTable, type Report } from "./support/report";

export async function agents({ mine }: { mine: boolean }, command: Command): Promise<Report> {
  warnIfEmbedded(command);
  const substrate = command.client.getSubstrate();
  const [all, records] = await Promise.all([listAgents(substrate), command.getRecords()]);
  const signer = mine ? await substrate.getSigner() : undefined;
  const isMine = ({ id, owner }: AgentDetails): boolean => owner === signer?.id || records.agents.has(id);

  const found = (mine ? all.filter(isMine) : all).map(
    ({ name, ss58, id, address, mode, owner, active, nativeTools }) => {
      return { name, ss58, id, address, mode, owner: owner && accountIdToSs58(owner), active, nativeTools };
    },
  );
  const rows = found.map((each) => [
    each.name,
    each.ss58,
    each.mode,
    each.active ? "yes" : "no",
    describeTools(each.nativeTools),
  ]);
  return {
    data: { agents: found },
    text: rows.length === 0 ? "No agents" : formatTable([["Name", "SS58", "Mode", "Active", "Native tools"], ...rows]),
  };
}

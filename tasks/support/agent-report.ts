import { getNextRunSeq } from "../../plugin/client/live/pallet-calls";
import { getFreeBalance } from "../../plugin/client/operations/accounts";
import type { CallReceipt } from "../../plugin/client/operations/agent-calls";
import { describeTools, getAgentDetails } from "../../plugin/client/operations/agent-details";
import { accountIdToSs58 } from "../../plugin/protocol/account-id";
import { formatThe } from "../../plugin/protocol/amounts";
import { quote } from "../../plugin/protocol/terminal-text";
import type { AccountId } from "../../plugin/protocol/types";
import type { Command } from "./command";
import { formatFields, type Report } from "./report";

/** An agent as the chain has it now, with the call that last changed it if there is one. */
export async function reportAgent({ client }: Command, id: AccountId, change?: CallReceipt): Promise<Report> {
  const substrate = client.getSubstrate();
  const [agent, free, runs] = await Promise.all([
    getAgentDetails(substrate, id),
    getFreeBalance(substrate, id),
    getNextRunSeq(substrate, id),
  ]);
  const { nativeTools, profile, scheduleIntervalBlocks: interval } = agent;
  const [owner, balance] = [agent.owner && accountIdToSs58(agent.owner), formatThe(free)];
  const permission = nativeTools === "unknown" ? "perhaps allowed" : "allowed";
  return {
    data: { ...agent, owner, balance, runs, ...change },
    text: formatFields([
      ["Agent", quote(agent.name)],
      ["Changed", change && `in block ${change.blockNumber}`],
      ["SS58", agent.ss58],
      ["Id", id],
      ["Address", agent.address],
      ["Mode", agent.mode],
      ["Owner", owner === undefined ? "none, so no key can change it" : `${owner}, who can change what it answers`],
      ["Active", agent.active ? "yes" : "no"],
      ["Version", agent.version],
      ["Payload hash", agent.compiledHash],
      ["Native tools", describeTools(nativeTools)],
      [
        "contracts.call",
        agent.mayCallContracts
          ? `${permission}: it can call any contract as itself, a callback included`
          : "not allowed",
      ],
      ["Schedule", interval && `every ${interval} blocks`],
      ["Balance", balance],
      ["Runs", runs],
      ["Description", profile.description],
      ["Avatar", profile.avatarUri],
      ["Tags", profile.tags.join(", ")],
      ["System prompt", change === undefined ? agent.systemPrompt : undefined],
    ]),
  };
}

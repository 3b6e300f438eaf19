import { InvalidArgumentError } from "../plugin/client/errors";
import { fundAccount, fundEthereumKey, fundSubstrateKey, type Transfer } from "../plugin/client/operations/accounts";
import { readAmount } from "../plugin/client/register-agent";
import { formatThe } from "../plugin/protocol/amounts";
import { resolveAgent, warnIfEmbedded } from "./support/agents";
import { readChoice } from "./support/arguments";
import type { Command } from "./support/command";
import type { Report } from "./support/report";

interface Arguments {
  amount: string;
  to?: string;
  agent?: string;
}

export async function fund(args: Arguments, command: Command): Promise<Report> {
  const transfer = await pay(args, command);
  const amount = formatThe(transfer.amount);
  warnIfEmbedded(command);
  return {
    data: { ...transfer, amount },
    text: `Sent ${amount} from ${transfer.from} to ${transfer.to} in block ${transfer.blockNumber}`,
  };
}

async function pay({ to, agent, ...args }: Arguments, command: Command): Promise<Transfer> {
  const amount = readAmount(args.amount);
  if (amount === 0n) throw new InvalidArgumentError("--amount is zero, so there is nothing to send.");
  if (agent !== undefined && to === undefined)
    return fundAccount(command, (await resolveAgent(command, agent)).id, amount);
  if (agent !== undefined || to === undefined) {
    throw new InvalidArgumentError("Give one of --to ethereum, --to substrate and --agent <agent>.");
  }
  const side = readChoice("--to", to, ["ethereum", "substrate"]);
  return side === "ethereum" ? fundEthereumKey(command, amount) : fundSubstrateKey(command, amount);
}

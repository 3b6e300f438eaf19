import { getEthereumAccount, getSubstrateAccount } from "../plugin/client/operations/accounts";
import { formatThe, formatWei } from "../plugin/protocol/amounts";
import type { Command } from "./support/command";
import { formatFields, type Report } from "./support/report";

export async function account(_: unknown, command: Command): Promise<Report> {
  const substrate = await reportSubstrateKey(command);
  const ethereum = command.hasEthereumRpc ? await reportEthereumKey(command) : undefined;
  return {
    data: { substrate: substrate.data, ethereum: ethereum?.data ?? null },
    text: `${substrate.text}\n\n${ethereum?.text ?? "There is no Ethereum URL, so the Substrate key signs contract calls too."}`,
    failed: substrate.failed && (ethereum?.failed ?? true),
  };
}

async function reportSubstrateKey(command: Command): Promise<Report> {
  const found = await getSubstrateAccount(command);
  if ("missing" in found) return { data: found, text: formatFields([["Substrate key", found.missing]]), failed: true };
  const balance = formatThe(found.balance);
  return {
    data: { ...found, balance },
    text: formatFields([
      ["Substrate key", found.ss58],
      ["Id", found.id],
      ["Address", found.address],
      ["Mapped", found.isMapped ? "yes" : "no, so value sent to that address would not reach it"],
      ["Balance", balance],
    ]),
  };
}

async function reportEthereumKey(command: Command): Promise<Report> {
  const found = await getEthereumAccount(command);
  if ("missing" in found) return { data: found, text: formatFields([["Ethereum key", found.missing]]), failed: true };
  const balance = formatWei(found.balance);
  return {
    data: { ...found, balance },
    text: formatFields([
      ["Ethereum key", found.address],
      ["SS58", found.ss58],
      ["Balance", balance],
    ]),
  };
}

import {
  getEthereumAccount,
  getExistentialDeposit,
  getSubstrateAccount,
} from "../../plugin/client/operations/accounts";
import { assertTheseusChain } from "../../plugin/client/substrate/errors";
import type { ItemKind } from "../../plugin/client/substrate/types";
import { findResolc, findSolc } from "../../plugin/hardhat/compile/compilers";
import { endpointsOf } from "../../plugin/hardhat/networks";
import { assertTrustedResolc, OldCompilerError } from "../../plugin/hardhat/trusted-resolc";
import { formatThe, formatWei } from "../../plugin/protocol/amounts";
import { CHAIN_ID } from "../../plugin/protocol/chain";
import { quote } from "../../plugin/protocol/terminal-text";
import type { Command } from "./command";

export interface Check {
  name: string;
  status: "ok" | "warning" | "failed" | "skipped";
  detail: string;
}

type Verdict = Omit<Check, "name">;

interface Examination {
  name: string;
  /** It is skipped if that one failed. */
  needs?: string;
  run(command: Command): Promise<Verdict>;
}

/** What the tasks and the client look up by name. */
const NEEDED_ITEMS: [ItemKind, string, string[]][] = [
  [
    "call",
    "Agents",
    ["register_ship_agent", "call_agent", "update_agent", "set_agent_metadata", "cancel_run", "resume_agent_run"],
  ],
  ["event", "Agents", ["Registered", "RunStarted", "RunCompleted", "RunFailed"]],
  ["storage", "Agents", ["Agents", "NextRunSeq"]],
  ["call", "Revive", ["call", "instantiate_with_code", "upload_code", "map_account"]],
  ["event", "Revive", ["ContractEmitted"]],
  ["method", "ReviveApi", ["call", "instantiate", "account_id", "trace_tx"]],
  ["call", "Balances", ["transfer_keep_alive"]],
];

const ok = (detail: string): Verdict => ({ status: "ok", detail });
const failed = (detail: string): Verdict => ({ status: "failed", detail });

const EXAMINATIONS: Examination[] = [
  { name: "Node", run: checkNode },
  { name: "Compiler", run: checkCompiler },
  { name: "Substrate RPC", needs: "Node", run: checkSubstrate },
  { name: "Ethereum RPC", needs: "Node", run: checkEthereum },
  { name: "Metadata", needs: "Substrate RPC", run: checkMetadata },
  { name: "Substrate key", needs: "Substrate RPC", run: checkSubstrateKey },
  { name: "Ethereum key", needs: "Ethereum RPC", run: checkEthereumKey },
  { name: "Records", needs: "Substrate RPC", run: checkRecords },
];

export async function runChecks(command: Command): Promise<Check[]> {
  const checks: Check[] = [];
  for (const { name, needs, run } of EXAMINATIONS) {
    const { status = "ok" } = checks.find((check) => check.name === needs) ?? {};
    if (status === "failed" || status === "skipped")
      checks.push({ name, status: "skipped", detail: `needs: ${needs}` });
    else checks.push({ name, ...(await run(command).catch((error: Error) => failed(error.message))) });
  }
  return checks;
}

async function checkNode({ client, isEmbedded, hre }: Command): Promise<Verdict> {
  if (isEmbedded) return ok("the embedded chain, in this process");
  // A URL's path may hold an API key.
  const origins = Object.values(endpointsOf(hre)).flatMap((url) => (url === undefined ? [] : new URL(url).origin));
  return ok(
    `${hre.network.name} is ${client.isSimulated ? "simulated by hardhat node" : "taken for a real chain"}: ${origins.join(", ")}`,
  );
}

async function checkCompiler({ hre, isEmbedded }: Command): Promise<Verdict> {
  const resolc = await findResolc(hre);
  const versions = [...new Set(hre.config.solidity.compilers.map(({ version }) => version))];
  for (const version of versions) await findSolc(hre, version, resolc);
  try {
    if (!isEmbedded) assertTrustedResolc(hre, "This project's code", resolc.version);
  } catch (error) {
    if (error instanceof OldCompilerError) return { status: "warning", detail: error.message };
    throw error;
  }
  return ok(`resolc ${resolc.version}, solc ${versions.join(" and ")}`);
}

async function checkSubstrate({ client }: Command): Promise<Verdict> {
  const substrate = client.getSubstrate();
  assertTheseusChain(await substrate.getConstant("Revive", "ChainId"));
  return ok(`chain id ${CHAIN_ID}, block ${await substrate.getHead()}, genesis ${await substrate.getGenesisHash()}`);
}

async function checkEthereum({ hasEthereumRpc, ethereum }: Command): Promise<Verdict> {
  if (!hasEthereumRpc)
    return { status: "skipped", detail: "there is no Ethereum URL, so contracts go through Substrate RPC" };
  // Hardhat refuses every request to a node with another chain id.
  return ok(`chain id ${CHAIN_ID}, block ${Number(await ethereum("eth_blockNumber", []))}`);
}

async function checkMetadata({ client }: Command): Promise<Verdict> {
  const missing: string[] = [];
  for (const [kind, owner, names] of NEEDED_ITEMS) {
    for (const name of names)
      if (!(await client.getSubstrate().has(kind, owner, name))) missing.push(`${kind} ${owner}.${name}`);
  }
  return missing.length === 0
    ? ok("it has the calls, events and storage that the kit uses")
    : failed(`it lacks: ${missing.join(", ")}`);
}

async function checkSubstrateKey(command: Command): Promise<Verdict> {
  const account = await getSubstrateAccount(command);
  if ("missing" in account) return failed(account.missing);
  const holding = `${account.ss58} holds ${formatThe(account.balance)}`;
  const isFunded = account.balance > (await getExistentialDeposit(command.client.getSubstrate()));
  return isFunded ? ok(holding) : failed(`${holding}. Fund that address.`);
}

async function checkEthereumKey(command: Command): Promise<Verdict> {
  const account = await getEthereumAccount(command);
  if ("missing" in account) return failed(account.missing);
  const holding = `${account.address} holds ${formatWei(account.balance)}`;
  if (account.balance > 0n) return ok(holding);
  return failed(
    `${holding}. Fund it with \`hardhat theseus fund --to ethereum\`, or through its account ${account.ss58}.`,
  );
}

async function checkRecords({ getRecords }: Command): Promise<Verdict> {
  const { agents, contracts, journal, resetNotice } = await getRecords();
  const counts = `agents: ${agents.all().length}, contracts: ${contracts.all().length}`;
  const unfinished = journal.all().map(({ title, startedAt }) => `${quote(title)} from ${startedAt}`);
  const doubt =
    unfinished.length === 0 ? resetNotice : `Unfinished, and resumed when run again: ${unfinished.join(", ")}`;
  return doubt === undefined ? ok(counts) : { status: "warning", detail: doubt };
}

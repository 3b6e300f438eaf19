import { statSync } from "node:fs";

import { AgentNeedsCompilerError } from "../../agents";
import { parseAccountId } from "../../protocol/account-id";
import { deriveAgentId } from "../../protocol/agent-id";
import { suggest } from "../../protocol/suggest";
import { quote } from "../../protocol/terminal-text";
import { readTerms } from "../register-agent";
import { type AgentDetails, findAgentDetails, getAgentDetails } from "./agent-details";
import { buildAgent, type BuiltAgent, toRecordedPath } from "./agent-source";
import { AgentNotFoundError } from "./errors";
import type { Operator } from "./operator";
import { newestFirst } from "./records";
import type { AgentRecord } from "./schemas";

const ACCOUNT_SHAPE = /^(0x[0-9a-z]{40,}|[0-9a-z]{45,})$/i;

/** A bare word is a directory only where it holds an agent, so a folder cannot hide a recorded name. */
export function isAgentDirectory(reference: string): boolean {
  return /[\\/]|^\.+$/.test(reference) || ["THESEUS.md", "theseus.md"].some((file) => isFile(`${reference}/${file}`));
}

/** Finds a registered agent by its SS58 address, its hex id, its directory, or its recorded name or `id`. */
export async function findAgent(operator: Operator, reference: string, projectRoot: string): Promise<AgentDetails> {
  const text = reference.trim();
  if (ACCOUNT_SHAPE.test(text)) return getAgentDetails(operator.client.getSubstrate(), parseAccountId(text));
  const records = newestFirst((await operator.getRecords()).agents.all());
  if (isAgentDirectory(text)) {
    const source = toRecordedPath(projectRoot, text);
    return findByDirectory(
      operator,
      text,
      records.find((record) => record.source === source),
    );
  }

  const named = records.filter(({ name }) => name.toLowerCase() === text.toLowerCase());
  const namesakes =
    named.length > 0 ? named : records.filter(({ alias }) => alias?.toLowerCase() === text.toLowerCase());
  if (namesakes.length === 0) {
    const hint = suggest(
      text,
      records.map(({ name }) => name),
      "Register it, or give its SS58 address or directory.",
    );
    throw new AgentNotFoundError(`No agent named ${quote(text)} is recorded for this chain. ${hint}`);
  }
  if (new Set(namesakes.map(({ source }) => source)).size > 1) {
    const choices = namesakes.map(({ ss58, source }) => `${ss58} from ${quote(source)}`).join(", ");
    throw new AgentNotFoundError(
      `Several agents are named ${quote(text)}: ${choices}. Give an address or a directory.`,
    );
  }
  if (namesakes.length > 1)
    operator.progress(`Using ${namesakes[0].ss58}, the ${quote(text)} that was registered last`);
  return getRecorded(operator, namesakes[0]);
}

async function findByDirectory(operator: Operator, directory: string, record?: AgentRecord): Promise<AgentDetails> {
  const { client } = operator;
  const built = await buildUnlessForeign(directory, client.isSimulated);
  if (record !== undefined) {
    const agent = await getRecorded(operator, record);
    if (built !== undefined && built.compiledHash !== agent.compiledHash) {
      client.warn(`${quote(directory)} differs from ${agent.ss58}, which was registered from it.`);
    }
    return agent;
  }
  if (built !== undefined) {
    const substrate = client.getSubstrate();
    const { salt } = readTerms(built.mode, {}, client.isSimulated);
    const id = deriveAgentId({ deployer: (await substrate.getSigner()).id, compiledHash: built.compiledHash, salt });
    const agent = await findAgentDetails(substrate, id);
    if (agent !== undefined) return agent;
  }
  throw new AgentNotFoundError(
    `${quote(directory)} is not registered on this chain. Run \`hardhat theseus register\` on it.`,
  );
}

async function getRecorded({ client }: Operator, { id, name, ss58 }: AgentRecord): Promise<AgentDetails> {
  const agent = await findAgentDetails(client.getSubstrate(), id);
  if (agent !== undefined) return agent;
  throw new AgentNotFoundError(
    `${quote(name)} was registered as ${ss58}, and is gone: the chain has been reset. Register it again.`,
  );
}

/** Undefined for an agent that only Theseus's compiler can build. */
async function buildUnlessForeign(directory: string, simulated: boolean): Promise<BuiltAgent | undefined> {
  try {
    return await buildAgent({ directory }, { simulated });
  } catch (error) {
    if (error instanceof AgentNeedsCompilerError) return undefined;
    throw error;
  }
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

import { join } from "node:path";

import type { Hex } from "../../protocol/types";
import {
  type AgentRecord,
  agentRecord,
  type ContractRecord,
  contractRecord,
  type JournalEntry,
  journalEntry,
} from "./schemas";
import { fileStore, memoryStore, namesIn, type Store } from "./store";

const RECORDS_FOLDER = ".theseus";

/** What a project keeps about one chain. */
export interface Records {
  agents: Store<AgentRecord>;
  contracts: Store<ContractRecord>;
  journal: Store<JournalEntry>;
  /** Set when the project has records of this network, but only under other genesis hashes. */
  resetNotice?: string;
}

export function openRecords(projectRoot: string, network: string, genesisHash: Hex): Records {
  const folder = join(RECORDS_FOLDER, encodeURIComponent(network));
  const chains = namesIn(join(projectRoot, folder)).filter((name) => name.startsWith("0x"));
  const directory = join(projectRoot, folder, genesisHash);
  return {
    agents: fileStore(
      join(directory, "agents"),
      agentRecord,
      "Register that agent again, which rewrites it and pays nothing, or delete it.",
    ),
    contracts: fileStore(
      join(directory, "contracts"),
      contractRecord,
      "Restore it or delete it. Its name is the contract's address, which --at takes.",
    ),
    journal: fileStore(
      join(directory, "journal"),
      journalEntry,
      "It is of an unfinished command, and nothing was sent now. Check on the chain whether that command took effect, then delete the file.",
    ),
    resetNotice:
      chains.length === 0 || chains.includes(genesisHash)
        ? undefined
        : `${network} has been reset, or now names another chain: its genesis hash is ${genesisHash}, and the ` +
          `records in ${folder} are of another. Register the agents and deploy the contracts again.`,
  };
}

export function transientRecords(): Records {
  return { agents: memoryStore(), contracts: memoryStore(), journal: memoryStore() };
}

export function newestFirst<T extends { recordedAt: string }>(records: T[]): T[] {
  return records.toSorted((one, other) => other.recordedAt.localeCompare(one.recordedAt));
}

import { z } from "zod";

import { AGENT_MODES } from "../../protocol/compiled-agent";
import { isHex } from "../../protocol/hex";
import type { Hex } from "../../protocol/types";

// What is kept on disk. None of it is secret.

const hex = z.custom<Hex>(isHex, "Expected hex");
const count = z.number().int().nonnegative();

/** A finalized block from before a send. A chain that lacks it has been reset, whatever its genesis hash. */
const anchor = z.object({ number: count, hash: hex });

const extrinsicSend = z.object({
  kind: z.literal("extrinsic"),
  anchor,
  extrinsic: z.object({ hash: hex, bytes: hex, signer: hex, nonce: count, bornAt: count, diesAt: count }),
});

/** Hardhat signs and sends in one step, so the hash comes late. Until then the nonce names the transaction. */
const transactionSend = z.object({
  kind: z.literal("transaction"),
  anchor,
  from: hex,
  nonce: count,
  hash: hex.optional(),
});

export const journalEntry = z.object({
  /** What the command does, for people. */
  title: z.string(),
  startedAt: z.string(),
  sends: z.record(z.discriminatedUnion("kind", [extrinsicSend, transactionSend])),
});

export const agentRecord = z.object({
  id: hex,
  ss58: z.string(),
  name: z.string(),
  /** The `id` in its THESEUS.md. */
  alias: z.string().optional(),
  mode: z.enum(AGENT_MODES),
  deployer: hex,
  compiledHash: hex,
  salt: hex,
  /** Its directory or payload file, relative to the project's root. */
  source: z.string(),
  recordedAt: z.string(),
});

export const contractRecord = z.object({
  /** Fully qualified. */
  contract: z.string(),
  address: hex,
  /** A chain that was reset may have other code at the same address. */
  codeHash: hex,
  transactionHash: hex,
  recordedAt: z.string(),
});

export type ExtrinsicSend = z.infer<typeof extrinsicSend>;
export type TransactionSend = z.infer<typeof transactionSend>;
export type JournalEntry = z.infer<typeof journalEntry>;
export type AgentRecord = z.infer<typeof agentRecord>;
export type ContractRecord = z.infer<typeof contractRecord>;

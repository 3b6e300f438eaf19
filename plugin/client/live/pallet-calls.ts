import { bytesToString, keccak256 } from "viem";

import type { AgentInfo, Registration } from "../../protocol/backend";
import { AGENT_MODES, type AgentMode } from "../../protocol/compiled-agent";
import { printable } from "../../protocol/terminal-text";
import type { AccountId, Hex } from "../../protocol/types";
import { describeValue } from "../substrate/describe-value";
import { UnexpectedChainError } from "../substrate/errors";
import { withHeadroom } from "../substrate/revive";
import type { At, ChainValue, Substrate } from "../substrate/types";
import { TheseusError } from "../../protocol/errors";

/** The fields of an agent's record that live scripts read. */
const AGENT_FIELDS = ["name", "mode", "owner", "active", "version", "compiled_hash"];

/** A pallet call by name, ready for `Substrate.sign`, `send` or `encodeCall`. */
export type PalletCall = [pallet: string, call: string, args: Record<string, unknown>];

/** The chain would refuse a contract's code. Nothing was sent. */
export class CodeUploadError extends TheseusError {}

export async function getAgent(substrate: Substrate, id: AccountId): Promise<AgentInfo | undefined> {
  const record = await substrate.query("Agents", "Agents", [id]);
  return record && toAgentInfo(id, record);
}

export async function getNextRunSeq(substrate: Substrate, id: AccountId, options?: At): Promise<bigint> {
  return BigInt((await substrate.query("Agents", "NextRunSeq", [id], options)) ?? 0);
}

/** Reads a value of the `Agents.Agents` map. */
export function toAgentInfo(id: AccountId, record: ChainValue): AgentInfo {
  const mode = String(record.mode?.type).toLowerCase() as AgentMode;
  if (!AGENT_FIELDS.every((field) => field in Object(record)) || !AGENT_MODES.includes(mode)) {
    throw new UnexpectedChainError(
      `On this chain an agent's record is ${describeValue(record)}, with the mode ${record.mode?.type}. ` +
        `The kit needs ${AGENT_FIELDS.join(", ")}, and a mode among ${AGENT_MODES.join(", ")}.`,
    );
  }
  const { name, owner, active, version, compiled_hash: compiledHash, native_allowlist: allowlist } = record;
  // A record that shows no allowlist is taken for the worst case.
  return {
    id,
    name: textOf(name),
    mode,
    owner,
    active,
    version,
    compiledHash,
    nativeTools: allowlist?.map(textOf) ?? "all",
  };
}

export function registrationCall({ mode, endowment, payload, salt }: Registration): PalletCall {
  const variant = mode[0].toUpperCase() + mode.slice(1);
  return ["Agents", "register_ship_agent", { mode: variant, value: endowment, payload, salt }];
}

/** The call that uploads code at `payer`'s expense. Undefined when the chain already has the code. */
export async function uploadCall(substrate: Substrate, payer: AccountId, code: Hex): Promise<PalletCall | undefined> {
  const codeHash = keccak256(code);
  if ((await substrate.query("Revive", "CodeInfoOf", [codeHash])) !== undefined) return undefined;
  const { success, value } = await substrate.callApi("ReviveApi", "upload_code", [payer, code, undefined]);
  if (success) return ["Revive", "upload_code", { code, storage_deposit_limit: withHeadroom(value.deposit) }];
  const { pallet, error, detail } = await substrate.describeFailure(value);
  throw new CodeUploadError(
    printable(`The account ${payer} cannot upload the code ${codeHash}: ${pallet}.${error}. ${detail}`),
  );
}

function textOf(value: string | Uint8Array): string {
  return typeof value === "string" ? value : bytesToString(value);
}

import { stringToHex } from "viem";

import { type AgentDefinition, type InlineAgent, toDefinition } from "../agents/definition";
import { encodeAgent } from "../agents/encode";
import { accountIdToAddress, accountIdToSs58 } from "../protocol/account-id";
import { deriveAgentId } from "../protocol/agent-id";
import { parseAmount, weiToPlanck } from "../protocol/amounts";
import type { AgentInfo, Registration } from "../protocol/backend";
import { PLANCK_PER_THE } from "../protocol/chain";
import { AGENT_MODES, type AgentMode } from "../protocol/compiled-agent";
import { TheseusError } from "../protocol/errors";
import { quote } from "../protocol/terminal-text";
import type { AccountId, Address, Hex } from "../protocol/types";
import type { ClientContext } from "./context";
import { InvalidArgumentError } from "./errors";

const DEFAULT_SALT: Hex = `0x${"00".repeat(32)}`;

export interface RegisterOptions {
  /** Default: the agent's own `sovereignty`, or else `managed`. `sovereign` cannot be undone. */
  mode?: AgentMode;
  /** Text with a unit, such as `"5 THE"`, or a bigint of planck. Default: 1,000 THE if simulated, 1 THE if real. */
  endowment?: string | bigint;
  /** Hex, or text. Another salt makes another agent from the same definition. Default: 32 zero bytes. */
  salt?: string;
}

export interface RegisteredAgent {
  /** The 32-byte account, which is what `requestAgent` takes. */
  id: AccountId;
  ss58: string;
  /** Its H160. */
  address: Address;
  name: string;
  compiledHash: Hex;
}

/** The agent exists, but not as it was asked for. */
export class AgentConflictError extends TheseusError {}

/** Registers an agent, unless this deployer has already registered the same one, which then costs nothing. */
export async function registerAgent(
  context: ClientContext,
  source: InlineAgent | AgentDefinition,
  options: RegisterOptions = {},
): Promise<RegisteredAgent> {
  const { backend, isSimulated } = context;
  const definition = toDefinition(source);
  const { mode, endowment, salt } = readTerms(options.mode ?? definition.mode, options, isSimulated);
  const { payload, compiledHash, warnings } = encodeAgent({ ...definition, mode }, { simulated: isSimulated });
  warnings.forEach(context.warn);

  const id = deriveAgentId({ deployer: await backend.getDeployer(), compiledHash, salt });
  const existing = await backend.getAgent(id);
  if (existing === undefined) {
    await backend.registerAgent({ mode, endowment, payload, salt }).catch(async (error: unknown) => {
      // A registration of the same agent may have got there first.
      if ((await backend.getAgent(id))?.mode !== mode) throw error;
    });
  } else assertSameMode(existing, mode);
  return { id, ss58: accountIdToSs58(id), address: accountIdToAddress(id), name: definition.name, compiledHash };
}

/** Checks a registration's terms and fills in their defaults. */
export function readTerms(
  mode: AgentMode,
  { endowment, salt }: RegisterOptions,
  isSimulated: boolean,
): Omit<Registration, "payload"> {
  return {
    mode: readMode(mode),
    endowment: readAmount(endowment ?? (isSimulated ? 1000n : 1n) * PLANCK_PER_THE),
    salt: readSalt(salt ?? DEFAULT_SALT),
  };
}

export function assertSameMode(existing: Pick<AgentInfo, "name" | "mode">, mode: AgentMode): void {
  if (existing.mode === mode) return;
  throw new AgentConflictError(
    `The agent ${quote(existing.name)} is already registered as ${existing.mode}. For one that is ${mode}, pass another salt.`,
  );
}

/** Reads an amount of THE into planck. */
export function readAmount(amount: string | bigint): bigint {
  if (typeof amount === "string") return weiToPlanck(parseAmount(amount));
  if (typeof amount === "bigint" && amount >= 0n) return amount;
  throw new InvalidArgumentError(`An amount is text such as "5 THE", or a bigint of planck, not ${quote(amount)}.`);
}

function readMode(mode: AgentMode): AgentMode {
  if (AGENT_MODES.includes(mode)) return mode;
  throw new InvalidArgumentError(`mode must be one of ${AGENT_MODES.join(", ")}, not ${quote(mode)}.`);
}

function readSalt(salt: string): Hex {
  if (typeof salt !== "string") throw new InvalidArgumentError(`salt must be hex or text, not ${quote(salt)}.`);
  return salt.startsWith("0x") ? (salt as Hex) : stringToHex(salt);
}

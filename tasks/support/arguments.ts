import { InvalidArgumentError } from "../../plugin/client/errors";
import type { WaitOptions } from "../../plugin/client/get-requests";
import type { AgentSource } from "../../plugin/client/operations/agent-source";
import { parseAmount } from "../../plugin/protocol/amounts";
import { MAX_BLOCK_NUMBER } from "../../plugin/protocol/chain";
import { AGENT_MODES, type AgentMode } from "../../plugin/protocol/compiled-agent";
import { encodeHex, toBytes } from "../../plugin/protocol/hex";
import type { Profile } from "../../plugin/protocol/profile";
import { encodeAgentInput } from "../../plugin/protocol/structured-value";
import { quote } from "../../plugin/protocol/terminal-text";
import type { Hex } from "../../plugin/protocol/types";

const MAX_TIMEOUT_SECONDS = 86_400;

export interface BuildArguments extends AgentSource {
  mode?: string;
  salt?: string;
}

export interface InputArguments {
  prompt?: string;
  input?: string;
}

export interface ProfileArguments {
  description?: string;
  avatar?: string;
  tags?: string;
}

export interface WaitArguments {
  noWait: boolean;
  /** In seconds. */
  timeout?: number;
}

export function readChoice<Choice extends string>(flag: string, text: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((each) => each === text.trim().toLowerCase());
  if (choice !== undefined) return choice;
  throw new InvalidArgumentError(`${flag} must be one of ${choices.join(", ")}, not ${quote(text)}.`);
}

export function readMode({ mode }: BuildArguments): AgentMode | undefined {
  return mode === undefined ? undefined : readChoice("--mode", mode, AGENT_MODES);
}

export function readInput({ prompt, input }: InputArguments): Hex {
  if ((prompt === undefined) === (input === undefined)) {
    throw new InvalidArgumentError("Give either --prompt <text> or --input <hex>.");
  }
  if (prompt?.trim() === "") throw new InvalidArgumentError("--prompt is empty. Give the text to ask.");
  return prompt === undefined ? encodeHex(toBytes(input as Hex, "input")) : encodeAgentInput({ prompt });
}

export function readProfileChanges({ description, avatar, tags }: ProfileArguments): Partial<Profile> {
  return { description, avatarUri: avatar, tags: tags?.split(",").flatMap((tag) => tag.trim() || []) };
}

export function readWait({ timeout }: Pick<WaitArguments, "timeout">): WaitOptions {
  if (timeout === undefined) return {};
  if (timeout > 0 && timeout <= MAX_TIMEOUT_SECONDS) return { timeout: Math.ceil(timeout * 1000) };
  throw new InvalidArgumentError(
    `--timeout must be above 0 and at most ${MAX_TIMEOUT_SECONDS} seconds, not ${timeout}.`,
  );
}

/** In wei. */
export function readValue({ value = "0" }: { value?: string }): bigint {
  return parseAmount(value);
}

/** A run's number or a request's id. */
export function readId(flag: string, text: string): bigint {
  if (/^\d{1,20}$/.test(text.trim()) && BigInt(text) < 2n ** 64n) return BigInt(text);
  throw new InvalidArgumentError(`${flag} must be a whole number of 64 bits, not ${quote(text)}.`);
}

export function assertBlocks(flag: string, blocks: number | undefined, least: number = 0): void {
  if (blocks === undefined || (blocks >= least && blocks <= MAX_BLOCK_NUMBER)) return;
  throw new InvalidArgumentError(`${flag} must be from ${least} to ${MAX_BLOCK_NUMBER}, not ${blocks}.`);
}

/** Refuses flags that would otherwise be dropped silently. */
export function assertAbsent(flags: Record<string, unknown>, reason: string): void {
  const given = Object.keys(flags).find((flag) => flags[flag] !== undefined);
  if (given !== undefined) throw new InvalidArgumentError(`${given} ${reason}`);
}

import { z } from "zod/v4";

import { parseAccountId } from "../../../protocol/account-id";
import { TheseusError } from "../../../protocol/errors";
import type { ToolCall } from "../../../protocol/tool-calls";
import type { AccountId, Address, Hex } from "../../../protocol/types";
import type { Runtime } from "../../runtime";
import type { Run } from "../runs";
import type { Capabilities } from "./capabilities";
import type { Escrows } from "./escrows";

/** When a tool's effect settles: in the call itself, in the block being built, or in the block after that. */
export type Timing = "inline" | "queued-sync" | "queued-async";

/** What a call adds to its entry in the transcript, beside its result. */
export type Notes = Partial<Pick<ToolCall, "logs" | "requestIds">>;

export interface ToolContext extends Runtime {
  run: Run;
  /** The agent's account. */
  self: AccountId;
  escrows: Escrows;
  capabilities(): Capabilities;
  /** The call's place in the run's transcript. */
  callId: number;
  /** Its arguments as they were given. */
  given: unknown;
  notes: Notes;
  /** Changes to make afterwards, even if the call is refused. */
  lasting: (() => void)[];
}

/** One row of the catalogue. */
export interface NativeTool<Args = never> {
  description: string;
  parameters: z.ZodType;
  timing: Timing;
  /** What it reads or writes, among the things that only one run at a time may have an effect queued on. */
  resources?(args: Args, context: ToolContext): string[];
  /** Returns JSON data, or an `AwaitedRun`. If it throws a `ToolError` or a `PalletError`, it changes nothing. */
  handle(args: Args, context: ToolContext): unknown;
}

/** In place of a result: the call settles when this run ends. */
export class AwaitedRun {
  constructor(
    readonly index: number,
    readonly resultOf: (ended: Run) => unknown,
  ) {}
}

export function tool<Shape extends z.ZodRawShape>(
  timing: Timing,
  description: string,
  shape: Shape,
  behaviour: Pick<NativeTool<z.output<z.ZodObject<Shape>>>, "resources" | "handle">,
): NativeTool {
  return { timing, description, parameters: z.strictObject(shape), ...behaviour };
}

export function unsigned(bits: number, description: string): z.ZodType<bigint, string> {
  const error = 'must be a whole number in a string, such as "1000"';
  return z
    .string({ error })
    .regex(/^\d{1,78}$/, { error, abort: true })
    .describe(description)
    .transform(BigInt)
    .refine((value) => value >> BigInt(bits) === 0n, `must fit in ${bits} bits`);
}

export function hex(description: string, bytes?: number): z.ZodType<Hex, string> {
  const digits = bytes === undefined ? "*" : `{${2 * bytes}}`;
  const error = `must be 0x and ${bytes === undefined ? "an even number of" : 2 * bytes} hex digits`;
  return z
    .string({ error })
    .regex(new RegExp(`^0x[0-9a-fA-F]${digits}$`), { error, abort: true })
    .refine((text) => text.length % 2 === 0, error)
    .describe(description)
    .transform((text) => text.toLowerCase() as Hex);
}

/** An account as a call names it: the agent itself, an H160, or a 32-byte id. */
export type Party = "self" | Hex;

export function party(description: string): z.ZodType<Party, string> {
  return z
    .string()
    .describe(`${description}: "self", an SS58 address or a 0x address`)
    .transform((text, { issues }) => {
      try {
        return text === "self" || /^0x[0-9a-f]{40}$/i.test(text) ? (text.toLowerCase() as Party) : parseAccountId(text);
      } catch (error) {
        if (!(error instanceof TheseusError)) throw error;
        issues.push({
          code: "custom",
          input: text,
          message: `must be "self", an SS58 address or a 0x address of 20 or 32 bytes`,
        });
        return z.NEVER;
      }
    });
}

export function accountOf(named: Party, { self, revive }: ToolContext): AccountId {
  if (named === "self") return self;
  return isAddress(named) ? revive.toAccountId(named) : named;
}

export function addressOf(named: Party, context: ToolContext): Address {
  return isAddress(named) ? named : context.revive.toAddress(accountOf(named, context));
}

export const resource = {
  ownBalance: ({ self }: ToolContext): string => `OwnBalance(${self})`,
  ownTokens: (assetId: bigint, { self }: ToolContext): string => `OwnTokenBalance(${self}, ${assetId})`,
  contract: (named: Party, context: ToolContext): string => `ContractStorage(${addressOf(named, context)})`,
};

function isAddress(named: Party): named is Address {
  return named.length === 42;
}

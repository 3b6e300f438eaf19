import { z } from "zod";

import { formatIssue } from "../../protocol/schema-issue";
import { ModelSetupError } from "./errors";

/** For `hre.theseus.model()`, and as `theseus.models` in the config. */
export interface ModelOptions {
  /** The model to ask in place of the agent's own, by the name that the endpoint knows. */
  model?: string;
  /** The API that the endpoint speaks. Default: `openai` with a `baseUrl`, and otherwise whoever makes the model. */
  provider?: "anthropic" | "openai";
  /** Such as `http://127.0.0.1:11434/v1`. Default: the provider's own. */
  baseUrl?: string;
  /** The name of the Hardhat var or environment variable that holds the key. A `baseUrl` gets no key without it. */
  keyVariable?: string;
  /** For each turn. Default: 4,096. */
  maxOutputTokens?: number;
  /** Pass false for a model that cannot call tools. Default: true. */
  offerTools?: boolean;
  /** The folder of the recordings, from the project's root. Default: `recordings`. */
  recordings?: string;
  /** Whether a replay stops when a tool's result is not the one that the model saw. Default: true. */
  checkToolResults?: boolean;
}

const filled = z.string().trim().min(1);

// No message here quotes a value, which may be a key in the wrong place.
export const modelOptionsSchema = z
  .strictObject({
    model: filled,
    provider: z.custom<ModelOptions["provider"]>(
      (name) => name === "anthropic" || name === "openai",
      'Expected "anthropic" or "openai", which with a baseUrl serves any compatible endpoint',
    ),
    baseUrl: filled,
    keyVariable: z.string().regex(/^[A-Z_][A-Z0-9_]*$/, "Expected a variable's name in capitals, not the key itself"),
    maxOutputTokens: z.number().int().positive(),
    offerTools: z.boolean(),
    recordings: filled,
    checkToolResults: z.boolean(),
  })
  .partial()
  .refine(({ keyVariable, provider, baseUrl }) => keyVariable === undefined || (provider ?? baseUrl) !== undefined, {
    path: ["keyVariable"],
    message: "Needs a baseUrl or a provider beside it, to say where the key may go",
  });

/** An endpoint's three settings are inherited together or not at all, so that no key meets another's URL. */
export function mergeOptions(configured: ModelOptions, given: ModelOptions): ModelOptions {
  const { success, data, error } = modelOptionsSchema.safeParse(given);
  if (!success) {
    const problems = error.issues.map((issue) => formatIssue(issue));
    throw new ModelSetupError(`Invalid options for model(). ${problems.join("; ")}.`);
  }
  const own = Object.fromEntries(Object.entries(data).filter(([, value]) => value !== undefined));
  const hasEndpoint = (data.provider ?? data.baseUrl) !== undefined;
  const cleared = hasEndpoint ? { provider: undefined, baseUrl: undefined, keyVariable: undefined } : {};
  return { ...configured, ...cleared, ...own };
}

import type { AssistantModelMessage, JSONValue, LanguageModel, ModelMessage, ToolResultPart } from "ai";

import type { Conversation, MadeCall, WantedCall, Turn } from "./conversation";
import { type Endpoint, isProvidersOwn, type Provider } from "./endpoint";
import { ModelRequestError, ModelSetupError } from "./errors";
import { explainFailure } from "./failures";
import { MODEL_RUN_TIMEOUT } from "./mode";

const DEFAULT_OUTPUT_TOKENS = 4096;
const MAX_TOOL_NAME_LENGTH = 64;
/** Local servers are given keys such as "ollama", which are ordinary words. */
const MIN_SECRET_LENGTH = 16;

const PACKAGES: Record<Provider, string> = {
  anthropic: "ai@6 @ai-sdk/anthropic@3",
  openai: "ai@6 @ai-sdk/openai-compatible@2",
};

/** Asks a model for the turns of one run. */
export class ModelClient {
  private readonly sdk: typeof import("ai");
  private readonly languageModel: LanguageModel;
  /** Replies as they came, by turn, since some APIs want their ids and signed reasoning back. */
  private readonly replies = new Map<number, AssistantModelMessage>();
  private readonly names = new ToolNames();

  constructor(
    private readonly model: string,
    readonly endpoint: Endpoint,
    private readonly maxOutputTokens: number = DEFAULT_OUTPUT_TOKENS,
  ) {
    try {
      this.sdk = require("ai");
      this.languageModel = openModel(model, endpoint);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "MODULE_NOT_FOUND") throw error;
      throw new ModelSetupError(
        `Asking a model needs the AI SDK, which replaying does not. Run \`npm install --save-dev ${PACKAGES[endpoint.provider]}\`.`,
        { cause: error },
      );
    }
  }

  async nextTurn(conversation: Conversation): Promise<Turn<WantedCall>> {
    const { system, prompt, tools, turns } = conversation;
    const { sdk, names, maxOutputTokens } = this;
    this.assertHoldsNoKey(conversation, "The prompt, the agent or a tool's result");
    const offered = tools.map(({ name, description, parameters }) => [
      names.toWire(name),
      { description, inputSchema: sdk.jsonSchema(parameters) },
    ]);
    const reply = await sdk
      .generateText({
        model: this.languageModel,
        system,
        messages: [{ role: "user", content: prompt }, ...turns.flatMap((turn, at) => this.messagesOf(turn, at))],
        tools: Object.fromEntries(offered),
        maxOutputTokens,
        abortSignal: AbortSignal.timeout(MODEL_RUN_TIMEOUT),
      })
      .catch((error: unknown) => Promise.reject(explainFailure(error, this.model, this.endpoint)));
    if (reply.finishReason === "length") {
      throw new ModelRequestError(
        `The model's reply was cut off, at ${maxOutputTokens} tokens or at the end of its context. Raise maxOutputTokens, or have the agent ask for less.`,
      );
    }

    const toolCalls = reply.toolCalls.map(({ toolName, input }) => ({
      name: names.fromWire(toolName),
      arguments: input,
    }));
    if (toolCalls.length === 0 && reply.text.trim() === "") {
      throw new ModelRequestError("The model's reply was empty. Try again, or check the model's name and the prompt.");
    }
    const turn = { text: reply.text, toolCalls };
    this.assertHoldsNoKey(turn, "The model's reply");
    this.replies.set(turns.length, reply.response.messages[0] as AssistantModelMessage);
    return turn;
  }

  /** Drops the reply for a turn that was then taken from a recording. */
  forget(turnIndex: number): void {
    this.replies.delete(turnIndex);
  }

  private messagesOf(turn: Turn, at: number): ModelMessage[] {
    const message = this.replies.get(at) ?? this.rebuild(turn, at);
    const calls = [...message.content].filter((part) => typeof part !== "string" && part.type === "tool-call");
    const results = calls.map(({ toolCallId, toolName }, index): ToolResultPart => {
      return { type: "tool-result", toolCallId, toolName, output: outputOf(turn.toolCalls[index]) };
    });
    return [message, { role: "tool", content: results }];
  }

  private rebuild({ text, toolCalls }: Turn, at: number): AssistantModelMessage {
    const calls = toolCalls.map((call, index) => ({
      type: "tool-call" as const,
      toolCallId: `call_${at}_${index}`,
      toolName: this.names.toWire(call.name),
      input: typeof call.arguments === "object" ? call.arguments : {},
    }));
    return { role: "assistant", content: [{ type: "text", text }, ...calls] };
  }

  /** What is shown to a model or comes from one goes on to recordings and logs. */
  private assertHoldsNoKey(value: object, what: string): void {
    const { key } = this.endpoint;
    if (key === undefined || key.value.length < MIN_SECRET_LENGTH) return;
    if (!JSON.stringify(value).includes(JSON.stringify(key.value).slice(1, -1))) return;
    throw new ModelRequestError(`${what} contains the value of ${key.variable}, so the run was stopped unrecorded.`);
  }
}

/** Both APIs forbid the dot in `chain.balance`. */
class ToolNames {
  private readonly wireNames = new Map<string, string>();
  private readonly names = new Map<string, string>();

  toWire(name: string): string {
    const known = this.wireNames.get(name);
    if (known !== undefined) return known;
    const plain = name.replace(/[^\w-]/g, "_").slice(0, MAX_TOOL_NAME_LENGTH);
    let wireName = plain;
    for (let n = 2; this.names.has(wireName); n++) wireName = `${n}_${plain}`.slice(0, MAX_TOOL_NAME_LENGTH);
    this.wireNames.set(name, wireName);
    this.names.set(wireName, name);
    return wireName;
  }

  /** A name that was not offered stays as it is, for the chain to refuse. */
  fromWire(wireName: string): string {
    return this.names.get(wireName) ?? wireName;
  }
}

function openModel(model: string, endpoint: Endpoint): LanguageModel {
  const settings = {
    baseURL: endpoint.baseUrl.href,
    // Given no key at all, the library would send the one that it finds in the environment.
    apiKey: endpoint.key?.value ?? "",
    // A redirect would carry the key to another server.
    fetch: ((url, init) => fetch(url, { ...init, redirect: "manual" })) satisfies typeof fetch,
  };
  if (endpoint.provider === "anthropic") {
    return (require("@ai-sdk/anthropic") as typeof import("@ai-sdk/anthropic")).createAnthropic(settings)(model);
  }
  const { createOpenAICompatible } = require("@ai-sdk/openai-compatible") as typeof import("@ai-sdk/openai-compatible");
  return createOpenAICompatible({
    ...settings,
    name: "openai",
    // OpenAI's own models refuse the name that compatible servers still expect.
    transformRequestBody: isProvidersOwn(endpoint)
      ? ({ max_tokens, ...body }) => ({ ...body, max_completion_tokens: max_tokens })
      : undefined,
  })(model);
}

function outputOf({ result, error }: MadeCall): ToolResultPart["output"] {
  return error === undefined ? { type: "json", value: result as JSONValue } : { type: "error-text", value: error };
}

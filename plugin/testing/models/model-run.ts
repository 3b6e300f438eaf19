import { hexToBytes } from "viem";

import type { RunContext, RunTools } from "../../protocol/simulation";
import { quote } from "../../protocol/terminal-text";
import { RunEndedError, ToolError, type ToolSpec } from "../../protocol/tool-calls";
import type { Hex } from "../../protocol/types";
import { ModelClient } from "./client";
import { hasOutcome, type MadeCall, type Turn, type WantedCall } from "./conversation";
import { resolveEndpoint } from "./endpoint";
import { ModelSetupError } from "./errors";
import { type ModelHost, recordingsOf, save } from "./host";
import type { ModelMode } from "./mode";
import type { ModelOptions } from "./options";
import type { Recording } from "./recording-file";
import { type Place, type Recordings, subjectOf } from "./recordings";
import { systemPromptOf } from "./system-prompt";

type Answer = string | Uint8Array;

/**
 * One run of the standard graph: the model thinks, its tool calls are carried out, and so on until it calls none. The
 * chain ends a run that passes its step limit. Each turn comes from a recording if there is one, and else from the model.
 */
export class ModelRun {
  private readonly turns: Turn[] = [];
  private readonly model: string;
  private client?: ModelClient;
  private recordings?: Recordings;

  constructor(
    private readonly host: ModelHost,
    private readonly options: ModelOptions,
    private readonly mode: ModelMode,
    private readonly run: RunContext,
  ) {
    const model = options.model ?? run.definition.model;
    if (model === undefined) {
      throw new ModelSetupError(
        `The chain holds only a hash of the model of ${quote(run.definition.name)}. Name one as theseus.models.model in the config.`,
      );
    }
    this.model = model;
  }

  async answer(): Promise<Answer> {
    const { host, options, run, turns } = this;
    if (this.mode !== "live") {
      const agent = { ...run.definition, tools: await this.offeredTools() };
      this.recordings = recordingsOf(host, options, subjectOf(agent, this.model, run.prompt));
    }
    for (;;) {
      const next = await this.think();
      if (typeof next === "string" || next instanceof Uint8Array) return next;
      const toolCalls = await Promise.all(next.toolCalls.map((call) => carryOut(run.tools, call)));
      turns.push({ text: next.text, toolCalls });
      if (toolCalls.every(hasOutcome)) continue;
      // A run that the chain cut off is kept too, so that it fails in the same way offline.
      if (this.mode === "record") this.saveIfNew(this.recordings?.locate(turns), { unfinished: true });
      throw new RunEndedError();
    }
  }

  private async think(): Promise<Turn<WantedCall> | Answer> {
    const { recordings, turns } = this;
    const place = recordings?.locate(turns);
    if (place?.recording !== undefined) return nextIn(place.recording, turns.length);
    if (this.mode === "replay") throw recordings?.explainAbsence(place as Place);

    const turn = await this.ask();
    // The same run may have been recorded meanwhile, here or in another process. That is what later replays will give.
    const settled = recordings?.locate(turns);
    if (settled?.recording !== undefined) {
      this.client?.forget(turns.length);
      return nextIn(settled.recording, turns.length);
    }
    if (turn.toolCalls.length > 0) return turn;
    this.saveIfNew(settled, { answer: turn.text });
    return turn.text;
  }

  private async ask(): Promise<Turn<WantedCall>> {
    const { definition, prompt } = this.run;
    const tools = await this.offeredTools();
    this.client ??= this.openClient();
    return this.client.nextTurn({ system: systemPromptOf(definition), prompt, tools, turns: this.turns });
  }

  private openClient(): ModelClient {
    const { host, model, options, run } = this;
    const endpoint = resolveEndpoint(model, options, host.readVariable);
    const client = new ModelClient(model, endpoint, options.maxOutputTokens);
    host.notify(`Asking ${quote(model)} at ${endpoint.baseUrl.host} for ${quote(run.definition.name)}`);
    return client;
  }

  private async offeredTools(): Promise<ToolSpec[]> {
    return this.options.offerTools === false ? [] : this.run.tools.list();
  }

  private saveIfNew(place: Place | undefined, ending: Pick<Recording, "answer" | "unfinished">): void {
    const { recordings, client, turns } = this;
    if (!place || place.recording || !recordings || !client) return;
    save(this.host, place.file, { ...recordings.subject, source: client.endpoint.provider, turns, ...ending });
  }
}

function nextIn({ turns, answer, answerHex }: Recording, at: number): Turn<WantedCall> | Answer {
  return turns[at] ?? answer ?? hexToBytes(answerHex as Hex);
}

async function carryOut(tools: RunTools, { name, arguments: args }: WantedCall): Promise<MadeCall> {
  const call = { name, arguments: args };
  try {
    return { ...call, result: (await tools.call(name, args)) ?? null };
  } catch (error) {
    if (error instanceof ToolError) return { ...call, error: error.message };
    if (error instanceof RunEndedError) return call;
    throw error;
  }
}

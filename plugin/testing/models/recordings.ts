import { createHash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";

import { closest } from "fastest-levenshtein";

import { isNativeTool } from "../../protocol/native-tools";
import type { RunDefinition } from "../../protocol/simulation";
import { quote } from "../../protocol/terminal-text";
import { hasOutcome, type MadeCall, type Turn } from "./conversation";
import { type RecordingError, RecordingMissingError, RecordingStaleError } from "./errors";
import { HOW_TO_RECORD, onDisk, readRecording, type Recording, showPath } from "./recording-file";

const MAX_SLUG_LENGTH = 40;
const DIGEST_LENGTH = 8;
/** How much of two texts is shown before their first difference. */
const LEAD_IN = 20;

/** The parts of an agent that its model can see. */
export interface AgentProfile extends RunDefinition {
  /** Those that it is offered at the start of a run. */
  tools: readonly { name: string }[];
}

/** What a recording is made for. */
export type Subject = Pick<Recording, "agent" | "model" | "prompt">;

/** Where the rest of a run is recorded, or would be. */
export interface Place {
  file: string;
  recording?: Recording;
  /** Set once the run has left its first recording, because a tool gave another result. */
  departure?: { file: string; recorded?: MadeCall; actual: MadeCall };
}

/** A native tool counts by its name alone, so that the kit's rewording of one leaves recordings fresh. */
export function subjectOf(agent: AgentProfile, model: string, prompt: string): Subject {
  const tools = agent.tools.map((tool) => (isNativeTool(tool.name) ? tool.name : JSON.stringify(tool))).sort();
  const skills = agent.skills.map((skill) => Object.entries(skill).sort());
  const digests = { systemPrompt: digest(agent.systemPrompt), tools: digest(tools), skills: digest(skills) };
  return { agent: { name: agent.name, ...digests }, model, prompt };
}

/**
 * The recordings of one agent, model and prompt. A file's name follows from what the model had been shown, so a replay
 * searches nothing, and processes that record at once share no index.
 */
export class Recordings {
  private readonly folder: string;
  private readonly stem: string;

  constructor(
    root: string,
    readonly subject: Subject,
    private readonly checkToolResults: boolean = true,
  ) {
    this.folder = join(root, slug(subject.agent.name) || "agent");
    this.stem = `${slug(subject.prompt) || "prompt"}-${digest(subject.prompt)}`;
  }

  /** Follows the turns so far. Where a tool's result is not the recorded one, the run continues in a file of its own. */
  locate(turns: readonly Turn[]): Place {
    let place = this.open([]);
    for (const [at, { toolCalls }] of turns.entries()) {
      if (place.recording === undefined) break;
      const recorded = place.recording.turns[at]?.toolCalls ?? [];
      const firstChange = toolCalls.findIndex((call, index) => !this.isSame(call, recorded[index]));
      if (firstChange < 0 && recorded.length === toolCalls.length) continue;
      const index = Math.max(firstChange, 0);
      const departure = { file: place.file, recorded: recorded[index], actual: toolCalls[index] };
      place = { ...this.open(turns.slice(0, at + 1)), departure };
    }
    return place;
  }

  /** Says why nothing is recorded at this place, and how to record it. */
  explainAbsence({ file, departure }: Place): RecordingError {
    const remedy = `To record it, ${HOW_TO_RECORD}, and commit ${showPath(this.folder)}.`;
    if (departure !== undefined) {
      const { actual, recorded } = departure;
      const opening = `The recording ${showPath(departure.file)}`;
      if (recorded === undefined || !hasOutcome(recorded)) {
        return new RecordingStaleError(
          `${opening} ends at ${quote(actual.name)}, and this run goes on. ${remedy}`,
          file,
        );
      }
      const [now, then] = fromDifference(outcomeOf(actual), outcomeOf(recorded));
      return new RecordingStaleError(
        `${opening} does not fit this run: ${quote(actual.name)} now gives ${now}, and the model saw ${then}. ` +
          `${remedy} If the difference does not matter, pass checkToolResults: false.`,
        file,
      );
    }
    const absence = `Nothing is recorded for the agent ${quote(this.subject.agent.name)} and the prompt ${quote(this.subject.prompt)}.`;
    const nearest = this.nearestTo(file);
    if (nearest === undefined) return new RecordingMissingError(`${absence} ${remedy}`, file);
    const [path, mismatch] = [showPath(nearest.file), `was made for ${this.differenceFrom(nearest.recording)}.`];
    return nearest.recording.prompt === this.subject.prompt
      ? new RecordingStaleError(`The recording ${path} ${mismatch} ${remedy}`, file)
      : new RecordingMissingError(`${absence} The nearest recording, ${path}, ${mismatch} ${remedy}`, file);
  }

  private open(turns: readonly Turn[]): Place {
    const outcomes = turns.map(({ toolCalls }) => toolCalls.map((call) => [call.name, this.checked(call)]));
    const file = join(this.folder, `${this.stem}-${digest([this.subject, outcomes])}.json`);
    const recording = readRecording(file);
    const difference = recording && this.differenceFrom(recording);
    if (difference === undefined) return { file, recording };
    throw new RecordingStaleError(
      `The recording ${showPath(file)} has been edited or renamed, and is for ${difference}. Delete it and ${HOW_TO_RECORD}.`,
      file,
    );
  }

  private isSame(actual: MadeCall, recorded: MadeCall | undefined): boolean {
    const parts = (call: MadeCall): unknown[] => [call.name, call.arguments, this.checked(call)];
    return recorded !== undefined && isDeepStrictEqual(parts(actual), parts(recorded));
  }

  /** As much of a call's outcome as a replay must repeat. */
  private checked(call: MadeCall): unknown {
    return this.checkToolResults ? [call.result, call.error] : hasOutcome(call);
  }

  private nearestTo(file: string): { file: string; recording: Recording } | undefined {
    if (!existsSync(this.folder)) return undefined;
    const names = onDisk(this.folder, "read", () => readdirSync(this.folder)).filter((name) =>
      /^\w.*\.json$/.test(name),
    );
    if (names.length === 0) return undefined;
    const samePrompt = names.filter((name) => name.startsWith(this.stem));
    const nearest = join(dirname(file), closest(basename(file), samePrompt.length > 0 ? samePrompt : names));
    try {
      const recording = readRecording(nearest);
      return recording && this.differenceFrom(recording) !== undefined ? { file: nearest, recording } : undefined;
    } catch {
      // It was only to be a hint, and its own run will report it.
      return undefined;
    }
  }

  private differenceFrom({ agent, model, prompt }: Subject): string | undefined {
    const { subject } = this;
    if (prompt !== subject.prompt) {
      const [theirs, ours] = fromDifference(prompt, subject.prompt);
      return `a prompt that has ${theirs} where this one has ${ours}`;
    }
    if (agent.name !== subject.agent.name) return `the agent ${quote(agent.name)}`;
    if (agent.systemPrompt !== subject.agent.systemPrompt) return "this agent with another system prompt";
    if (agent.tools !== subject.agent.tools) return "this agent with other tools";
    if (agent.skills !== subject.agent.skills) return "this agent with other skills";
    return model === subject.model ? undefined : `the model ${quote(model)}, not ${quote(subject.model)}`;
  }
}

function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, DIGEST_LENGTH);
}

/** Lower-case ASCII, which every file system keeps as it is. */
function slug(text: string): string {
  const words = text.slice(0, 10 * MAX_SLUG_LENGTH).match(/[a-z0-9]+/gi) ?? [];
  return words.join("-").toLowerCase().slice(0, MAX_SLUG_LENGTH).replace(/-$/, "");
}

function outcomeOf({ result, error }: MadeCall): string {
  return error ?? JSON.stringify(result);
}

/** Quotes two texts from just before where they part. */
function fromDifference(first: string, second: string): string[] {
  let at = 0;
  while (at < first.length && first[at] === second[at]) at++;
  return [first, second].map((text) => quote(at > LEAD_IN ? `…${text.slice(at - LEAD_IN)}` : text));
}

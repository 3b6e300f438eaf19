import { mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname, relative } from "node:path";

import writeFileAtomic from "write-file-atomic";
import { z } from "zod";

import { decodeText } from "../../agents/disk";
import { formatIssue } from "../../protocol/schema-issue";
import { printable } from "../../protocol/terminal-text";
import { hasOutcome } from "./conversation";
import { RecordingError, RecordingUnreadableError } from "./errors";
import { MODE_VARIABLE } from "./mode";

const FORMAT = "hardhat-theseus/recording";
const VERSION = 1;
const MAX_FILE_BYTES = 32 * 1024 * 1024;

export const HOW_TO_RECORD = `run the same command with ${MODE_VARIABLE}=record, or with --models record`;

/** Text of several lines is stored as a list of them, so that a diff shows which changed. */
const text = z.union([z.string(), z.array(z.string())]).transform((lines) => [lines].flat().join("\n"));

const madeCall = z
  .strictObject({ name: z.string(), arguments: z.unknown(), result: z.unknown(), error: z.string().optional() })
  .refine((call) => call.arguments !== undefined, "Expected arguments")
  .refine((call) => call.result === undefined || call.error === undefined, "Expected a result or an error, not both")
  .transform((call) => ({ ...call, arguments: call.arguments }));

const schema = z
  .strictObject({
    format: z.literal(FORMAT),
    version: z.literal(VERSION),
    /** But for the name, these are digests. */
    agent: z.strictObject({ name: z.string(), systemPrompt: z.string(), tools: z.string(), skills: z.string() }),
    model: z.string(),
    source: z.enum(["anthropic", "openai", "chain"]),
    prompt: text,
    turns: z.array(z.strictObject({ text: text.default(""), toolCalls: z.array(madeCall).min(1) })),
    answer: text.optional(),
    /** A chain's output that is not UTF-8. */
    answerHex: z
      .string()
      .regex(/^0x([0-9a-f]{2})*$/i)
      .optional(),
    /** The chain ended the run during its last turn's calls. */
    unfinished: z.literal(true).optional(),
  })
  .refine(
    (run) => [run.answer, run.answerHex, run.unfinished].filter((each) => each !== undefined).length === 1,
    "Expected one of answer, answerHex and unfinished",
  )
  .refine(
    ({ unfinished, turns }) => !unfinished || turns.at(-1)?.toolCalls.some((call) => !hasOutcome(call)),
    "Expected an unfinished run to end on a call with no result",
  );

export type Recording = Omit<z.output<typeof schema>, "format" | "version">;

export function showPath(file: string): string {
  return printable(relative(process.cwd(), file));
}

/** Undefined when there is no such file. */
export function readRecording(file: string): Recording | undefined {
  const refuse = (why: string, remedy = "Restore it from version control"): never => {
    const message = `The recording ${showPath(file)} ${why}. ${remedy}, or delete it and ${HOW_TO_RECORD}.`;
    throw new RecordingUnreadableError(message, file);
  };
  const size = onDisk(file, "read", () => statSync(file, { throwIfNoEntry: false }))?.size;
  if (size === undefined) return undefined;
  if (size > MAX_FILE_BYTES) refuse(`has ${size} bytes, and the limit is ${MAX_FILE_BYTES}`);
  const content = decodeText(onDisk(file, "read", () => readFileSync(file)));
  if (content === undefined) return refuse("is not UTF-8 text", "Save it as UTF-8");

  let json: Record<string, unknown> = {};
  try {
    json = Object(JSON.parse(content));
  } catch (error) {
    if (/^<{7} /m.test(content)) refuse("has a merge conflict", "Resolve it");
    refuse(`is cut short or is not JSON (${printable((error as Error).message)})`);
  }
  if (json.format === FORMAT && Number(json.version) > VERSION) {
    refuse(`has format version ${Number(json.version)}, and this release reads ${VERSION}`, "Upgrade hardhat-theseus");
  }
  const { success, data, error } = schema.safeParse(json);
  if (success) return data;
  return refuse(`is damaged (${formatIssue(error.issues[0])})`);
}

/** Another process sees the whole file or none of it. */
export function writeRecording(file: string, recording: Recording): void {
  const { prompt, turns, answer } = recording;
  const stored: z.input<typeof schema> = {
    format: FORMAT,
    version: VERSION,
    ...recording,
    prompt: linesOf(prompt),
    turns: turns.map(({ text, toolCalls }) => ({ text: text === "" ? undefined : linesOf(text), toolCalls })),
    answer: answer === undefined ? undefined : linesOf(answer),
  };
  // JSON leaves raw some characters that reorder a line in a terminal or a review.
  const content = printable(`${JSON.stringify(stored, null, 2)}\n`, { multiline: true });
  onDisk(file, "written", () => {
    mkdirSync(dirname(file), { recursive: true });
    writeFileAtomic.sync(file, content);
  });
}

export function onDisk<T>(path: string, verb: "read" | "written", access: () => T): T {
  try {
    return access();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new RecordingError(
      `${showPath(path)} cannot be ${verb} (${code}). Check that path and its permissions, or set another recordings folder.`,
      path,
    );
  }
}

function linesOf(value: string): string | string[] {
  return value.includes("\n") ? value.split("\n") : value;
}

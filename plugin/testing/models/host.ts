import { resolve } from "node:path";

import type { ReadVariable } from "./endpoint";
import type { ModelOptions } from "./options";
import { type Recording, showPath, writeRecording } from "./recording-file";
import { Recordings, type Subject } from "./recordings";

/** What the project around a model's runs provides. */
export interface ModelHost {
  root: string;
  /** The config's `theseus.models`. */
  configured: ModelOptions;
  readVariable: ReadVariable;
  /** Tells the user of a model asked or a file written. */
  notify(line: string): void;
}

export function recordingsOf({ root }: ModelHost, options: ModelOptions, subject: Subject): Recordings {
  return new Recordings(resolve(root, options.recordings ?? "recordings"), subject, options.checkToolResults);
}

export function save(host: ModelHost, file: string, recording: Recording): void {
  writeRecording(file, recording);
  host.notify(`Recorded ${showPath(file)}`);
}

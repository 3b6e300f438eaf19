import { quote } from "../../protocol/terminal-text";
import { ModelSetupError } from "./errors";

export const MODE_VARIABLE = "THESEUS_MODELS";

/**
 * - `replay`: recordings only. No model is asked.
 * - `record`: recordings where there are some. Otherwise the model is asked, and its turns are saved.
 * - `live`: the model is asked every time. No recording is read or written.
 */
const MODEL_MODES = ["replay", "record", "live"] as const;
export type ModelMode = (typeof MODEL_MODES)[number];

/** How long a wait allows for a run in which a model may be asked. */
export const MODEL_RUN_TIMEOUT = 300_000;

function readMode(text: string, source: string): ModelMode {
  const mode = MODEL_MODES.find((each) => each === text.trim().toLowerCase());
  if (mode !== undefined) return mode;
  throw new ModelSetupError(`${source} must be one of ${MODEL_MODES.join(", ")}, not ${quote(text)}.`);
}

/** Undefined unless the user chose one. It is never a stored setting, which would spend money long after it was set. */
export function chosenMode(): ModelMode | undefined {
  const text = process.env[MODE_VARIABLE]?.trim();
  return text ? readMode(text, MODE_VARIABLE) : undefined;
}

export function mayAskModels(): boolean {
  return (chosenMode() ?? "replay") !== "replay";
}

/** Applies a task's `--models` through the environment, which carries it to the processes that the task starts. */
export async function withModeFlag<T>(flag: string | undefined, work: () => Promise<T>): Promise<T> {
  if (flag === undefined) return work();
  const before = process.env[MODE_VARIABLE];
  process.env[MODE_VARIABLE] = readMode(flag, "--models");
  try {
    return await work();
  } finally {
    if (before === undefined) delete process.env[MODE_VARIABLE];
    else process.env[MODE_VARIABLE] = before;
  }
}

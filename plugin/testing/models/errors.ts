import { TheseusError } from "../../protocol/errors";

/** A model cannot be asked as things are set up: a setting, the key or the client library is wrong or absent. */
export class ModelSetupError extends TheseusError {}

/** A model was asked and gave no usable reply. It has no `cause`, since the library's errors hold whole responses. */
export class ModelRequestError extends TheseusError {
  constructor(
    message: string,
    /** The HTTP status, if the server refused. */
    readonly status?: number,
  ) {
    super(message);
  }
}

/** A run cannot be replayed, or recorded. */
export class RecordingError extends TheseusError {
  constructor(
    message: string,
    /** Where the recording is, or would be. */
    readonly file: string,
  ) {
    super(message);
  }
}

/** Nothing is recorded for this agent and prompt. */
export class RecordingMissingError extends RecordingError {}

/** What is recorded was made for another agent, model, prompt or tool result. */
export class RecordingStaleError extends RecordingError {}

/** The file is cut short, damaged, or in a newer format. */
export class RecordingUnreadableError extends RecordingError {}

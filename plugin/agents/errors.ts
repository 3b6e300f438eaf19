import { TheseusError } from "../protocol/errors";
import type { RegistrationError } from "../protocol/registration";
import { printable } from "../protocol/terminal-text";

/** A place in an agent's files. */
export interface SourceLocation {
  file: string;
  line?: number;
}

/** An agent's files or inline definition are wrong. The message starts with the file and line, where there is one. */
export class InvalidAgentError extends TheseusError {
  readonly file?: string;
  readonly line?: number;
  /** The Agents pallet's name for the error, if a chain would have refused the agent for the same reason. */
  readonly palletError?: RegistrationError["name"];

  constructor(
    message: string,
    location?: SourceLocation,
    { palletError, ...options }: ErrorOptions & { palletError?: RegistrationError["name"] } = {},
  ) {
    super(withLocation(message, location), options);
    this.file = location?.file;
    this.line = location?.line;
    this.palletError = palletError;
  }
}

/** An agent uses a part of the payload format that only Theseus's own compiler can write for a real chain. */
export class AgentNeedsCompilerError extends TheseusError {}

/** Theseus's own compiler could not be loaded, or refused the agent. */
export class TheseusCompilerError extends TheseusError {}

export function withLocation(message: string, location?: SourceLocation): string {
  if (location === undefined) return message;
  return `${printable(location.file)}${location.line === undefined ? "" : `:${location.line}`}: ${message}`;
}

import { TheseusError } from "../protocol/errors";

/** The configured compiler is not installed, cannot be downloaded or does not run. */
export class CompilerUnavailableError extends TheseusError {}

/** The compiler at hand is not the version that was asked for. */
export class CompilerVersionError extends TheseusError {}

/** A compiler's process ended without an answer. */
export class CompilerCrashedError extends TheseusError {}

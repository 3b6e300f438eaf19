export { blobLength, hasProgramMagic, parseProgram } from "./blob";
export { InvalidProgramError } from "./errors";
export { compileProgram } from "./executable";
export { estimateMemory, surveyCode } from "./survey";
export { describeTrap } from "./traps";
export type * from "./types";

import type { CodeSurvey, Executable, InterpreterLimits, MemoryEstimate, Program, Trap } from "./types";

export { InvalidProgramError } from "./errors";
export type * from "./types";

export declare function hasProgramMagic(bytes: Uint8Array): boolean;
/** The length that the header at the start of `bytes` declares; `undefined` if there is no room for a header. */
export declare function blobLength(bytes: Uint8Array): number | undefined;
/** Throws `InvalidProgramError`. */
export declare function parseProgram(blob: Uint8Array): Program;
export declare function surveyCode(program: Program): CodeSurvey;
/** Throws `InvalidProgramError` if the regions do not fit the address space. */
export declare function estimateMemory(program: Program, survey: CodeSurvey, limits: InterpreterLimits): MemoryEstimate;
/** Cheap: code is translated when it first runs. Keep the result for as long as the code is in use. */
export declare function compileProgram(program: Program): Executable;
/** A clause such as "it overflowed its stack". */
export declare function describeTrap(trap: Trap): string;

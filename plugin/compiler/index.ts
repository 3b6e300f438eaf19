export { type CompileOptions, compileStandardJson, type PolkaVmOutput, type Progress } from "./compile";
export { CompilerCrashedError, CompilerUnavailableError, CompilerVersionError } from "./errors";
export type * from "./standard-json";
export { type Compiler, installedResolcs, installedSolcs, nativeCompiler } from "./toolchain";

import { estimateMemory, parseProgram, surveyCode } from "../../chain/pvm";
import { expectPalletError } from "../../chain/revive/errors";
import { INTERPRETER, validateCode } from "../../chain/revive/validate-code";
import type { CompilerOutput, Diagnostic } from "../../compiler";
import { diagnostic } from "../../compiler/diagnostics";
import * as limits from "../../protocol/limits";

/** What the chain measures when code is uploaded, with the most that it accepts. */
export const CODE_LIMITS = {
  blobBytes: limits.MAX_BLOB_BYTES,
  staticMemoryBytes: limits.MAX_BASELINE_MEMORY_BYTES,
  interpreterMemoryBytes: limits.MAX_PURGEABLE_MEMORY_BYTES,
  basicBlockInstructions: limits.MAX_BASIC_BLOCK_INSTRUCTIONS,
};

export type CodeSize = typeof CODE_LIMITS;

export function measureCode(blob: Uint8Array): CodeSize {
  const program = parseProgram(blob);
  const survey = surveyCode(program);
  const memory = estimateMemory(program, survey, INTERPRETER);
  return {
    blobBytes: blob.length,
    staticMemoryBytes: memory.baseline,
    interpreterMemoryBytes: memory.purgeable,
    basicBlockInstructions: survey.largestBasicBlock,
  };
}

/** Why the chain would refuse the blob, if it would. */
export function refusalOf(blob: Uint8Array): string | undefined {
  try {
    validateCode(blob);
    return undefined;
  } catch (thrown) {
    return expectPalletError(thrown).detail;
  }
}

/** Warnings and not errors, as with solc's own size limit: the rest of the project still builds and runs. */
export function refusalWarnings({ contracts = {} }: CompilerOutput): Diagnostic[] {
  return Object.entries(contracts).flatMap(([file, outputs]) =>
    Object.entries(outputs).flatMap(([name, { evm }]) => {
      const refusal = evm?.bytecode?.object ? refusalOf(Buffer.from(evm.bytecode.object, "hex")) : undefined;
      if (refusal === undefined) return [];
      return diagnostic("warning", "Warning", `${file}:${name} cannot be deployed to Theseus. ${refusal}`);
    }),
  );
}
